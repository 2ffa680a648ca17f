#include "host/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/ground/outline.h"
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

}  // namespace

void check_range(std::string_view field, float value, float low, float high) {
  if (!std::isfinite(value) || value < low || value > high) {
    refuse(field, fmt::format("must be from {} to {}, and is {}", low, high, value));
  }
}

void check_point(std::string_view field, Vec2 point) {
  if (std::abs(point.x) <= limits::kCoordinate && std::abs(point.y) <= limits::kCoordinate) return;
  check_range(fmt::format("{}.x", field), point.x, -limits::kCoordinate, limits::kCoordinate);
  check_range(fmt::format("{}.y", field), point.y, -limits::kCoordinate, limits::kCoordinate);
}

void check_shape(std::string_view field, const Shape& shape) {
  const std::string name(field);
  if (const auto* point = std::get_if<Vec2>(&shape)) check_point(name + ".point", *point);
  if (const auto* box = std::get_if<Box>(&shape)) check_box(name + ".box", *box);
  if (const auto* polygon = std::get_if<Polygon>(&shape)) check_polygon(name + ".polygon.points", *polygon);
  if (const auto* circle = std::get_if<Circle>(&shape)) {
    check_point(name + ".circle.center", circle->center);
    check_range(name + ".circle.radius", circle->radius, limits::kMinRadius, limits::kCoordinate);
  }
}

void check_area(std::string_view field, const Shape& shape) {
  if (std::holds_alternative<Vec2>(shape)) refuse(field, "must be a box, a circle or a polygon, not a point");
  check_shape(field, shape);
}

void check_map(std::string_view field, const Map& map) {
  const std::string name(field);
  check_box(name + ".bounds", map.bounds);
  check_range(name + ".cell_size", map.cell_size, limits::kMinCellSize, limits::kCoordinate);
  const Grid grid = grid_of(map);
  if (std::max(grid.columns, grid.rows) > limits::kCellsPerSide ||
      std::int64_t{grid.columns} * grid.rows > limits::kCells) {
    refuse(name + ".cell_size",
           fmt::format("gives {} x {} cells; the limits are {} a side and {} in all", grid.columns, grid.rows,
                       limits::kCellsPerSide, limits::kCells),
           Refusal::kOverLimit);
  }
  const BlockedCells& cells = map.cells;
  if (cells.columns < 0 || cells.rows < 0 ||
      std::int64_t{cells.columns} * cells.rows != static_cast<std::int64_t>(cells.blocked.size())) {
    refuse(name + ".cells", fmt::format("has {} cells, not {} x {}", cells.blocked.size(), cells.columns, cells.rows));
  }
}

void check_radius(std::string_view field, float radius, float cell_size) {
  check_range(field, radius, limits::kMinRadius, limits::kRadiusCells * cell_size);
}

void check_faction(std::string_view field, std::uint32_t faction) {
  if (faction >= kFactions) refuse(field, fmt::format("must be from 0 to {}, and is {}", kFactions - 1, faction));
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
  if (length(link.to - link.from) < cell_size)
    refuse(name + ".to", fmt::format("must be at least a cell, {} m, away from `from`", cell_size));
  check_range(name + ".width", link.width, 0, limits::kLinkWidthCells * cell_size);
  if (link.cost) check_range(name + ".cost", *link.cost, 0, limits::kLinkCostCells * cell_size);
  if (link.duration) check_range(name + ".duration", *link.duration, 0, limits::kLinkSeconds);
  if (link.open_to > kEveryFaction) refuse(name + ".open_to", "names a faction above 15");
}

}  // namespace droveway
