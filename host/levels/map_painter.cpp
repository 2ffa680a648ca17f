#include "host/levels/map_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/input_error.h"
#include "host/limits.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

constexpr double kMostWork = 16.0 * limits::kCells;

std::size_t corner_count(const Shape& shape) {
  const auto* const polygon = std::get_if<Polygon>(&shape);
  return polygon != nullptr ? polygon->points.size() : 1;
}

}  // namespace

MapPainter::MapPainter(Map map)
    : map_(std::move(map)),
      columns_(static_cast<int>(std::lround((map_.bounds.max.x - map_.bounds.min.x) / map_.cell_size))),
      rows_(static_cast<int>(std::lround((map_.bounds.max.y - map_.bounds.min.y) / map_.cell_size))) {}

template <class Visit>
void MapPainter::for_each_cell(const Box& box, std::size_t work_per_cell, Visit visit) {
  const auto first_after = [&](float at, int count) {
    return static_cast<int>(std::clamp(std::ceil(at / map_.cell_size - 0.5F), 0.0F, static_cast<float>(count)));
  };
  const Vec2 low = box.min - map_.bounds.min;
  const Vec2 high = box.max - map_.bounds.min;
  const int left = first_after(low.x, columns_);
  const int right = first_after(high.x, columns_);
  const int top = first_after(low.y, rows_);
  const int bottom = first_after(high.y, rows_);
  work_ += static_cast<double>(work_per_cell) * (right - left) * (bottom - top);
  if (work_ > kMostWork) throw InputError(Refusal::kOverLimit, "too many large shapes lie over one another");
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const Vec2 centre{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      visit(y * columns_ + x, map_.bounds.min + centre * map_.cell_size);
    }
  }
}

void MapPainter::add_obstacle(const Shape& shape) {
  const Box bounds = bounds_of(shape);
  const Box common = intersection(bounds, map_.bounds);
  if (common.min.x >= common.max.x || common.min.y >= common.max.y) return;
  if (!(std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y}) <= limits::kCoordinate)) {
    throw InputError(Refusal::kOverLimit, fmt::format("a wall reaches over {} m from the origin", limits::kCoordinate));
  }
  if (std::ssize(map_.obstacles) == limits::kMapObstacles) {
    throw InputError(Refusal::kOverLimit, fmt::format("there are over {} obstacles", limits::kMapObstacles));
  }
  work_ += 32.0 * static_cast<double>(corner_count(shape));
  if (work_ > kMostWork) throw InputError(Refusal::kOverLimit, "the obstacles have too many corners between them");
  map_.obstacles.push_back(shape);
}

void MapPainter::add_wall(const Shape& shape) {
  const auto is_on_grid = [&](Vec2 corner) {
    const Vec2 at = (corner - map_.bounds.min) * (1 / map_.cell_size);
    return std::abs(at.x - std::round(at.x)) < 0.01F && std::abs(at.y - std::round(at.y)) < 0.01F;
  };
  const auto* const box = std::get_if<Box>(&shape);
  if (box == nullptr || !is_on_grid(box->min) || !is_on_grid(box->max)) {
    add_obstacle(shape);
    return;
  }
  BlockedCells& cells = map_.cells;
  if (cells.blocked.empty()) cells = {columns_, rows_, std::vector<std::uint8_t>(columns_ * rows_)};
  for_each_cell(*box, 1, [&](int cell, Vec2 /*centre*/) { cells.blocked[cell] = 1; });
}

void MapPainter::set_cost(const Shape& shape, float cost) {
  CellCosts& costs = map_.costs;
  if (costs.sixteenths.empty()) costs = {columns_, rows_, std::vector<std::uint8_t>(columns_ * rows_, 16)};
  const auto sixteenths = static_cast<std::uint8_t>(std::lround(16 * cost));
  for_each_cell(bounds_of(shape), corner_count(shape), [&](int cell, Vec2 centre) {
    if (contains(shape, centre)) costs.sixteenths[cell] = sixteenths;
  });
}

}  // namespace droveway
