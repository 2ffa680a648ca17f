#include "host/routes/path_finder.h"

#include "host/checks.h"
#include "host/ground/places.h"
#include "host/routes/route_finder.h"

namespace droveway {

struct PathFinder::Parts {
  Parts(const Map& map, float radius, int threads)
      : workers(threads),
        ground(map, tables),
        passage(served(radius), {size_of(radius, map.cell_size)}, workers),
        graph(passage, nullptr, {}, workers) {}

  const Ground& served(float radius) {
    TileSet rebuilt(ground.grid());
    ground.serve(radius, 0);
    ground.update(workers, rebuilt);
    return ground;
  }

  Workers workers;
  Tables tables;
  Ground ground;
  Passage passage;
  PortalGraph graph;
  RouteFinder finder;
  GoalCells goal;
  Route route;
  std::vector<Vec2> points;
};

PathFinder::PathFinder(const Map& map, float radius, int threads) {
  check_map("map", map);
  check_radius("radius", radius, map.cell_size);
  parts_ = std::make_unique<Parts>(map, radius, threads);
}

PathFinder::~PathFinder() = default;

std::span<const Vec2> PathFinder::find(Vec2 from, Vec2 to) {
  check_point("from", from);
  check_point("to", to);
  Parts& parts = *parts_;
  const float radius = parts.passage.sweep_radius();
  if (!parts.ground.fits(from, radius) || !parts.ground.fits(to, radius)) return {};
  const std::optional<Cell> anchor = anchor_of(parts.passage, from);
  parts.goal.assign(parts.passage, to);
  if (!anchor || !parts.goal.can_be_reached(parts.passage, *anchor)) return {};
  parts.finder.find(parts.graph, parts.goal, from, *anchor, parts.route);
  parts.points.clear();
  for (const Corner& corner : parts.route.corners) parts.points.push_back(corner.point);
  return parts.points;
}

}  // namespace droveway
