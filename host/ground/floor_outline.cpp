// The walls of a map with floors: every side of a cell where the ground does not go on.

#include <cmath>

#include "host/ground/outline.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

// The edges that face one way. Each has its cell on its right.
class Edges {
 public:
  Edges(const FloorHeights& heights, int out)
      : heights_(heights),
        grid_(heights.grid()),
        out_(out),
        outward_(step_offset(out)),
        along_((out + 6) % kSteps),
        is_done_(grid_.cell_count()) {}

  void add_walls(std::vector<Wall>& walls) {
    // In the direction of the walls, so that each is met at its start.
    const bool ascends = along_ == kEast || along_ == kNorth;
    for (int row = 0; row < grid_.rows; ++row) {
      check_in();
      for (int column = 0; column < grid_.columns; ++column) {
        Cell cell = ascends ? Cell{column, row} : Cell{grid_.columns - 1 - column, grid_.rows - 1 - row};
        for (; cell.floor < grid_.floors; ++cell.floor) {
          if (is_edge(cell) && !is_done_[grid_.index_of(cell)]) walls.push_back(wall_from(cell));
        }
      }
    }
  }

 private:
  // The map's bounds are walls already.
  [[nodiscard]] bool is_edge(Cell cell) const {
    const FloorHeightsView view = heights_.view();
    const Cell next = cell + outward_;
    return view.at(cell).is_there && grid_.contains(next) &&
           view.step_onto(next, {cell.floor, view.at(cell).height}).floor < 0;
  }

  // Reaches halfway to the nearest ground that passes over the edge, and to that which passes under it. Any other
  // ground has a wall of its own in between, so this one can do it no harm.
  [[nodiscard]] Band band_at(Cell edge) const {
    const float height = heights_.tread(edge).height;
    Band band;
    for (int floor = 0; floor < grid_.floors; ++floor) {
      const Tread other = heights_.tread(on_floor(edge, floor));
      if (!other.is_there || !heights_.beyond(on_floor(edge, floor), out_)) continue;
      const float halfway = (height + other.height) / 2;
      if (other.height > height) band.high = std::min(band.high, halfway);
      if (other.height < height) band.low = std::max(band.low, halfway);
    }
    return band;
  }

  // The way that the outline goes on from an edge's end, toward `step`.
  [[nodiscard]] Vec2 onward(Cell edge, int step) const {
    const std::optional<Cell> next = heights_.beyond(edge, step);
    if (!next) return -as_vector(step_offset(out_));
    return as_vector(step_offset(is_edge(*next) ? step : out_));
  }

  Wall wall_from(Cell first) {
    const float slack = grid_.head_room / 16;
    const Band band = band_at(first);
    Cell last = first;
    while (true) {
      is_done_[grid_.index_of(last)] = true;
      const std::optional<Cell> next = heights_.beyond(last, along_);
      if (!next || !is_edge(*next)) break;
      const Band other = band_at(*next);
      if (std::abs(other.low - band.low) > slack || std::abs(other.high - band.high) > slack) break;
      last = *next;
    }
    const auto corner = [&](Cell cell, int end) {
      const Vec2 offset = (Vec2{1, 1} + as_vector(step_offset(out_) + step_offset(end))) * 0.5F;
      return grid_.origin + (as_vector(cell) + offset) * grid_.cell_size;
    };
    return {.a = corner(first, opposite(along_)),
            .b = corner(last, along_),
            .before = Vec2{} - onward(first, opposite(along_)),
            .after = onward(last, along_),
            .band = band};
  }

  const FloorHeights& heights_;
  const Grid& grid_;
  int out_;
  Cell outward_;
  int along_;
  std::vector<bool> is_done_;
};

}  // namespace

std::vector<Wall> walls_of_floors(const FloorHeights& heights) {
  std::vector<Wall> walls;
  for (int out = 0; out < kSteps && heights.has_heights(); out += 2) Edges(heights, out).add_walls(walls);
  return walls;
}

}  // namespace droveway
