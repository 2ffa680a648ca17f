#include "host/levels/extent.h"

#include <fmt/core.h>

#include <cmath>

#include "host/input_error.h"
#include "host/limits.h"

namespace droveway {
namespace {

// Rounding must not leave a sliver of one more cell.
float far_edge(float start, int cells, float cell_size) {
  float edge = start + static_cast<float>(cells) * cell_size;
  if (!(start >= -limits::kCoordinate && edge <= limits::kCoordinate)) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("the level runs from {} to {} m, and the limit is {} m from the origin; is its scale "
                                 "right?",
                                 start, edge, limits::kCoordinate));
  }
  while ((edge - start) / cell_size - 5e-4F > static_cast<float>(cells)) edge = std::nextafter(edge, start);
  return edge;
}

}  // namespace

void check_extent(double columns, double rows, double floors, std::string_view remedy) {
  if (columns <= limits::kCellsPerSide && rows <= limits::kCellsPerSide && floors <= limits::kFloors &&
      columns * rows * floors <= limits::kCells) {
    return;
  }
  throw InputError(Refusal::kOverLimit,
                   fmt::format("{} by {} cells{} is too many: the limits are {} a side, {} floors and {} in all{}",
                               columns, rows, floors > 1 ? fmt::format(" on {} floors", floors) : "",
                               limits::kCellsPerSide, limits::kFloors, limits::kCells, remedy));
}

void check_triangle_count(std::size_t count) {
  if (count > limits::kMeshTriangles)
    throw InputError(Refusal::kOverLimit, fmt::format("there are over {} triangles", limits::kMeshTriangles));
}

Map open_map(Vec2 corner, int columns, int rows, float cell_size) {
  check_option("cell_size", cell_size, limits::kMinCellSize, limits::kCoordinate);
  return {.bounds = {corner, {far_edge(corner.x, columns, cell_size), far_edge(corner.y, rows, cell_size)}},
          .cell_size = cell_size};
}

void check_option(std::string_view name, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InputError(Refusal::kInvalidValue,
                   fmt::format("{} must be from {:g} to {:g}, and is {:g}", name, least, most, value));
}

}  // namespace droveway
