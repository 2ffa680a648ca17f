#include "host/model/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/limits.h"
#include "host/shape_math.h"
#include "kernels/core/geometry.h"

namespace droveway {
namespace {

[[noreturn]] void refuse(std::string_view field, std::string_view problem, Refusal refusal = Refusal::kInvalidValue) {
  throw InputError(refusal, fmt::format("{} {}", field, problem));
}

void check_box(const std::string& field, const Box& box) {
  check_point(field + ".min", box.min);
  check_point(field + ".max", box.max);
  if (box.min.x >= box.max.x || box.min.y >= box.max.y) refuse(field, "must have min below max in both x and y");
}

void check_polygon(const std::string& field, const Polygon& polygon) {
  const std::vector<Vec2>& points = polygon.points;
  const std::size_t count = points.size();
  if (count < 3) refuse(field, fmt::format("needs at least 3 points, and has {}", count));
  if (count > limits::kPolygonPoints) {
    refuse(field, fmt::format("has {} points; the limit is {}", count, limits::kPolygonPoints), Refusal::kOverLimit);
  }
  for (std::size_t i = 0; i < count; ++i) check_point(fmt::format("{}[{}]", field, i), points[i]);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i + 2; j < count; ++j) {
      if (segments_cross(points[i], points[i + 1], points[j], points[(j + 1) % count])) {
        refuse(field, fmt::format("must not cross itself, but the edges after points {} and {} do", i, j));
      }
    }
  }
  if (signed_area(polygon) == 0) refuse(field, "must enclose some area");
}

void check_size(const std::string& field, int columns, int rows, int layers, std::size_t size) {
  const bool is_possible = std::min(columns, rows) >= 0 && std::max(columns, rows) <= 1 << 24;
  if (!is_possible || std::int64_t{columns} * rows * layers != static_cast<std::int64_t>(size))
    refuse(field, fmt::format("has {} cells, not {} x {}{}", size, columns, rows,
                              layers == 1 ? "" : fmt::format(" x {}", layers)));
}

void check_floors(const std::string& field, const Floors& floors) {
  check_size(field, floors.columns, floors.rows, floors.count, floors.levels.size());
  if (floors.count == 0) return;
  check_range(field + ".head_room", floors.head_room, limits::kMinCellSize, limits::kCoordinate);
  check_range(field + ".step_height", floors.step_height, 0, limits::kCoordinate);
  if (floors.step_height >= floors.head_room / 2) refuse(field + ".step_height", "must be under half of head_room");
  check_range(field + ".base", floors.base, -limits::kCoordinate, limits::kCoordinate);
  check_range(field + ".unit", floors.unit, 0, 1);
  const int per_floor = floors.columns * floors.rows;
  std::vector<int> levels;
  for (int cell = 0; cell < per_floor && floors.count > 1; ++cell) {
    levels.clear();
    for (int floor = 0; floor < floors.count; ++floor) {
      if (const int level = floors.levels[floor * per_floor + cell]; level != Floors::kNoSurface)
        levels.push_back(level);
    }
    std::ranges::sort(levels);
    const auto too_near = [&](int low, int high) {
      return static_cast<float>(high - low) * floors.unit < 0.95F * floors.head_room;
    };
    if (std::ranges::adjacent_find(levels, too_near) != levels.end()) {
      refuse(field, fmt::format("has two surfaces less than head_room apart in column {}, row {}",
                                cell % floors.columns, cell / floors.columns));
    }
  }
}

void check_air(const std::string& field, const Air& air) {
  for (const auto& [part, z] : {std::pair(".bottom", air.bottom), std::pair(".top", air.top)}) {
    if (z) check_range(field + part, *z, -limits::kCoordinate, limits::kCoordinate);
  }
  if (air.bottom && air.top && *air.top <= *air.bottom) refuse(field + ".top", "must be above bottom");
  if (air.wall_height) check_range(field + ".wall_height", *air.wall_height, 0, limits::kCoordinate);
  const Voxels& voxels = air.voxels;
  if (voxels.layers < 0 || voxels.layers > limits::kCellsPerSide || std::ssize(voxels.solid) > limits::kVoxels)
    refuse(field + ".voxels",
           fmt::format("may have at most {} layers, and {} in all", limits::kCellsPerSide, limits::kVoxels),
           Refusal::kOverLimit);
  check_size(field + ".voxels", voxels.columns, voxels.rows, voxels.layers, voxels.solid.size());
  if (air.triangles.size() > 3 * limits::kMeshTriangles)
    refuse(field + ".triangles", fmt::format("may be at most {}", limits::kMeshTriangles), Refusal::kOverLimit);
  if (air.triangles.size() % 3 != 0) refuse(field + ".triangles", "must have three corners each");
  const std::string corner = field + ".triangles";
  for (const Vec3 point : air.triangles) check_point(corner, point.ground(), point.z);
}

}  // namespace

