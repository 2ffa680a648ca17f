#pragma once

#include <span>

#include "host/routes/goal_cells.h"

namespace droveway {

// Keeps its memory.
void clear(FieldBatch& batch);

// Adds a field on these sorted tiles, and fills in a row of `cells` for each, ready to be solved.
void add_to_batch(const PassableCells& passable, const GoalCells& goal, std::span<const int> tiles,
                  std::span<const std::int32_t> rows, Table<FieldTile>& cells, FieldBatch& batch);

// The same for rows that are already filled in.
void add_filled_to_batch(const Grid& grid, std::span<const Connection> connections, std::span<const int> tiles,
                         std::span<const std::int32_t> rows, const Table<FieldTile>& cells, FieldBatch& batch);

}  // namespace droveway
