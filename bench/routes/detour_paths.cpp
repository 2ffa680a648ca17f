#include "bench/routes/detour_paths.h"

#include <Recast.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "bench/recast_support.h"

namespace droveway::bench {
namespace {

constexpr int kVoxelsPerCell = 2;
constexpr float kVoxel = 1.0F / kVoxelsPerCell;
constexpr int kTileCellsAcross = 128;
constexpr int kBorder = 4;
constexpr int kMostPolygons = 16384;  // of a path

}  // namespace

DetourPaths::DetourPaths(const BlockedCells& cells) : polygons_(kMostPolygons), corners_(3 * kMostPolygons) {
  const int columns = (cells.columns + kTileCellsAcross - 1) / kTileCellsAcross;
  const int rows = (cells.rows + kTileCellsAcross - 1) / kTileCellsAcross;
  const auto tiles = static_cast<int>(std::bit_ceil(static_cast<unsigned>(columns * rows)));
  const dtNavMeshParams params{
      {0, 0, 0}, kTileCellsAcross, kTileCellsAcross, tiles, std::min((1 << 22) / tiles, 1 << 16)};
  require(dtStatusSucceed(mesh_.init(&params)), "make a mesh");
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) add_tile(cells, x, y);
  }
  require(dtStatusSucceed(query_.init(&mesh_, 65535)), "make a query");
}

void DetourPaths::add_tile(const BlockedCells& cells, int tile_x, int tile_y) {
  constexpr int kInner = kTileCellsAcross * kVoxelsPerCell;
  constexpr int kSide = kInner + 2 * kBorder;
  const int first_x = tile_x * kInner - kBorder;
  const int first_y = tile_y * kInner - kBorder;
  const float low[3]{static_cast<float>(first_x) * kVoxel, 0, static_cast<float>(first_y) * kVoxel};
  const float high[3]{low[0] + kSide * kVoxel, 4, low[2] + kSide * kVoxel};
  rcContext context(false);
  const std::unique_ptr<rcHeightfield, void (*)(rcHeightfield*)> solid(rcAllocHeightfield(), rcFreeHeightField);
  require(rcCreateHeightfield(&context, *solid, kSide, kSide, low, high, kVoxel, kVoxel), "make a heightfield");
  bool any = false;
  for (int y = std::max(first_y, 0); y < std::min(first_y + kSide, cells.rows * kVoxelsPerCell); ++y) {
    for (int x = std::max(first_x, 0); x < std::min(first_x + kSide, cells.columns * kVoxelsPerCell); ++x) {
      if (cells.blocked[y / kVoxelsPerCell * cells.columns + x / kVoxelsPerCell] != 0) continue;
      any = rcAddSpan(&context, *solid, x - first_x, y - first_y, 0, 1, RC_WALKABLE_AREA, 1);
    }
  }
  if (!any) return;

  const std::unique_ptr<rcCompactHeightfield, void (*)(rcCompactHeightfield*)> open(rcAllocCompactHeightfield(),
                                                                                    rcFreeCompactHeightfield);
  const std::unique_ptr<rcContourSet, void (*)(rcContourSet*)> contours(rcAllocContourSet(), rcFreeContourSet);
  const std::unique_ptr<rcPolyMesh, void (*)(rcPolyMesh*)> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  require(rcBuildCompactHeightfield(&context, 3, 1, *solid, *open) && rcBuildDistanceField(&context, *open) &&
              rcBuildRegions(&context, *open, kBorder, 0, 400),
          "find regions");
  require(rcBuildContours(&context, *open, 1.3F, 0, *contours) &&
              rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons),
          "make polygons");
  if (polygons->npolys == 0) return;

  dtNavMeshCreateParams params = params_of(*polygons);
  params.tileX = tile_x;
  params.tileY = tile_y;
  params.walkableHeight = params.walkableClimb = 1;
  unsigned char* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&params, &data, &size) &&
              dtStatusSucceed(mesh_.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)),
          "add a tile");
}

DetourPaths::End DetourPaths::end_at(Vec2 point) const {
  const float centre[3]{point.x, kVoxel, point.y};
  const float reach[3]{1, 2, 1};
  End end{};
  query_.findNearestPoly(centre, reach, &filter_, &end.polygon, end.point.data());
  return end;
}

bool DetourPaths::find(const End& from, const End& to) {
  int count = 0;
  query_.findPath(from.polygon, to.polygon, from.point.data(), to.point.data(), &filter_, polygons_.data(), &count,
                  kMostPolygons);
  if (count == 0) return false;
  int corner_count = 0;
  query_.findStraightPath(from.point.data(), to.point.data(), polygons_.data(), count, corners_.data(), nullptr,
                          nullptr, &corner_count, kMostPolygons);
  return polygons_[count - 1] == to.polygon;
}

}  // namespace droveway::bench
