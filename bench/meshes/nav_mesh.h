#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <optional>

#include "host/levels/mesh.h"

namespace droveway::bench {

struct Bake {
  float radius = 0;
  float cell_size = 0;
  float cell_height = 0;
  bool drops_ledges = true;
};

// Detour's mesh of a level with y up, built in one piece by the usual Recast steps. Points are in our axes.
class NavMesh {
 public:
  NavMesh(const Mesh& mesh, const MeshOptions& options, const Bake& bake);

  [[nodiscard]] bool covers(Spot point) const { return end_at(point).has_value(); }
  // Of its straightened path, seen from above. Nothing if the path falls short.
  [[nodiscard]] std::optional<float> path_length(Spot from, Spot to) const;

 private:
  struct End {
    dtPolyRef polygon = 0;
    std::array<float, 3> point{};
  };

  [[nodiscard]] std::optional<End> end_at(Spot point) const;

  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  float reach_;  // up and down
};

}  // namespace droveway::bench
