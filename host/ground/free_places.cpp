#include "host/ground/free_places.h"

#include <cmath>
#include <utility>

#include "host/shape_math.h"

namespace droveway {

FreePlaces::FreePlaces(const FloorHeights& heights, float largest_radius, std::function<void(const Box&)> load)
    : heights_(heights),
      largest_radius_(largest_radius),
      side_(2 * largest_radius),
      load_(std::move(load)),
      loaded_(heights.grid()) {}

std::int64_t FreePlaces::square_of(Vec2 point, int east, int north) const {
  const auto index = [&](float part) { return static_cast<std::int64_t>(std::floor(part / side_)); };
  return (index(point.y) + north) * (std::int64_t{1} << 32U) + index(point.x) + east;
}

void FreePlaces::add(Spot place, float radius) { squares_[square_of(place)].push_back({place, radius}); }

bool FreePlaces::is_free(Spot place, float radius) {
  constexpr float kApart = 0.9F;  // of their summed radii
  const Grid& grid = heights_.grid();
  for_tiles_in(grid, widened({place, place}, radius + largest_radius_), [&](int tile) {
    if (!load_ || tile >= grid.tiles_per_floor() || loaded_.contains(tile)) return;
    loaded_.add(tile);
    load_(box_of_tile(grid, tile));
  });
  for (int around = 0; around < 9; ++around) {
    const auto square = squares_.find(square_of(place, around % 3 - 1, around / 3 - 1));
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