void check_range(std::string_view field, float value, float low, float high) {
  if (!std::isfinite(value) || value < low || value > high) {
    refuse(field, fmt::format("must be from {} to {}, and is {}", low, high, value));
  }
}

void check_height(std::string_view field, std::optional<float> z) {
  if (z && !(std::abs(*z) <= limits::kCoordinate))
    check_range(fmt::format("{}.z", field), *z, -limits::kCoordinate, limits::kCoordinate);
}

void check_point(std::string_view field, Vec2 point, std::optional<float> z) {
  check_height(field, z);
  if (std::abs(point.x) <= limits::kCoordinate && std::abs(point.y) <= limits::kCoordinate) return;
  check_range(fmt::format("{}.x", field), point.x, -limits::kCoordinate, limits::kCoordinate);
  check_range(fmt::format("{}.y", field), point.y, -limits::kCoordinate, limits::kCoordinate);
}

void check_shape(std::string_view field, const Shape& shape, const Elevation& z) {
  check_height(field, z.base);
  const std::string name(field);
  if (z.height) check_range(name + ".height", *z.height, 0, 2 * limits::kCoordinate);
  if (z.is_sphere && (!std::holds_alternative<Circle>(shape) || !z.base || z.height))
    refuse(name + ".sphere", "needs a center with a z, and takes no height");
  if (const auto* point = std::get_if<Vec2>(&shape)) check_point(name + ".point", *point);
  if (const auto* box = std::get_if<Box>(&shape)) check_box(name + ".box", *box);
  if (const auto* polygon = std::get_if<Polygon>(&shape)) check_polygon(name + ".polygon.points", *polygon);
  if (const auto* circle = std::get_if<Circle>(&shape)) {
    check_point(name + ".circle.center", circle->center);
    check_range(name + ".circle.radius", circle->radius, limits::kMinRadius, limits::kCoordinate);
  }
}

void check_area(std::string_view field, const Shape& shape, const Elevation& z) {
  if (std::holds_alternative<Vec2>(shape)) refuse(field, "must be a box, a circle or a polygon, not a point");
  check_shape(field, shape, z);
}

void check_map(std::string_view field, const Map& map) {
  const std::string name(field);
  check_box(name + ".bounds", map.bounds);
  check_range(name + ".cell_size", map.cell_size, limits::kMinCellSize, limits::kCoordinate);
  if (map.floors.count < 0 || map.floors.count > limits::kFloors) {
    refuse(name + ".floors", fmt::format("has {} floors; the limit is {}", map.floors.count, limits::kFloors),
           Refusal::kOverLimit);
  }
  const Grid grid = grid_of(map);
  if (std::max(grid.columns, grid.rows) > limits::kCellsPerSide ||
      std::int64_t{grid.columns} * grid.rows * grid.floors > limits::kCells) {
    refuse(name + ".cell_size",
           fmt::format("gives {} x {} cells{}; the limits are {} a side and {} in all", grid.columns, grid.rows,
                       grid.is_stacked() ? fmt::format(" on {} floors", grid.floors) : "", limits::kCellsPerSide,
                       limits::kCells),
           Refusal::kOverLimit);
  }
  check_size(name + ".cells", map.cells.columns, map.cells.rows, 1, map.cells.blocked.size());
  check_size(name + ".costs", map.costs.columns, map.costs.rows, 1, map.costs.sixteenths.size());
  if (!map.costs.sixteenths.empty()) {
    const auto [least, most] = std::ranges::minmax(map.costs.sixteenths);
    for (const int cost : {least, most}) check_cost(name + ".costs", static_cast<float>(cost) / 16);
  }
  if (map.obstacles.size() > limits::kMapObstacles) {
    refuse(name + ".obstacles",
           fmt::format("has {} shapes; the limit is {}", map.obstacles.size(), limits::kMapObstacles),
           Refusal::kOverLimit);
  }
  for (std::size_t index = 0; index < map.obstacles.size(); ++index)
    check_area(fmt::format("{}.obstacles[{}]", name, index), map.obstacles[index]);
  check_air(name + ".air", map.air);
  check_floors(name + ".floors", map.floors);
}

