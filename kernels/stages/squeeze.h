#pragma once

#include "kernels/stages/field_sample.h"

// Leads an agent through a gap that its field passes only by way of gap points. See GapTile.
namespace droveway {

struct WayThrough {
  Vec2 point;
  float cost = kHuge;  // from there on, in metres of plain ground
};

// One agent beside a wall, and the field that it follows.
struct Squeezer {
  const WallsView& ground;
  const FieldView& field;
  GapsView gaps;
  Vec2 position;
  float radius;

  [[nodiscard]] DW_SHARED bool is_clear(Vec2 from, Vec2 to) const {
    return can_walk(ground, walls_near(ground, from, radius + kFieldSightCells * ground.grid.cell_size), from, to,
                    radius);
  }

  // True if the step on from a solved cell is too tight from centre to centre.
  [[nodiscard]] DW_SHARED bool is_squeeze(Cell cell) const {
    const Cell next = cheapest_neighbour(field, cell);
    return !(gaps.offset(ground.grid, cell) == Vec2{} && gaps.offset(ground.grid, next) == Vec2{}) &&
           !is_clear(ground.grid.centre(cell), ground.grid.centre(next));
  }

  // Of the square of cells whose middle is nearest to the agent.
  [[nodiscard]] DW_SHARED Cell cell_of(int index, int side) const {
    const Vec2 at = ground.grid.in_cells(position) + Vec2{0.5F, 0.5F};
    const Cell first{index_in(at.x, ground.grid.columns + 1) - side / 2,
                     index_in(at.y, ground.grid.rows + 1) - side / 2};
    return field.level_with(first + Cell{index % side, index / side}, ground.planned_for.height);
  }

  [[nodiscard]] DW_SHARED bool is_at_squeeze() const {
    if (gaps.directory == nullptr) return false;
    bool found = false;
    DW_KEEP_LOOP
    for (int index = 0; index < 4 && !found; ++index) {
      const Cell cell = cell_of(index, 2);
      found = field.at(cell).cost < kUnreached && is_squeeze(cell);
    }
    return found;
  }

  // Makes for the cheapest cell nearby that it can walk straight to, and there for the point that the next step starts
  // from. Each point stays in view until it is reached, and the next is in view from it, so the agent cannot stall.
  [[nodiscard]] DW_SHARED WayThrough find_way() const {
    const Grid& grid = ground.grid;
    std::uint32_t least = kUnreached;
    int best = 0;
    DW_KEEP_LOOP
    for (int index = 0; index < 16; ++index) {
      const Cell cell = cell_of(index, 4);
      const std::uint32_t cost = field.at(cell).cost;
      if (cost >= least || !(is_clear(position, grid.centre(cell)) || sees_gap_point(cell))) continue;
      least = cost;
      best = index;
    }
    if (least == kUnreached) return {};
    const Cell cell = cell_of(best, 4);
    const bool by_gap = !is_clear(position, grid.centre(cell)) || (sees_gap_point(cell) && is_squeeze(cell));
    return {by_gap ? line_up(cell) : grid.centre(cell), static_cast<float>(least) * (grid.cell_size / kCellCost)};
  }

  [[nodiscard]] DW_SHARED bool sees_gap_point(Cell cell) const {
    return !(gaps.offset(ground.grid, cell) == Vec2{}) && is_clear(position, gaps.point(ground.grid, cell));
  }

  // Where to join the step from a cell's gap point. Going back to its start could take the agent out into the open,
  // where its field would send it here again.
  [[nodiscard]] DW_SHARED Vec2 line_up(Cell cell) const {
    const Vec2 start = gaps.point(ground.grid, cell);
    const Vec2 end = gaps.point(ground.grid, cheapest_neighbour(field, cell));
    const Vec2 nearest = nearest_on_segment(position, start, end);
    return is_clear(position, nearest) && is_clear(nearest, end) ? nearest : start;
  }
};

}  // namespace droveway
