#include "host/routes/path_finder.h"

#include "host/ground/places.h"
#include "host/model/checks.h"
#include "host/routes/route_finder.h"

namespace droveway {

struct PathFinder::WorldParts {
  WorldParts(const Map& map, float radius, int threads)
      : workers(threads),
        ground(map, tables),
        passable(served(radius), {size_of(radius, map.cell_size)}, false, {}, workers),
        graph(passable, nullptr, {}, workers) {}

  const Ground& served(float radius) {
    TileSet rebuilt(ground.grid());
    ground.serve(radius, 0);
    ground.update(workers, rebuilt);
    return ground;
  }

  Workers workers;
  Tables tables;
  Ground ground;
  PassableCells passable;
  PortalGraph graph;
  RouteFinder finder;
  GoalCells goal;
  Route route;
  std::vector<Spot> points;
};

PathFinder::PathFinder(const Map& map, float radius, int threads) {
  check_map("map", map);
  check_radius("radius", radius, map.cell_size);
  parts_ = std::make_unique<WorldParts>(map, radius, threads);
}

PathFinder::~PathFinder() = default;

std::span<const Spot> PathFinder::find(Vec2 from, Vec2 to, std::optional<float> from_z, std::optional<float> to_z) {
  check_point("from", from, from_z);
  check_point("to", to, to_z);
  WorldParts& parts = *parts_;
  const FloorHeights& heights = parts.ground.heights();
  const Spot start = heights.land(from, from_z);
  const Spot end = heights.land(to, to_z);
  const float radius = parts.passable.sweep_radius();
  if (!parts.ground.fits(start, radius) || !parts.ground.fits(end, radius)) return {};
  const std::optional<Cell> anchor = anchor_of(parts.passable, start);
  parts.goal.assign(parts.passable, end);
  if (!anchor || !parts.goal.can_be_reached(parts.passable, *anchor)) return {};
  parts.finder.find(parts.graph, parts.goal, start, *anchor, parts.route);
  parts.points.clear();
  for (const Corner& corner : parts.route.corners) parts.points.push_back(heights.shown(corner.point));
  return parts.points;
}

}  // namespace droveway
