#include "host/routes/path_finder.h"

#include "host/checks.h"
#include "host/ground/places.h"
#include "host/routes/router.h"

namespace droveway {

struct PathFinder::Parts {
  Parts(const Map& map, float radius) : ground(map, tables) {
    Workers workers(0);
    TileSet rebuilt(ground.grid());
    ground.serve(radius, 0);
    ground.update(workers, rebuilt);
    router = std::make_unique<Router>(ground, size_of(radius, map.cell_size), workers);
  }

  Tables tables;
  Ground ground;
  std::unique_ptr<Router> router;
};

PathFinder::PathFinder(const Map& map, float radius) {
  check_map("map", map);
  check_radius("radius", radius, map.cell_size);
  parts_ = std::make_unique<Parts>(map, radius);
}

PathFinder::~PathFinder() = default;

std::optional<std::vector<Vec2>> PathFinder::find(Vec2 from, Vec2 to) {
  check_point("from", from);
  check_point("to", to);
  const Passage& passage = parts_->router->passage();
  if (!parts_->ground.fits(from, passage.sweep_radius()) || !parts_->ground.fits(to, passage.sweep_radius())) {
    return std::nullopt;
  }
  const std::optional<Cell> anchor = anchor_of(passage, from);
  const GoalCells goal(passage, {to}, GoalCells::Finish::kOnThePoint);
  if (!anchor || !goal.is_on(passage.island(*anchor))) return std::nullopt;
  std::vector<Vec2> path;
  parts_->router->find_route(from, *anchor, goal, path);
  return path;
}

}  // namespace droveway
