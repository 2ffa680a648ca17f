#pragma once

#include "kernels/core/search.h"
#include "kernels/records.h"

namespace droveway {

// Ground to look for bodies in: a box, or only some tiles' parts of it.
struct Patch {
  [[nodiscard]] DW_SHARED bool holds(const AgentState& body) const {
    const Vec2 at = body.position;
    if (body.status == Status::kAbsent || at.x < box.min.x || at.x > box.max.x || at.y < box.min.y || at.y > box.max.y)
      return false;
    if (tile_count == 0) return true;
    const int tile = grid.tile_of(grid.cell_at(at));
    return tiles[first_where(0, tile_count - 1, [&](int place) { return tiles[place] >= tile; })] == tile;
  }

  Box box;
  Grid grid;
  const int* tiles = nullptr;  // of the lowest floor, in ascending order
  int tile_count = 0;
};

}  // namespace droveway
