#include "service/viewer/layers.h"

#include <algorithm>
#include <array>
#include <vector>

#include "service/viewer/relief.h"

namespace droveway {
namespace {

constexpr std::uint8_t kEveryFloor = 255;

template <class Points>
void write_points(Writer& out, const Points& points) {
  out.number(points.size());
  for (const Vec2 point : points) out.point(point);
}

// A radius and corners: one corner is a circle or a point, and more are a polygon.
void write_shape(Writer& out, const Shape& shape) {
  const auto* circle = std::get_if<Circle>(&shape);
  out.real(circle != nullptr ? circle->radius : 0);
  if (circle != nullptr) {
    write_points(out, std::array{circle->center});
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    write_points(out, std::vector<Vec2>{box->min, {box->max.x, box->min.y}, box->max, {box->min.x, box->max.y}});
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    write_points(out, polygon->points);
  } else {
    write_points(out, std::array{std::get<Vec2>(shape)});
  }
}

// `byte_at` takes a cell's number.
template <class ByteAt>
void write_grid(Writer& out, int columns, int rows, int step, const ByteAt& byte_at) {
  out.number(step);
  out.number((columns + step - 1) / step);
  out.number((rows + step - 1) / step);
  for (int row = 0; row < rows; row += step) {
    for (int column = 0; column < columns; column += step) out.byte(byte_at((row * columns) + column));
  }
}

}  // namespace

void write(Writer& out, std::span<const ObstacleInfo> obstacles) {
  out.number(obstacles.size());
  for (const ObstacleInfo& obstacle : obstacles) {
    out.number(obstacle.id);
    out.byte(obstacle.moving ? 1 : 0);
    out.byte(obstacle.is_aloft ? 1 : 0);
    out.byte(obstacle.floor.value_or(kEveryFloor));
    write_shape(out, obstacle.shape);
  }
}

void write(Writer& out, std::span<const Marking> markings) {
  out.number(markings.size());
  for (const Marking& marking : markings) {
    out.number(marking.colour);
    out.byte(marking.floor.value_or(kEveryFloor));
    write_shape(out, marking.shape);
  }
}

void write(Writer& out, std::span<const FieldInfo> fields) {
  out.number(fields.size());
  for (const FieldInfo& field : fields) {
    out.real(field.radius);
    out.number(field.goals.size());
    for (const Zone& goal : field.goals) write_shape(out, goal.shape);
    out.number(field.arrows.size());
    for (const Arrow& arrow : field.arrows) out.point(arrow.position);
    for (const Arrow& arrow : field.arrows) out.byte(angle_of(arrow.heading));
    for (const Arrow& arrow : field.arrows) out.byte(arrow.floor);
  }
}

void write(Writer& out, std::span<const RouteInfo> routes) {
  out.number(routes.size());
  for (const RouteInfo& route : routes) {
    out.number(route.agent);
    write_points(out, route.corners);
  }
}

void write(Writer& out, std::span<const PortalsInfo> portals) {
  out.number(portals.size());
  for (const PortalsInfo& size : portals) {
    out.real(size.radius);
    write_points(out, size.positions);
    for (const int floor : size.floors) out.byte(floor);
  }
}

void write(Writer& out, std::span<const CostlyCell> congestion) {
  out.number(congestion.size());
  for (const CostlyCell& cell : congestion) out.point(cell.position);
  // In eighths.
  for (const CostlyCell& cell : congestion)
    out.byte(static_cast<std::uint8_t>(std::clamp(cell.cost * 8, 0.0F, 255.0F)));
  for (const CostlyCell& cell : congestion) out.byte(cell.floor);
}

void write(Writer& out, std::span<const Shape> shapes) {
  out.number(shapes.size());
  for (const Shape& shape : shapes) write_shape(out, shape);
}

void write(Writer& out, const Explanation& why, std::uint64_t tick) {
  out.number(tick);
  out.byte(static_cast<std::uint8_t>(why.status));
  out.text(why.text);
  out.number(why.blockers.size());
  for (const AgentId blocker : why.blockers) out.number(blocker);
  out.byte(why.gap ? 1 : 0);
  if (why.gap) {
    out.point(why.gap->position);
    out.real(why.gap->width);
  }
}

void write(Writer& out, const CellValues& clearance, int step) {
  float most = 0.01F;
  for (const float value : clearance.values) most = std::max(most, value);
  out.real(most);
  const std::size_t per_floor = static_cast<std::size_t>(clearance.columns) * clearance.rows;
  out.number(clearance.values.size() / per_floor);
  for (std::size_t first = 0; first < clearance.values.size(); first += per_floor) {
    write_grid(out, clearance.columns, clearance.rows, step, [&](int cell) {
      return static_cast<std::uint8_t>(std::lround(std::max(clearance.values[first + cell], 0.0F) / most * 255));
    });
  }
}

void write(Writer& out, const BlockedCells& cells, int step) {
  write_grid(out, cells.columns, cells.rows, step, [&](int cell) { return cells.blocked[cell]; });
}

void write(Writer& out, const CellCosts& costs, int step) {
  write_grid(out, costs.columns, costs.rows, step, [&](int cell) { return costs.sixteenths[cell]; });
}

// For each floor: its lowest and highest ground, then shades from 1 to 255 over the heights of all. 0 is no ground.
void write(Writer& out, const Floors& floors, int step) {
  const std::size_t per_floor = static_cast<std::size_t>(floors.columns) * floors.rows;
  const Relief relief(floors);
  out.number(floors.count);
  for (int floor = 0; floor < floors.count; ++floor) {
    const std::span levels(floors.levels.data() + floor * per_floor, per_floor);
    const auto [low, high] = range_of(levels);
    for (const int level : {low, high}) out.real(floors.base + static_cast<float>(level) * floors.unit);
    write_grid(out, floors.columns, floors.rows, step, [&](int cell) {
      return static_cast<std::uint8_t>(levels[cell] == Floors::kNoSurface ? 0 : 1 + 254 * relief.part_of(levels[cell]));
    });
  }
}

}  // namespace droveway
