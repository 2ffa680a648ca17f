#include "service/viewer/map_picture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "host/ground/outline.h"
#include "host/shape_math.h"
#include "service/viewer/relief.h"

namespace droveway {
namespace {

constexpr int kLongerSide = 1800;
constexpr Colour kMargin = 0x000000;
constexpr Colour kWall = 0x151B26;
constexpr Colour kOtherFloor = 0x2C3547;
constexpr Colour kGround = 0xC9D3E0;
constexpr Colour kDear = 0xA8571B;
constexpr Colour kCheap = 0x4DA3FF;
constexpr Colour kSeam = 0xE879D9;
constexpr Colour kNarrows = 0xFF3B41;
constexpr std::array<Colour, 4> kHeights = {0x4F86D9, 0x4CC9A6, 0xE8DC78, 0xFFF4E8};

class MapPicture {
 public:
  MapPicture(const Map& map, bool y_down)
      : map_(map),
        y_down_(y_down),
        across_(panels_across()),
        canvas_({{0, -pitch_.y * std::ceil(static_cast<float>(grid_.floors) / static_cast<float>(across_))},
                 {pitch_.x * static_cast<float>(across_), 0}},
                kLongerSide, kMargin) {}

  Canvas draw(std::span<const Survey::Narrows> narrows) && {
    for (int row = 0; row < canvas_.rows(); ++row) {
      for (int column = 0; column < canvas_.columns(); ++column) draw_pixel(column, row);
    }
    for (int floor = 0; floor < grid_.floors; ++floor) {
      for (const Shape& shape : map_.obstacles) canvas_.fill(placed(shape, floor), kWall);
    }
    for (const Survey::Narrows& place : narrows) {
      const float radius = std::max(place.radius, 9 * canvas_.pixel_size());
      canvas_.fill(placed(Circle{place.position, radius}, place.floor), kNarrows, 0.55F);
    }
    return std::move(canvas_);
  }

 private:
  // As makes the whole nearest to square.
  [[nodiscard]] int panels_across() const {
    const float best = std::sqrt(static_cast<float>(grid_.floors) * pitch_.y / pitch_.x);
    return static_cast<int>(std::clamp(std::ceil(best - 0.25F), 1.0F, static_cast<float>(grid_.floors)));
  }

  [[nodiscard]] Vec2 middle_of_panel(int floor) const {
    const int row = floor / across_;
    return {pitch_.x * (static_cast<float>(floor % across_) + 0.5F), -pitch_.y * (static_cast<float>(row) + 0.5F)};
  }

  [[nodiscard]] Vec2 turned(Vec2 offset) const { return {offset.x, y_down_ ? -offset.y : offset.y}; }

  [[nodiscard]] Shape placed(Shape shape, int floor) const {
    const auto place = [&](Vec2& point) { point = middle_of_panel(floor) + turned(point - middle_); };
    if (auto* const box = std::get_if<Box>(&shape)) {
      place(box->min);
      place(box->max);
    } else if (auto* const circle = std::get_if<Circle>(&shape)) {
      place(circle->center);
    } else if (auto* const polygon = std::get_if<Polygon>(&shape)) {
      std::ranges::for_each(polygon->points, place);
    }
    return shape;
  }

  [[nodiscard]] int level_at(Cell cell) const {
    const Floors& floors = map_.floors;
    if (cell.x >= floors.columns || cell.y >= floors.rows) return Floors::kNoSurface;
    return floors.levels[(cell.floor * floors.rows + cell.y) * floors.columns + cell.x];
  }

  [[nodiscard]] bool is_a_step(int from, int to) const {
    return to != Floors::kNoSurface &&
           static_cast<float>(std::abs(to - from)) * map_.floors.unit <= map_.floors.step_height;
  }

  // Heights are coloured. Cliffs within a floor get a dark line, and the ways on to other floors a bright one.
  void draw_surface(int column, int row, Cell cell, Vec2 point) {
    const int level = level_at(cell);
    if (level == Floors::kNoSurface) {
      bool is_covered = false;
      for (int floor = 0; floor < grid_.floors; ++floor) is_covered |= level_at(on_floor(cell, floor)) != 0;
      canvas_.blend(column, row, is_covered ? kOtherFloor : kWall, 1);
      return;
    }
    const auto [lowest, highest] = levels_;
    const float place =
        static_cast<float>((level - lowest) * (std::ssize(kHeights) - 1)) / static_cast<float>(highest - lowest + 1);
    canvas_.blend(column, row, kHeights[static_cast<int>(place)], 1);
    canvas_.blend(column, row, kHeights[static_cast<int>(place) + 1], place - std::floor(place));
    for (int step = 0; step < kSteps; step += 2) {
      const Vec2 reach = as_vector(step_offset(step)) * std::min(1.5F * canvas_.pixel_size(), grid_.cell_size);
      const Cell next = on_floor(grid_.cell_at(point + reach), cell.floor);
      if (is_a_step(level, level_at(next))) continue;
      if (level_at(next) != Floors::kNoSurface) canvas_.blend(column, row, kWall, 0.8F);
      for (int floor = 0; floor < grid_.floors; ++floor) {
        if (is_a_step(level, level_at(on_floor(next, floor)))) canvas_.blend(column, row, kSeam, 1);
      }
    }
  }

  void draw_pixel(int column, int row) {
    const Vec2 at = canvas_.center_of(column, row);
    const int floor = static_cast<int>(-at.y / pitch_.y) * across_ + static_cast<int>(at.x / pitch_.x);
    const Vec2 point = middle_ + turned(at - middle_of_panel(floor));
    if (floor >= grid_.floors || !contains(map_.bounds, point)) return;
    const Cell cell = on_floor(grid_.cell_at(point), floor);
    if (is_blocked(map_.cells, cell)) {
      canvas_.blend(column, row, kWall, 1);
      return;
    }
    map_.floors.count > 0 ? draw_surface(column, row, cell, point) : canvas_.blend(column, row, kGround, 1);
    const CellCosts& costs = map_.costs;
    if (cell.x >= costs.columns || cell.y >= costs.rows) return;
    const float doublings = std::log2(static_cast<float>(costs.sixteenths[cell.y * costs.columns + cell.x]) / 16);
    canvas_.blend(column, row, doublings > 0 ? kDear : kCheap, std::sqrt(std::abs(doublings)) * 0.45F);
  }

  const Map& map_;
  bool y_down_;
  Grid grid_ = grid_of(map_);
  Vec2 middle_ = middle_of(map_.bounds);
  Vec2 pitch_ = (map_.bounds.max - map_.bounds.min) * 1.03F;
  int across_;
  Canvas canvas_;
  std::pair<int, int> levels_ = range_of(map_.floors.levels);
};

}  // namespace

Canvas draw_map(const Map& map, std::span<const Survey::Narrows> narrows, bool y_down) {
  return MapPicture(map, y_down).draw(narrows);
}

}  // namespace droveway
