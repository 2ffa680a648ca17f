#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/model/map.h"
#include "kernels/backend.h"
#include "kernels/stages/floor_heights.h"

namespace droveway {

// A step from a cell of one floor to a cell of another.
struct Seam {
  Cell from;
  Cell to;
  int step = 0;
};

// The heights of a map's floors. It says which floor a place is on; only stacked floors make that matter to anything.
// On a map with no heights every z is 0.
class FloorHeights {
 public:
  FloorHeights(const Floors& floors, const Grid& grid, Tables& tables);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] bool has_heights() const { return treads_ != nullptr; }
  [[nodiscard]] bool is_stacked() const { return grid_.is_stacked(); }
  [[nodiscard]] FloorHeightsView view() const { return {grid_, treads_}; }
  [[nodiscard]] Tread tread(Cell cell) const { return has_heights() ? view().at(cell) : Tread{0, true}; }

  [[nodiscard]] Spot centre(Cell cell) const { return {grid_.centre(cell), tread(cell).height}; }
  [[nodiscard]] Spot spot_of(const AgentState& state) const {
    return {state.position, has_heights() ? view().under(state.position, state.floor).height : 0};
  }
  void put(AgentState& state, Spot spot) const;
  // Where the ground at that height is missing, a cell that is not there.
  [[nodiscard]] Cell cell_at(Spot spot) const { return is_stacked() ? find_cell(spot) : grid_.cell_at(spot); }
  // With the height to give a game, which follows the slope. Any other spot has that of its cell.
  [[nodiscard]] Spot shown(Spot spot) const {
    return {spot, has_heights() ? view().smooth_height(spot, cell_at(spot)) : 0};
  }

  // Where something let go at this height comes to stand. With no height, on the lowest floor there.
  [[nodiscard]] Spot land(Vec2 point, std::optional<float> z) const;
  // On the lowest floor that the band holds.
  [[nodiscard]] Spot land_in(Vec2 point, Band band) const;
  // Where a straight walk ends, whether or not a wall is in the way.
  [[nodiscard]] Spot walked(Spot from, Vec2 to) const {
    if (!is_stacked()) return {to, from.z};
    return {to, view().walk({find_cell(from).floor, from.z}, from, to).height};
  }
  // Of two heights at one point.
  [[nodiscard]] bool is_same_floor(float a, float b) const { return band_round(a).holds(b); }

  // Holds the ground at this height, and none over or under it.
  [[nodiscard]] Band band_round(float height) const {
    return is_stacked() ? Band{height - grid_.head_room / 2, height + grid_.head_room / 2} : Band{};
  }
  [[nodiscard]] Zone zone_at(Spot spot) const { return {spot, band_round(spot.z)}; }
  // The same for all the ground under a shape whose middle lands from `z`. With no z, it holds every floor.
  [[nodiscard]] Zone zone_of(Shape shape, std::optional<float> z) const;
  // The ground that an obstacle closes to walkers: none, if it hangs over their heads.
  [[nodiscard]] Zone blocked_by(const Shape& shape, const Elevation& z) const;
  // The lowest of that ground under its middle.
  [[nodiscard]] std::optional<float> ground_met(const Shape& shape, const Elevation& z) const;

  // The cell that a step leads to, on any floor. Nothing where the ground does not go on.
  [[nodiscard]] std::optional<Cell> beyond(Cell cell, int step) const;
  // In ascending order of their first cell's place in the tile.
  [[nodiscard]] std::span<const Seam> seams_from(int tile) const {
    return is_stacked() ? std::span(seams_[tile]) : std::span<const Seam>();
  }

  // Visits the cells under evenly spaced points of a straight walk.
  template <class Visit>
  void sample(Spot from, Vec2 to, int samples, const Visit& visit) const {
    const Vec2 stride = (to - from) * (1 / static_cast<float>(samples));
    Spot at = from;
    for (int index = 0; index < samples; ++index) {
      at = walked(at, from + stride * (static_cast<float>(index) + 0.5F));
      visit(cell_at(at));
    }
  }

 private:
  [[nodiscard]] Cell find_cell(Spot spot) const;
  // The highest surface in this cell's column that the band holds.
  [[nodiscard]] std::optional<float> highest(Cell cell, Band band) const;
  [[nodiscard]] std::optional<float> lowest(Cell cell, Band band) const;
  void find_seams();

  Grid grid_;
  const Tread* treads_ = nullptr;
  std::vector<std::vector<Seam>> seams_;  // by tile
};

}  // namespace droveway
