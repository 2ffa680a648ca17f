#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <array>
#include <vector>

#include "host/model/map.h"

namespace droveway::bench {

// Detour's paths, on a Recast mesh of a grid map at a metre to the cell. The mesh is not eroded, so it keeps every
// gap, and its outline may stray 1.3 voxels of half a cell from the walls.
class DetourPaths {
 public:
  struct End {
    std::array<float, 3> point;
    dtPolyRef polygon;
  };

  // Throws std::runtime_error if Recast fails.
  explicit DetourPaths(const BlockedCells& cells);

  [[nodiscard]] End end_at(Vec2 point) const;
  // findPath, then findStraightPath. Returns false if the path falls short.
  bool find(const End& from, const End& to);

 private:
  void add_tile(const BlockedCells& cells, int tile_x, int tile_y);

  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::vector<dtPolyRef> polygons_;
  std::vector<float> corners_;
};

}  // namespace droveway::bench
