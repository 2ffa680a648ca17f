#pragma once

#include "kernels/backend.h"
#include "kernels/core/search.h"

// Makes a batch's tiles ready to be solved, from the ground that the back end holds.

namespace droveway {

// One tile of a field that is being solved.
struct PendingTile {
  std::int32_t row = 0;           // in the table of field tiles
  std::int32_t beside[kSteps]{};  // the same field's tiles around it, as places in the batch, or -1
  bool has_goal = false;
};

struct FillView {
  Grid grid;
  const BatchTile* tiles;
  const std::uint32_t* ground_directory;
  const GroundTile* ground;
  CongestionView congestion;
  const GoalCell* goal_cells;
  FieldTile* field_tiles;
};

// `tiles` are the batch's, in the back end.
inline FillView fill_view(const Grid& grid, const BatchTile* tiles, Tables& tables) {
  return {grid,
          tiles,
          tables.ground_directory.in_backend(),
          tables.ground_tiles.in_backend(),
          {tables.congestion_directory.in_backend(), tables.congestion_tiles.in_backend()},
          tables.goal_cells.in_backend(),
          tables.field_tiles.in_backend()};
}

// The place in the batch of the field's tile one step from the one at `place`, or -1.
DW_SHARED int place_beside(const FillView& view, Range field, int place, int step) {
  const int tile = view.grid.tile_beside(view.tiles[place].tile, step);
  const auto end = static_cast<int>(field.first + field.count);
  const int found =
      first_where(static_cast<int>(field.first), end, [&](int other) { return view.tiles[other].tile >= tile; });
  return found < end && view.tiles[found].tile == tile ? found : -1;
}

DW_SHARED Range goal_cells_in(const FillView& view, Range goal_cells, int tile) {
  const auto end = static_cast<int>(goal_cells.first + goal_cells.count);
  const int first =
      first_where(static_cast<int>(goal_cells.first), end, [&](int row) { return view.goal_cells[row].tile >= tile; });
  const int last = first_where(first, end, [&](int row) { return view.goal_cells[row].tile > tile; });
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last - first)};
}

DW_SHARED const GroundTile& ground_of(const FillView& view, const BatchField& field, int tile) {
  return view.ground[view.ground_directory[field.ground + tile]];
}

DW_SHARED const std::uint8_t* prices_of(const FillView& view, const BatchField& field, int tile) {
  return field.heeds_congestion ? view.congestion.weights(tile) : nullptr;
}

// `prices` are the tile's congestion weights, or null.
DW_SHARED FieldCell unsolved_cell(const GroundTile& ground, const std::uint8_t* prices, int index) {
  return {.steps = ground.steps[index],
          .weight = combined_weight(ground.weights[index], prices != nullptr ? prices[index] : kPlainWeight)};
}

DW_SHARED void mark_goal(FieldTile& tile, const GoalCell& goal) {
  tile.cells[goal.cell].cost = goal.cost;
  tile.cells[goal.cell].weight = kGoalWeight;
}

}  // namespace droveway
