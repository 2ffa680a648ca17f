#pragma once

#include <vector>

#include "host/ground/floor_heights.h"
#include "kernels/records.h"

// Turns maps and shapes into walls.
namespace droveway {

// False for cells that `cells` does not cover.
bool is_blocked(const BlockedCells& cells, Cell cell);

std::vector<Wall> walls_of_obstacle(const Zone& zone);

// The bounds, facing in, and the outline of the blocked cells in the longest straight runs.
std::vector<Wall> walls_of_map(const Map& map);

std::vector<Wall> walls_of_floors(const FloorHeights& heights);

}  // namespace droveway
