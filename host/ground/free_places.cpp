#include "host/ground/free_places.h"

#include <cmath>
#include <utility>

#include "host/shape_math.h"

namespace droveway {

namespace {

constexpr int kSquaresPerBlock = 4;

struct Square {
  Square(Vec2 point, float side)
      : x(static_cast<int>(std::floor(point.x / side))), y(static_cast<int>(std::floor(point.y / side))) {}
  [[nodiscard]] std::int64_t key(int east = 0, int north = 0) const {
    return (y + north) * (std::int64_t{1} << 32U) + x + east;
  }

  int x;
  int y;
};

}  // namespace

FreePlaces::FreePlaces(const FloorHeights& heights, float largest_radius, Load load)
    : heights_(heights), side_(2 * largest_radius), load_(std::move(load)) {}

void FreePlaces::expect(std::span<const Vec2> places) {
  if (!load_) return;
  const float block_side = kSquaresPerBlock * side_;
  std::vector<Box> boxes;
  for (const Vec2 place : places) {
    for (const Vec2 corner : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
      const Square block(place + corner * side_, block_side);
      const Vec2 low = Vec2{static_cast<float>(block.x), static_cast<float>(block.y)} * block_side;
      if (loaded_.insert(block.key()).second) boxes.push_back({low, low + Vec2{block_side, block_side}});
    }
  }
  if (!boxes.empty()) load_(boxes);
}

void FreePlaces::add(Spot place, float radius) { squares_[Square(place, side_).key()].push_back({place, radius}); }

bool FreePlaces::is_free(Spot place, float radius) {
  constexpr float kApart = 0.9F;  // of their summed radii
  const Vec2 point = place;
  expect({&point, 1});
  const Square own(place, side_);
  for (int around = 0; around < 9; ++around) {
    const auto square = squares_.find(own.key(around % 3 - 1, around / 3 - 1));
    if (square == squares_.end()) continue;
    for (const Body& body : square->second) {
      if (length(body.place - place) < kApart * (radius + body.radius) && heights_.is_same_floor(body.place.z, place.z))
        return false;
    }
  }
  return true;
}

std::optional<Spot> FreePlaces::find(const PassableCells& passable, Cell from, float radius, float most) {
  constexpr int kCellsPerPlace = 1024;  // in the mean, so that the work grows no faster than the bodies
  cells_left_ += kCellsPerPlace;
  if (std::exchange(flood_from_, {&passable, from}) != std::pair(&passable, from)) {
    const Vec2 centre = passable.grid().centre(from);
    flood_.emplace(passable, from, widened({centre, centre}, most));
  }
  for (; cells_left_ > 0; --cells_left_) {
    const std::optional<Cell> cell = flood_->next();
    if (!cell) break;
    if (is_free(passable.point_of(*cell), radius)) return passable.point_of(*cell);
  }
  return std::nullopt;
}

}  // namespace droveway
