#include "host/snapshot/archive.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/input_error.h"
#include "host/limits.h"

namespace droveway {

void Archive::refuse(std::string_view what) {
  throw InputError(Refusal::kInvalidValue, fmt::format("the snapshot is not of a possible world: {} is wrong", what));
}

void Archive::tiles(std::vector<int>& numbers) {
  list(numbers, [&](int& number) { tile(number); });
  require(std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end(), "the order of some tiles");
}

void Archive::solid(Shape& shape, Elevation& z) {
  (*this)(shape, z);
  require(!std::holds_alternative<Vec2>(shape) && (!z.is_sphere || (std::holds_alternative<Circle>(shape) && z.base)) &&
              z.height.value_or(0) >= 0,
          "the shape of an obstacle");
}

void Archive::handle(Handle& number) {
  value(number);
  require(number < handle_count_, "an agent's row");
}

void Archive::handles(std::vector<Handle>& numbers) {
  list(numbers, [&](Handle& number) { handle(number); });
}

void Archive::value(bool& flag) {
  std::uint8_t byte = flag ? 1 : 0;
  within(byte, 0, 1, "a flag");
  flag = byte != 0;
}

void Archive::value(Cell& cell) {
  (*this)(cell.x, cell.y);
  within(cell.floor, 0, grid_.floors - 1, "a floor");
  require(grid_.contains(cell), "a cell");
}

// Looser than check_shape, since a shape that has been moved about is rounded, and may reach past the limit.
void Archive::value(Shape& shape) {
  constexpr float kFarthest = 4 * limits::kCoordinate;
  const auto point = [&](Vec2& at) { bounded(at, kFarthest, "a shape"); };
  auto kind = static_cast<std::uint8_t>(shape.index());
  within(kind, 0, 3, "a kind of shape");
  if (is_loading_) shape = std::array<Shape, 4>{Vec2{}, Box{}, Circle{}, Polygon{}}[kind];
  if (auto* at = std::get_if<Vec2>(&shape)) point(*at);
  if (auto* box = std::get_if<Box>(&shape)) {
    point(box->min);
    point(box->max);
    require(box->min.x <= box->max.x && box->min.y <= box->max.y, "a box");
  }
  if (auto* circle = std::get_if<Circle>(&shape)) {
    point(circle->center);
    within(circle->radius, limits::kMinRadius, kFarthest, "a circle");
  }
  if (auto* polygon = std::get_if<Polygon>(&shape)) {
    list(polygon->points, point);
    require(polygon->points.size() >= 3 && polygon->points.size() <= limits::kPolygonPoints, "a polygon");
  }
}

template <class Bytes>
void Archive::counted_bytes(Bytes& bytes) {
  auto count = static_cast<std::uint32_t>(bytes.size());
  value(count);
  require(!is_loading_ || count <= unread_.size() / sizeof bytes[0], "its length");
  bytes.resize(count);
  raw(bytes.data(), count * sizeof bytes[0]);
}

void Archive::value(std::string& text) { counted_bytes(text); }

void Archive::value(std::vector<std::uint8_t>& bytes) { counted_bytes(bytes); }

void Archive::value(std::vector<std::uint16_t>& numbers) { counted_bytes(numbers); }

}  // namespace droveway
