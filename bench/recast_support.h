#pragma once

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace droveway::bench {

inline void require(bool done, const char* what) {
  if (!done) throw std::runtime_error(std::string("Recast could not ") + what);
}

// Marks every polygon as open. The result points into `polygons`.
inline dtNavMeshCreateParams params_of(rcPolyMesh& polygons) {
  std::fill_n(polygons.flags, polygons.npolys, 1);
  dtNavMeshCreateParams params{};
  params.verts = polygons.verts;
  params.vertCount = polygons.nverts;
  params.polys = polygons.polys;
  params.polyFlags = polygons.flags;
  params.polyAreas = polygons.areas;
  params.polyCount = polygons.npolys;
  params.nvp = polygons.nvp;
  rcVcopy(params.bmin, polygons.bmin);
  rcVcopy(params.bmax, polygons.bmax);
  params.cs = polygons.cs;
  params.ch = polygons.ch;
  params.buildBvTree = true;
  return params;
}

}  // namespace droveway::bench
