#pragma once

#include <cstdint>
#include <vector>

#include "host/shape.h"

namespace droveway {

// Solid cells that never change. Cell (0, 0) has its corner at the map's bounds.min.
struct BlockedCells {
  int columns = 0;
  int rows = 0;
  std::vector<std::uint8_t> blocked;  // row by row; non-zero is solid
};

struct Map {
  Box bounds;  // its edges are walls
  float cell_size = 0.5F;
  BlockedCells cells;  // may be empty
};

}  // namespace droveway
