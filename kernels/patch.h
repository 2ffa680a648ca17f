#pragma once

#include "kernels/core/search.h"
#include "kernels/records.h"

namespace droveway {

// Ground to look for bodies in: a box, or only some parts of it.
struct Patch {
  // What a box has of one tile of the lowest floor.
  struct Part {
    int tile = 0;
    Box box;
  };

  [[nodiscard]] DW_SHARED static bool is_in(const Box& box, Vec2 at) {
    return at.x >= box.min.x && at.x <= box.max.x && at.y >= box.min.y && at.y <= box.max.y;
  }

  [[nodiscard]] DW_SHARED bool holds(const AgentState& body) const {
    if (body.status == Status::kAbsent || !is_in(box, body.position)) return false;
    if (part_count == 0) return true;
    const int tile = grid.tile_of(grid.cell_at(body.position));
    const Part& part = parts[first_where(0, part_count - 1, [&](int place) { return parts[place].tile >= tile; })];
    return part.tile == tile && is_in(part.box, body.position);
  }

  Box box;
  Grid grid;
  const Part* parts = nullptr;  // one to a tile, in ascending order
  int part_count = 0;
};

}  // namespace droveway