void check_settings(const WorldSettings& settings) {
  check_range("world.tick_rate", settings.tick_rate, limits::kMinTickRate, limits::kMaxTickRate);
  check_range("world.settle_seconds", settings.settle_seconds, 0, limits::kSettleSeconds);
  const Budgets& budgets = settings.budgets;
  check_range("world.budgets.search_nodes", static_cast<float>(budgets.search_nodes), 1, limits::kBudget);
  check_range("world.budgets.field_tiles", static_cast<float>(budgets.field_tiles), 1, limits::kBudget);
  check_range("world.budgets.field_cache_tiles", static_cast<float>(budgets.field_cache_tiles), 1, limits::kBudget);
  check_map("world.map", settings.map);
}

void check_radius(std::string_view field, float radius, float cell_size) {
  check_range(field, radius, limits::kMinRadius, limits::kRadiusCells * cell_size);
}

void check_speed(std::string_view field, float speed, float cell_size, float tick_rate) {
  check_range(field, speed, 0, limits::kCellsPerTick * cell_size * tick_rate);
}

void check_velocity(std::string_view field, Vec3 velocity, float cell_size, float tick_rate) {
  if (length(velocity) <= std::min(limits::kCellsPerTick * cell_size * tick_rate, limits::kCoordinate)) return;
  check_point(field, velocity.ground(), velocity.z);
  check_speed(fmt::format("{}'s length", field), length(velocity), cell_size, tick_rate);
}

Vec2 checked_direction(std::string_view field, Vec2 direction) {
  const float longer = std::max(std::abs(direction.x), std::abs(direction.y));
  if (!std::isfinite(direction.x) || !std::isfinite(direction.y) || longer == 0)
    refuse(field, fmt::format("must point somewhere in x and y, and is ({}, {})", direction.x, direction.y));
  return unit(Vec2{direction.x / longer, direction.y / longer}) + Vec2{};
}

void check_rule(std::string_view field, float sight, float range) {
  if (sight >= 0 && sight <= limits::kSight && range >= 0 && range <= (sight > 0 ? sight : limits::kSight)) return;
  check_range(fmt::format("{}.sight", field), sight, 0, limits::kSight);
  check_range(fmt::format("{}.range", field), range, 0, limits::kSight);
  refuse(field, fmt::format("has a range of {}, which is more than its sight of {}", range, sight));
}

void check_faction(std::string_view field, std::uint32_t faction) {
  if (faction >= kFactions) refuse(field, fmt::format("must be from 0 to {}, and is {}", kFactions - 1, faction));
}

void check_area_speed(std::string_view field, std::optional<float> speed) {
  check_range(field, speed.value_or(1), limits::kLeastAreaSpeed, limits::kAreaSpeed);
}

void check_cost(std::string_view field, float cost) {
  check_range(field, cost, limits::kLeastAreaCost, limits::kAreaCost);
}

void check_link(std::string_view field, const Link& link, const Box& bounds, float cell_size) {
  const std::string name(field);
  for (const auto& [part, end] : {std::pair(".from", link.from), std::pair(".to", link.to)}) {
    check_point(name + part, end);
    if (!contains(bounds, end)) refuse(name + part, fmt::format("is off the map, at ({}, {})", end.x, end.y));
  }
  check_height(name + ".from", link.from_z);
  check_height(name + ".to", link.to_z);
  const bool climbs = link.from_z && link.to_z && std::abs(*link.to_z - *link.from_z) >= cell_size;
  if (length(link.to - link.from) < cell_size && !climbs)
    refuse(name + ".to", fmt::format("must be at least a cell, {} m, away from `from`", cell_size));
  check_range(name + ".width", link.width, 0, limits::kLinkWidthCells * cell_size);
  if (link.cost) check_range(name + ".cost", *link.cost, 0, limits::kLinkCostCells * cell_size);
  if (link.duration) check_range(name + ".duration", *link.duration, 0, limits::kLinkSeconds);
  if (link.open_to > kEveryFaction) refuse(name + ".open_to", "names a faction above 15");
}

}  // namespace droveway
