#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/ground/floor_heights.h"
#include "kernels/stages/tick_view.h"

namespace droveway {

// A radius or a clearance, in 256ths of a cell. An agent fits where the clearance is at least its size.
using Size = std::uint16_t;
inline constexpr float kSizesPerCell = 256;

// Rounded up, as clearances are rounded down.
Size size_of(float radius, float cell_size);
Size clearance_of(float distance, float cell_size);
float radius_of(Size size, float cell_size);
// For sweeps against the exact walls: a hair under the size, so that an agent resting on a wall passes.
float sweep_radius_of(Size size, float cell_size);

// A straight step that has more room from gap point to gap point than from centre to centre. See GapTile.
struct Squeeze {
  std::uint16_t cell = 0;
  std::uint8_t step = 0;
  Size clearance = 0;
  bool operator==(const Squeeze&) const = default;
};

// The distance from walls at each cell's centre, and along four of its steps. The other four are its neighbours'.
struct TileClearance {
  std::array<Size, kTileCells> centre;
  std::array<std::array<Size, kTileCells>, kSteps / 2> steps;  // kEast to kNorthWest
  std::vector<Squeeze> squeezes;                               // out of its cells, so each is listed from both ends
  std::unique_ptr<GapTile> gaps;                               // null if it has no gap point
};

// Measures the cells of a tile that meet `within`. Barred areas do not count. A step to another floor has none.
// Clearances above `cap` are stored as `cap`. Walls must be indexed two cells beyond it.
void measure_clearance(const WallsView& ground, const FloorHeights& heights, int tile, const Box& within,
                       const std::bitset<kTileCells>& solid, Size cap, TileClearance& clearance);

}  // namespace droveway
