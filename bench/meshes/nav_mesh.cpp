#include "bench/meshes/nav_mesh.h"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "bench/recast_support.h"

namespace droveway::bench {
namespace {

constexpr int kMostPolygons = 4096;  // of a path

void find_open_spans(const Mesh& mesh, const MeshOptions& options, const Bake& bake, rcCompactHeightfield& open) {
  const auto vertices = static_cast<int>(mesh.vertices.size() / 3);
  const auto triangles = static_cast<int>(mesh.indices.size() / 3);
  const std::vector<int> indices(mesh.indices.begin(), mesh.indices.end());
  const auto climb = static_cast<int>(options.step_height / bake.cell_height + 1e-3F);
  const auto height = static_cast<int>(std::ceil(options.head_room / bake.cell_height - 1e-3F));
  std::array<float, 3> low{};
  std::array<float, 3> high{};
  int columns = 0;
  int rows = 0;
  rcCalcBounds(mesh.vertices.data(), vertices, low.data(), high.data());
  rcCalcGridSize(low.data(), high.data(), bake.cell_size, &columns, &rows);

  rcContext context(false);
  rcHeightfield solid;
  std::vector<unsigned char> areas(triangles);
  rcMarkWalkableTriangles(&context, options.max_slope_degrees, mesh.vertices.data(), vertices, indices.data(),
                          triangles, areas.data());
  require(
      rcCreateHeightfield(&context, solid, columns, rows, low.data(), high.data(), bake.cell_size, bake.cell_height) &&
          rcRasterizeTriangles(&context, mesh.vertices.data(), vertices, indices.data(), areas.data(), triangles, solid,
                               climb),
      "rasterise");
  rcFilterLowHangingWalkableObstacles(&context, climb, solid);
  if (bake.drops_ledges) rcFilterLedgeSpans(&context, height, climb, solid);
  rcFilterWalkableLowHeightSpans(&context, height, solid);
  require(rcBuildCompactHeightfield(&context, height, climb, solid, open) &&
              rcErodeWalkableArea(&context, static_cast<int>(std::ceil(bake.radius / bake.cell_size - 1e-3F)), open),
          "erode");
}

}  // namespace

NavMesh::NavMesh(const Mesh& mesh, const MeshOptions& options, const Bake& bake) : reach_(options.head_room / 2) {
  rcContext context(false);
  rcCompactHeightfield open;
  rcContourSet contours;
  rcPolyMesh polygons;
  const std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail*)> detail(rcAllocPolyMeshDetail(),
                                                                              rcFreePolyMeshDetail);
  find_open_spans(mesh, options, bake, open);
  const auto least_cells = static_cast<int>(options.min_island_area / (bake.cell_size * bake.cell_size));
  require(rcBuildDistanceField(&context, open) && rcBuildRegions(&context, open, 0, least_cells, 400), "find regions");
  require(rcBuildContours(&context, open, 1.3F, static_cast<int>(12 / bake.cell_size), contours) &&
              rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons) &&
              rcBuildPolyMeshDetail(&context, polygons, open, 6 * bake.cell_size, bake.cell_height, *detail),
          "make polygons");

  dtNavMeshCreateParams params = params_of(polygons);
  params.detailMeshes = detail->meshes;
  params.detailVerts = detail->verts;
  params.detailVertsCount = detail->nverts;
  params.detailTris = detail->tris;
  params.detailTriCount = detail->ntris;
  params.walkableHeight = options.head_room;
  params.walkableClimb = options.step_height;
  params.walkableRadius = bake.radius;
  unsigned char* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh_.init(data, size, DT_TILE_FREE_DATA)) &&
              dtStatusSucceed(query_.init(&mesh_, 65535)),
          "make a mesh");
}

std::optional<NavMesh::End> NavMesh::end_at(Spot point) const {
  const std::array centre{point.x, point.z, -point.y};
  const std::array reach{0.01F, reach_, 0.01F};
  End end;
  query_.findNearestPoly(centre.data(), reach.data(), &filter_, &end.polygon, end.point.data());
  const bool is_over = std::hypot(end.point[0] - centre[0], end.point[2] - centre[2]) <= reach[0];
  if (end.polygon == 0 || !is_over || std::abs(end.point[1] - centre[1]) > reach_) return std::nullopt;
  return end;
}

std::optional<float> NavMesh::path_length(Spot from, Spot to) const {
  const std::optional<End> start = end_at(from);
  const std::optional<End> end = end_at(to);
  if (!start || !end) return std::nullopt;
  std::vector<dtPolyRef> polygons(kMostPolygons);
  int count = 0;
  query_.findPath(start->polygon, end->polygon, start->point.data(), end->point.data(), &filter_, polygons.data(),
                  &count, kMostPolygons);
  if (count == 0 || polygons[count - 1] != end->polygon) return std::nullopt;
  std::vector<float> corners(3 * kMostPolygons);
  int corner_count = 0;
  query_.findStraightPath(start->point.data(), end->point.data(), polygons.data(), count, corners.data(), nullptr,
                          nullptr, &corner_count, kMostPolygons);
  float length = 0;
  for (int i = 3; i < 3 * corner_count; i += 3) {
    length += std::hypot(corners[i] - corners[i - 3], corners[i + 2] - corners[i - 1]);
  }
  return length;
}

}  // namespace droveway::bench
