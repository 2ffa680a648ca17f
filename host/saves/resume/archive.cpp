#include "host/saves/resume/archive.h"

#include <algorithm>
#include <array>

#include "host/limits.h"

namespace droveway {

void Archive::tiles(std::vector<int>& numbers) {
  list(numbers, [&](int& number) { tile(number); });
  require_saved(std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end(), "the order of some tiles");
}

void Archive::goals(Goals& zones, bool are_in_air) {
  list(zones, [&](Zone& zone) {
    (*this)(zone.shape, zone.band.low, zone.band.high, zone.is_sphere);
    check_saved_zone(zone, are_in_air);
  });
  require_saved(!zones.empty() && zones.size() <= limits::kGoals, "the number of goals");
}

void Archive::handle(Handle& number) {
  value(number);
  require_saved(number < handle_count_, "an agent's row");
}

void Archive::handles(std::vector<Handle>& numbers) {
  auto count = static_cast<std::uint32_t>(numbers.size());
  value(count);
  require_saved(!is_loading_ || count <= unread_.size() / sizeof(Handle), "its length");
  numbers.resize(count);
  raw(numbers.data(), count * sizeof(Handle));
  require_saved(numbers.empty() || std::ranges::max(numbers) < handle_count_, "an agent's row");
}

void Archive::value(bool& flag) {
  std::uint8_t byte = flag ? 1 : 0;
  within(byte, 0, 1, "a flag");
  flag = byte != 0;
}

void Archive::value(Cell& cell) {
  (*this)(cell.x, cell.y);
  within(cell.floor, 0, grid_.floors - 1, "a floor");
  require_saved(grid_.contains(cell), "a cell");
}

void Archive::value(Shape& shape) {
  auto kind = static_cast<std::uint8_t>(shape.index());
  within(kind, 0, 3, "a kind of shape");
  if (is_loading_) shape = std::array<Shape, 4>{Vec2{}, Box{}, Circle{}, Polygon{}}[kind];
  if (auto* at = std::get_if<Vec2>(&shape)) value(*at);
  if (auto* box = std::get_if<Box>(&shape)) (*this)(box->min, box->max);
  if (auto* circle = std::get_if<Circle>(&shape)) (*this)(circle->center, circle->radius);
  if (auto* polygon = std::get_if<Polygon>(&shape)) value(polygon->points);
}

void Archive::value(std::vector<std::uint8_t>& bytes) {
  auto count = static_cast<std::uint32_t>(bytes.size());
  value(count);
  require_saved(!is_loading_ || count <= unread_.size(), "its length");
  bytes.resize(count);
  raw(bytes.data(), count);
}

}  // namespace droveway
