#pragma once

#include "kernels/core/atomic.h"
#include "kernels/core/search.h"
#include "kernels/stages/field_sample.h"
#include "kernels/stages/hunter.h"

// Reads the nearest hostile by walking off a hunt's field. Whom a cell leads to is found by going downhill, and is
// noted along the way, so that no cell is walked twice.
namespace droveway {

struct Trail {
  const TickView& view;
  Hunt hunt;

  [[nodiscard]] DW_SHARED FieldView field() const {
    return {view.settings.grid, view.field_directory + hunt.field, view.field_tiles};
  }

  // The cell must be solved.
  [[nodiscard]] DW_SHARED std::uint32_t* quarry_at(Cell cell) const {
    return view.quarry_tiles[view.field_directory[hunt.field + view.settings.grid.tile_of(cell)]].agents +
           local_index(cell);
  }

  // The cell itself, if none is cheaper.
  [[nodiscard]] DW_SHARED Cell downhill(Cell cell) const {
    Cell next = field().at(cell).heading_x == kByLink ? cell : cheapest_neighbour(field(), cell);
    if (!(next == cell)) return next;
    const Shortcut* shortcuts = view.shortcuts + hunt.shortcuts.first;
    const auto count = static_cast<int>(hunt.shortcuts.count);
    const int from = view.settings.grid.index_of(cell);
    for (int row = first_where(0, count, [&](int other) { return shortcuts[other].from >= from; });
         row < count && shortcuts[row].from == from; ++row) {
      if (field().at(shortcuts[row].to).cost < field().at(next).cost) next = shortcuts[row].to;
    }
    return next;
  }

  [[nodiscard]] DW_SHARED Handle follow(Cell start) const {
    Cell end = start;
    Handle quarry = recall(quarry_at(end));
    while (quarry == kNobody) {
      const Cell next = downhill(end);
      if (next == end) return kNobody;
      end = next;
      quarry = recall(quarry_at(end));
    }
    for (Cell cell = start; !(cell == end); cell = downhill(cell)) remember(quarry_at(cell), quarry);
    return quarry;
  }
};

// The solved cell that it stands in, or else the cheapest in view beside it; x is -1 if there is none. One that holds
// is a wall to the field, and has to look past its own edge.
DW_SHARED Cell cell_on_trail(const Hunter& self, const FieldView& field) {
  const Grid& grid = field.grid;
  const Cell own = on_floor(grid.cell_at(self.position), self.footing.floor);
  const int farthest = static_cast<int>(2 * self.radius / grid.cell_size) + 2;
  Cell best{-1, -1};
  std::uint32_t lowest = kUnreached;
  for (int ring = 0; ring <= farthest && best.x < 0; ++ring) {
    DW_KEEP_LOOP
    for (int step = 0; step < (ring == 0 ? 1 : kSteps); ++step) {
      const Cell cell = own + Cell{step_offset(step).x * ring, step_offset(step).y * ring};
      const std::uint32_t cost = field.at(cell).cost;
      if (cost >= lowest ||
          !is_line_clear(self.view.ground, self.position, grid.centre(cell), kWallSlop, {0, self.footing.height}))
        continue;
      lowest = cost;
      best = cell;
    }
  }
  return best;
}

// The gap is by walking, and is kHuge if that is over `reach`. The field is a little old, so the agent may have gone.
DW_SHARED Sighting hostile_on_trail(const Hunter& self, float reach) {
  const TickView& view = self.view;
  const Trail trail{view, view.hunts[view.conducts[self.handle].hunt]};
  const Cell cell = cell_on_trail(self, trail.field());
  if (cell.x < 0) return {};
  const float walk =
      static_cast<float>(trail.field().at(cell).cost) * (view.settings.grid.cell_size / kCellCost) - self.radius;
  if (walk - view.settings.largest_radius > reach) return {};
  const Handle quarry = trail.follow(cell);
  if (quarry == kNobody) return {};
  const float gap = walk - (view.states[quarry].status != Status::kAbsent ? view.traits[quarry].radius : self.radius);
  return gap <= reach ? Sighting{quarry, gap} : Sighting{};
}

}  // namespace droveway
