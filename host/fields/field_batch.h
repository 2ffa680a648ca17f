#pragma once

#include <span>

#include "host/routes/goal_cells.h"

namespace droveway {

// Keeps its memory.
void clear(FieldBatch& batch, const Grid& grid);

// Those that start in these tiles, which are sorted.
void find_connections(const PassableCells& passable, std::span<const int> tiles, std::vector<Connection>& connections);

// Makes a field of the tiles that have been added since the last, which must be in ascending order.
void finish_batch_field(Range goal_cells, std::int32_t ground, std::span<const Connection> connections,
                        FieldBatch& batch);

}  // namespace droveway
