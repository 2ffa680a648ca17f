#include "host/ground/outline.h"

#include <algorithm>
#include <cmath>

#include "host/shape_math.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

// Open ground is on the right of the way round.
std::vector<Wall> walls_round(std::vector<Vec2> corners) {
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  if (corners.front() == corners.back()) corners.pop_back();
  const std::size_t count = corners.size();
  std::vector<Wall> walls;
  walls.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 a = corners[i];
    const Vec2 b = corners[(i + 1) % count];
    walls.push_back({a, b, unit(a - corners[(i + count - 1) % count]), unit(corners[(i + 2) % count] - b)});
  }
  return walls;
}

std::vector<Wall> walls_of_shape(const Shape& shape) {
  if (const auto* circle = std::get_if<Circle>(&shape))
    return {{circle->center, circle->center, {}, {}, circle->radius}};
  if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    std::vector<Vec2> corners = polygon->points;
    if (signed_area(*polygon) < 0) std::ranges::reverse(corners);
    return walls_round(std::move(corners));
  }
  const auto [low, high] = bounds_of(shape);
  return walls_round({low, {high.x, low.y}, high, {low.x, high.y}});
}

// Adds the walls that run along `step`, with blocked cells on their left.
void add_cell_walls(const BlockedCells& cells, const Grid& grid, int step, std::vector<Wall>& walls) {
  const Cell ahead = step_offset(step);
  const Cell behind = step_offset(opposite(step));
  const Cell out = step_offset((step + 6) % kSteps);
  const auto is_edge = [&](Cell cell) { return is_blocked(cells, cell) && !is_blocked(cells, cell + out); };
  const auto corner = [&](Cell cell, Cell end) {
    return grid.origin + (as_vector(cell) + (Vec2{1, 1} + as_vector(out + end)) * 0.5F) * grid.cell_size;
  };
  for (int y = 0; y < std::min(cells.rows, grid.rows); ++y) {
    check_in();
    for (int x = 0; x < std::min(cells.columns, grid.columns); ++x) {
      const Cell first{x, y};
      if (!is_edge(first) || (grid.contains(first + behind) && is_edge(first + behind))) continue;
      Cell last = first;
      while (grid.contains(last + ahead) && is_edge(last + ahead)) last = last + ahead;
      // Where the solid carries on past the end, the outline turns out to meet it.
      const Vec2 before = is_blocked(cells, first + behind + out) ? -as_vector(out) : as_vector(out);
      const Vec2 after = is_blocked(cells, last + ahead + out) ? as_vector(out) : -as_vector(out);
      walls.push_back({corner(first, behind), corner(last, ahead), before, after});
    }
  }
}

}  // namespace

bool is_blocked(const BlockedCells& cells, Cell cell) {
  return cell.x >= 0 && cell.y >= 0 && cell.x < cells.columns && cell.y < cells.rows &&
         cells.blocked[static_cast<std::size_t>(cell.y) * cells.columns + cell.x] != 0;
}

std::vector<Wall> walls_of_obstacle(const Zone& zone) {
  std::vector<Wall> walls = walls_of_shape(zone.shape);
  for (Wall& wall : walls) wall.band = zone.band;
  return walls;
}

std::vector<Wall> walls_of_map(const Map& map) {
  const auto [low, high] = map.bounds;
  std::vector<Wall> walls = walls_round({low, {low.x, high.y}, high, {high.x, low.y}});
  const Grid grid = grid_of(map);
  for (const int step : {kEast, kNorth, kWest, kSouth}) add_cell_walls(map.cells, grid, step, walls);
  return walls;
}

}  // namespace droveway
