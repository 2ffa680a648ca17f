#pragma once

#include <cstdint>
#include <vector>

#include "host/shape.h"
#include "kernels/core/grid.h"
#include "kernels/core/vec3.h"

// What a world starts with, and never changes. In each grid, cell (0, 0) has its corner at the map's bounds.min.
namespace droveway {

struct BlockedCells {
  int columns = 0;
  int rows = 0;
  std::vector<std::uint8_t> blocked;  // row by row; non-zero is solid
};

// Cells that it does not cover cost 1. An area's cost replaces that of the cells under it.
struct CellCosts {
  int columns = 0;
  int rows = 0;
  std::vector<std::uint8_t> sixteenths;  // row by row; of plain ground's cost, from 4 to 240
};

// Ground with heights. A floor has at most one surface in each cell, and the surfaces over one another are at least
// head_room apart. Agents walk between any two in cells side by side that differ by no more than step_height, whichever
// floors they are on. Every other edge is a wall.
struct Floors {
  static constexpr std::uint16_t kNoSurface = 0;

  int columns = 0;
  int rows = 0;
  int count = 0;
  float step_height = 0;  // under half of head_room
  float head_room = 0;
  float base = 0;  // a surface is at base + level * unit
  float unit = 0;
  std::vector<std::uint16_t> levels;  // floor by floor, then row by row
};

// Solid cubes of a cell's side, from the bottom of the air up.
struct Voxels {
  int columns = 0;
  int rows = 0;
  int layers = 0;
  std::vector<std::uint8_t> solid;  // layer by layer, then row by row
};

// What only flyers heed.
struct Air {
  std::optional<float> bottom;       // the lowest ground if left out
  std::optional<float> top;          // 100 over the highest
  std::optional<float> wall_height;  // of blocked cells and the map's obstacles; up to the top if left out
  Voxels voxels;
  std::vector<Vec3> triangles;  // three corners each. Without any, the floors are solid
};

// All but the bounds may be empty. Blocked cells, obstacles and costs hold for every floor.
struct Map {
  Box bounds;  // its edges are walls
  float cell_size = 0.5F;
  BlockedCells cells;
  std::vector<Shape> obstacles;  // boxes, circles and polygons
  CellCosts costs;
  Floors floors;
  Air air;
};

Grid grid_of(const Map& map);

}  // namespace droveway
