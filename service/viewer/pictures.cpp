#include "service/viewer/pictures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "service/viewer/markings.h"
#include "service/viewer/relief.h"
#include "service/viewer/targets.h"

namespace droveway {
namespace {

constexpr int kPictureSide = 1440;
constexpr Colour kBackground = 0x151B26;
constexpr Colour kSolid = 0x566379;
constexpr Colour kHighGround = 0x46587A;
constexpr Colour kDearGround = 0x8A7B2E;
constexpr Colour kMovingObstacle = 0xB98A55;
constexpr Colour kGoal = 0x4CD08A;
constexpr std::array<Colour, 5> kHeat = {kBackground, 0x4B2A85, 0xB73779, 0xFB8861, 0xFCF5B5};

// Visits each pixel that shows a cell of a grid of this size, with the cell's number.
template <class Visit>
void for_pixels_over(const Canvas& canvas, const Map& map, int columns, int rows, const Visit& visit) {
  for (int row = 0; row < canvas.rows() && columns > 0; ++row) {
    for (int column = 0; column < canvas.columns(); ++column) {
      const Vec2 place = (canvas.center_of(column, row) - map.bounds.min) * (1 / map.cell_size);
      const int x = static_cast<int>(place.x);
      const int y = static_cast<int>(place.y);
      if (x >= 0 && y >= 0 && x < columns && y < rows) visit(column, row, (y * columns) + x);
    }
  }
}

// As seen from above.
void draw_ground(Canvas& canvas, const Map& map) {
  const Floors& floors = map.floors;
  const Relief relief(floors);
  for_pixels_over(canvas, map, floors.columns, floors.rows, [&](int column, int row, int cell) {
    int top = Floors::kNoSurface;
    for (int floor = 0; floor < floors.count; ++floor)
      top = std::max<int>(top, floors.levels[(floor * floors.columns * floors.rows) + cell]);
    canvas.blend(column, row, top == Floors::kNoSurface ? 0 : kHighGround,
                 top == Floors::kNoSurface ? 1 : 0.2F + 0.8F * relief.part_of(top));
  });
  for_pixels_over(canvas, map, map.costs.columns, map.costs.rows, [&](int column, int row, int cell) {
    if (map.costs.sixteenths[cell] > 16) canvas.blend(column, row, kDearGround, 0.3F);
  });
}

void draw_walls(Canvas& canvas, const Map& map, const Inspector& inspector) {
  for_pixels_over(canvas, map, map.cells.columns, map.cells.rows, [&](int column, int row, int cell) {
    if (map.cells.blocked[cell] != 0) canvas.blend(column, row, kSolid, 1);
  });
  for (const Shape& shape : map.obstacles) canvas.fill(shape, kSolid);
  for (const ObstacleInfo& obstacle : inspector.obstacles()) {
    canvas.fill(obstacle.shape, obstacle.moving ? kMovingObstacle : kSolid, obstacle.is_aloft ? 0.3F : 1);
  }
  for (const Marking& marking : markings_of(inspector)) canvas.fill(marking.shape, marking.colour, 0.3F);
}

void draw_goals(Canvas& canvas, const Inspector& inspector) {
  std::vector<Shape> goals;
  for (const FieldInfo& field : inspector.fields(0)) {
    for (const Zone& goal : field.goals) {
      if (std::ranges::find(goals, goal.shape) == goals.end()) goals.push_back(goal.shape);
    }
  }
  for (const RouteInfo& route : inspector.routes()) {
    if (!route.corners.empty()) goals.emplace_back(route.corners.back());
  }
  for (const Shape& goal : goals) {
    if (const auto* point = std::get_if<Vec2>(&goal)) canvas.fill(Circle{*point, 4 * canvas.pixel_size()}, kGoal);
    canvas.fill(goal, kGoal, 0.16F);
  }
}

void draw_agent(Canvas& canvas, Vec2 position, Vec2 facing, float radius, Colour colour) {
  canvas.fill(Circle{position, std::max(radius, 0.6F * canvas.pixel_size())}, colour);
  if (radius < 3 * canvas.pixel_size()) return;
  const Vec2 ahead = facing * radius;
  const Vec2 left = left_of(ahead);
  const Vec2 back = position - ahead * 0.25F;
  canvas.fill(Polygon{{position + ahead * 0.8F, back + left * 0.45F, position, back - left * 0.45F}}, kBackground,
              0.75F);
}

// From the agent's edge to its target's centre. It is faint while the agent is still closing in.
void draw_target(Canvas& canvas, Vec2 position, float radius, Vec2 target, Colour colour, bool is_in_range) {
  const float distance = length(target - position);
  if (radius < canvas.pixel_size() || distance <= radius) return;
  const Vec2 ahead = (target - position) * (1 / distance);
  const Vec2 edge = position + ahead * radius;
  const Vec2 left = left_of(ahead) * (0.6F * canvas.pixel_size());
  canvas.fill(Polygon{{edge + left, edge - left, target - left, target + left}}, colour, is_in_range ? 0.85F : 0.25F);
}

}  // namespace

Canvas draw_frame(const Map& map, const World& world, const AgentColour& colour_of) {
  Canvas canvas(map.bounds, kPictureSide, kBackground);
  draw_ground(canvas, map);
  draw_goals(canvas, world.inspector());
  draw_walls(canvas, map, world.inspector());
  AgentColumns columns;
  world.read_agents(columns);
  const std::vector<AgentInfo> agents = world.inspector().agents();
  for (std::size_t i = 0; i < columns.id.size(); ++i) {
    const AgentInfo& agent = agents.at(i);
    draw_agent(canvas, {columns.x[i], columns.y[i]}, {columns.facing_x[i], columns.facing_y[i]}, agent.radius,
               colour_of(agent, columns.status[i]));
  }
  for (std::size_t i = 0; i < columns.target_id.size(); ++i) {
    const std::size_t target = target_row(columns, i);
    if (target == i) continue;
    draw_target(canvas, {columns.x[i], columns.y[i]}, agents[i].radius, {columns.x[target], columns.y[target]},
                colour_of(agents[i], columns.status[i]), columns.status[i] == Status::kEngaged);
  }
  return canvas;
}

Canvas draw_density(const Map& map, const World& world, const Density& density) {
  Canvas canvas(map.bounds, kPictureSide, kBackground);
  const double peak = density.peak();
  for (int row = 0; peak > 0 && row < canvas.rows(); ++row) {
    for (int column = 0; column < canvas.columns(); ++column) {
      const double heat = std::sqrt(density.at(canvas.center_of(column, row)) / peak) * (kHeat.size() - 1);
      const std::size_t below = std::min(static_cast<std::size_t>(heat), kHeat.size() - 2);
      canvas.blend(column, row, kHeat.at(below), 1);
      canvas.blend(column, row, kHeat.at(below + 1), static_cast<float>(heat - static_cast<double>(below)));
    }
  }
  draw_walls(canvas, map, world.inspector());
  return canvas;
}

}  // namespace droveway
