#pragma once

#include <cstdint>

#include "kernels/core/grid.h"
#include "kernels/core/range.h"

// What the host and the back ends share of flow fields, and of the ground that they are solved on.

namespace droveway {

inline constexpr std::uint32_t kUnreached = 0xf0000000;
inline constexpr std::uint32_t kCellCost = 256;  // of crossing one cell of plain ground
inline constexpr std::uint8_t kPlainWeight = 16;
inline constexpr std::uint8_t kGoalWeight = 0;  // the cell's cost is given, and its agents head straight for the goal

// As a heading_x, it says that the way on is a link. heading_y then tells apart the links out of the cell.
inline constexpr std::int8_t kByLink = -128;
// As an AgentState::connection: it is pressed to a wall, in a cell with no way on, and the next cell takes a link.
inline constexpr std::uint8_t kBesideConnection = 255;

struct alignas(8) FieldCell {
  std::uint32_t cost = kUnreached;
  std::int8_t heading_x = 0;  // a unit vector, times 127
  std::int8_t heading_y = 0;
  std::uint8_t steps = 0;  // a bit per open step
  std::uint8_t weight = kPlainWeight;
};

// In a field's directory, in place of a row: the field does not cover the tile, or will once it has been solved. Until
// then, agents there head straight for the goal.
inline constexpr std::int32_t kUncoveredTile = -1;
inline constexpr std::int32_t kAwaitedTile = -2;

struct FieldTile {
  FieldCell cells[kTileCells];
};

// One tile, as one size and faction of agent finds it.
struct alignas(4) GroundTile {
  std::uint8_t steps[kTileCells];
  std::uint8_t weights[kTileCells];
};

// A cell near the middle line of a narrow gap has a gap point on that line. A body that is too wide to pass by the
// cells' centres passes by these. Each is kept as an offset from the centre, and is 0 where there is none.
struct alignas(4) GapTile {
  static constexpr float kStepsPerCell = 128;
  std::int8_t offsets[kTileCells][2];
};

struct GapsView {
  const std::int32_t* directory;  // by map tile: a row, or -1. Null until there has been any
  const GapTile* tiles;

  // In cells.
  [[nodiscard]] DW_SHARED Vec2 offset(const Grid& grid, Cell cell) const {
    const std::int32_t row = directory != nullptr ? directory[grid.tile_of(cell)] : -1;
    if (row < 0) return {};
    const std::int8_t* steps = tiles[row].offsets[local_index(cell)];
    return Vec2{static_cast<float>(steps[0]), static_cast<float>(steps[1])} * (1 / GapTile::kStepsPerCell);
  }
  // The centre, if it has none.
  [[nodiscard]] DW_SHARED Vec2 point(const Grid& grid, Cell cell) const {
    return grid.centre(cell) + offset(grid, cell) * grid.cell_size;
  }
};

// What the ground multiplies a walker's speed by, cell by cell.
struct alignas(4) SpeedTile {
  static constexpr std::uint16_t kPlain = 4096;
  std::uint16_t speeds[kTileCells];
};

struct SpeedsView {
  // By map tile: no rows for plain ground, one for all factions, or one for each. Null until there has been any.
  const Range* directory;
  const SpeedTile* tiles;
};

// What a crowd adds to the cost of a tile's cells, as weights.
struct alignas(4) CongestionTile {
  std::uint8_t weights[kTileCells];
};

// What the crowd on a tile calls for at one moment: for each cell, a weight beyond kPlainWeight.
struct PricedTile {
  std::int32_t tile = 0;
  std::uint8_t prices[kTileCells];
};

// In one tick, which bounds what comes back from a GPU.
inline constexpr int kMostPricedTiles = 32;

struct CongestionView {
  const std::int32_t* directory;  // by map tile: a row, or -1. Null until there has been any
  const CongestionTile* tiles;

  // Null where all are kPlainWeight.
  [[nodiscard]] DW_SHARED const std::uint8_t* weights(int tile) const {
    return directory != nullptr && directory[tile] >= 0 ? tiles[directory[tile]].weights : nullptr;
  }
};

// The cost of ground with these two weights, one of an area and one of congestion.
DW_SHARED std::uint8_t combined_weight(unsigned a, unsigned b) {
  return static_cast<std::uint8_t>(lesser(a * b / kPlainWeight, 255U));
}

// A cell from which an agent can walk straight to a goal.
struct GoalCell {
  int tile = 0;
  int cell = 0;            // within the tile
  std::uint32_t cost = 0;  // of the straight walk that is left

  bool operator==(const GoalCell&) const = default;
};

// As BatchField::ground, it says that the field's rows have their steps, weights and goal costs already.
inline constexpr std::int32_t kFilledIn = -1;

// One tile of a field that is to be solved.
struct BatchTile {
  std::int32_t tile = 0;  // of the map
  std::int32_t row = 0;   // in the table of field tiles
};

struct BatchField {
  Range tiles;                      // of the batch, in ascending order of their place on the map
  Range goal_cells;                 // of their table, in the same order
  std::int32_t ground = kFilledIn;  // where its traveller's tiles start in the ground directory
  bool heeds_congestion = true;
};

// A one-way edge between two cells of a field. Each is its tile's place in the batch, times kTileCells, plus its place
// in the tile.
struct FieldLink {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t cost = 1;  // at least 1
  // For the cell at `from`, if this is its way on. A step to another floor has an ordinary heading.
  std::int8_t heading_x = kByLink;
  std::int8_t heading_y = 0;
};

}  // namespace droveway
