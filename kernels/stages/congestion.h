#pragma once

#include "kernels/core/atomic.h"
#include "kernels/stages/floor_heights.h"
#include "kernels/stages/strips.h"

// Prices the ground under crowds that are held up. First the slowed agents mark their tiles. Then each chosen tile sums
// the slowed agents round it, in integers so that their order cannot matter.

namespace droveway {

// What the slowed agents round each cell of a tile add up to, in parts of the scales below.
struct CrowdSums {
  std::uint32_t cover[kTileCells];  // the part of the ground under them
  std::uint32_t votes[kTileCells];  // their number, by nearness
  std::uint32_t pace[kTileCells];   // the same, times their pace
};

// Small enough that a world's every agent on one spot does not overflow a sum.
inline constexpr float kCoverScale = 4096;
inline constexpr float kVoteScale = 500;

// Of a value that is not negative.
DW_SHARED std::uint32_t rounded(float value) {
  return static_cast<std::uint32_t>(static_cast<int>(value + 0.5F));  // NOLINT(bugprone-incorrect-roundings)
}

// An agent covers a disc wider than itself, and its pace counts twice as far off, so that a queue costs evenly.
DW_SHARED float cover_reach(const Grid& grid, float radius) {
  constexpr float kSpreadRadii = 4.5F;
  return greater(kSpreadRadii * radius, 1.5F * grid.cell_size);
}

// Pricing a slow stream would send its agents into the oncoming one.
DW_SHARED bool is_slowed(const TickView& view, int slot) {
  return (view.flags[slot] & (kIsSlowed | kMeetsTraffic)) == kIsSlowed;
}

// Sets `marked` for the tiles that a slowed agent covers.
DW_SHARED void mark_slowed(const TickView& view, int slot, std::uint8_t* marked) {
  const Grid& grid = view.settings.grid;
  const float reach = cover_reach(grid, view.bodies[slot].radius);
  const Vec2 position = view.trials[slot].position;
  const Cell low = grid.cell_at(position - Vec2{reach, reach});
  const Cell high = grid.cell_at(position + Vec2{reach, reach});
  const int own = grid.is_stacked() ? view.states[view.handles[slot]].floor : 0;
  for (int y = low.y & -kTileSide; y <= high.y; y += kTileSide) {
    for (int x = low.x & -kTileSide; x <= high.x; x += kTileSide) raise_flag(marked + grid.tile_of(Cell{x, y, own}));
  }
  // Beside a seam, the ground that it covers goes on as another floor.
  for (int step = 0; grid.is_stacked() && step < kSteps; ++step) {
    const Cell cell = grid.cell_at(position + unit(as_vector(step_offset(step))) * reach);
    const int floor = floor_heights_of(view).nearest(cell, view.heights[slot], kHeadRoomPart * grid.head_room).floor;
    if (floor >= 0) raise_flag(marked + grid.tile_of(on_floor(cell, floor)));
  }
}

// `add(sum, value)` adds to one of the sums.
template <class Add>
DW_SHARED void add_slowed(const TickView& view, int slot, Cell first, CrowdSums& sums, const Add& add) {
  const Grid& grid = view.settings.grid;
  const float radius = view.bodies[slot].radius;
  const Vec2 position = view.trials[slot].position;
  const float pace = clamped(view.states[view.handles[slot]].pace, 0.0F, 1.0F);
  const float near = cover_reach(grid, radius);
  const float per_span = 1 / (near * near);
  const float peak = 2 * radius * radius * per_span * kCoverScale;
  const Cell low = grid.cell_at(position - Vec2{2 * near, 2 * near});
  const Cell high = grid.cell_at(position + Vec2{2 * near, 2 * near});
  for (int y = greater(low.y, first.y); y <= lesser(high.y, first.y + kTileSide - 1); ++y) {
    for (int x = greater(low.x, first.x); x <= lesser(high.x, first.x + kTileSide - 1); ++x) {
      const Cell cell{x, y, first.floor};
      const float span = length_squared(grid.centre(cell) - position) * per_span;
      if (span >= 4) continue;
      if (grid.is_stacked() &&
          floor_heights_of(view).nearest(cell, view.heights[slot], kHeadRoomPart * grid.head_room).floor != cell.floor)
        continue;
      const float vote = (1 - span / 4) * kVoteScale;
      if (span < 1) add(sums.cover[local_index(cell)], rounded(peak * (1 - span)));
      add(sums.votes[local_index(cell)], rounded(vote));
      add(sums.pace[local_index(cell)], rounded(vote * pace));
    }
  }
}

// Adds every `stride`-th of the agents round a tile, from `offset` on.
template <class Add>
DW_SHARED void sum_slowed(const TickView& view, int tile, int offset, int stride, CrowdSums& sums, const Add& add) {
  const Grid& grid = view.settings.grid;
  const Cell first = grid.first_cell(tile);
  for (int giants = 0; giants < (has_giants(view.strips) ? 2 : 1); ++giants) {
    const float reach =
        2 * cover_reach(grid, lesser(view.settings.largest_radius, giants != 0 ? kHuge : view.strips.giant_above));
    const Vec2 low = grid.centre(first) - Vec2{reach, reach};
    const Vec2 high = grid.centre(first + Cell{kTileSide, kTileSide}) + Vec2{reach, reach};
    for (int strip = strip_at(view.strips, low.y, giants != 0); strip <= strip_at(view.strips, high.y, giants != 0);
         ++strip) {
      const Range run = slots_between(view, strip, low.x, high.x);
      for (auto slot = static_cast<int>(run.first) + offset; slot < static_cast<int>(run.first + run.count);
           slot += stride) {
        if (is_slowed(view, slot)) add_slowed(view, slot, first, sums, add);
      }
    }
  }
}

// See PricedTile.
DW_SHARED std::uint8_t price_of(const CrowdSums& sums, int cell) {
  // Slowed agents start to count as a queue at the first cover, and count in full from the second.
  constexpr float kLeastCover = 0.12F;
  constexpr float kFullCover = 0.32F;
  constexpr float kPricePerSlowness = 2.5F;
  constexpr float kHighestPrice = 9;
  const float density = (static_cast<float>(sums.cover[cell]) / kCoverScale - kLeastCover) / (kFullCover - kLeastCover);
  const float slowness =
      kFreePace * static_cast<float>(sums.votes[cell]) / greater(static_cast<float>(sums.pace[cell]), 1.0F) - 1;
  const float price = clamped(density, 0.0F, 1.0F) * clamped(kPricePerSlowness * slowness, 0.0F, kHighestPrice);
  return static_cast<std::uint8_t>(price > 0 ? greater(rounded(price * kPlainWeight), 1U) : 0);
}

}  // namespace droveway
