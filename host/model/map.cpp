#include "host/model/map.h"

#include <algorithm>
#include <cmath>

namespace droveway {

Grid grid_of(const Map& map) {
  const auto cells_across = [&](float size) {
    return std::max(1, static_cast<int>(std::ceil(size / map.cell_size - 1e-3F)));
  };
  const int columns = cells_across(map.bounds.max.x - map.bounds.min.x);
  const int rows = cells_across(map.bounds.max.y - map.bounds.min.y);
  return {map.bounds.min,
          map.cell_size,
          columns,
          rows,
          (columns + kTileSide - 1) / kTileSide,
          (rows + kTileSide - 1) / kTileSide,
          std::max(map.floors.count, 1),
          map.floors.step_height,
          map.floors.head_room};
}

}  // namespace droveway
