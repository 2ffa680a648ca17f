#include "host/routes/router.h"

#include "host/routes/smoothing.h"
#include "host/shape_math.h"

namespace droveway {

Router::Router(const Ground& ground, Size size, Workers& workers)
    : passage_(ground, size, workers), graph_(passage_), corridor_(ground.grid()) {}

PassageChange Router::update(const TileSet& rebuilt, Workers& workers) {
  PassageChange change = passage_.update(rebuilt, workers);
  graph_.forget(change);
  return change;
}

void Router::find_route(Vec2 from, Cell anchor, const GoalCells& goal, std::vector<Vec2>& route) {
  // On a route of this few tiles, going by way of portals could be much longer than the best.
  constexpr int kShortRouteTiles = 4;
  const Grid& grid = passage_.grid();
  const WallIndex& walls = passage_.ground().walls();
  route.assign({from, nearest_in(goal.goal(), from)});
  if (contains(passage_.ground().bounds(), route[1]) && walls.is_clear(from, route[1], passage_.sweep_radius())) return;

  corridor_.clear();
  graph_.add_route(anchor, goal, corridor_);
  if (corridor_.size() <= kShortRouteTiles) corridor_.add_margin(grid);
  route.pop_back();
  for (const Cell turn : search_.find(passage_, corridor_, anchor, goal)) route.push_back(grid.centre(turn));
  route.push_back(nearest_in(goal.goal(), route.back()));
  pull_taut(walls, passage_.sweep_radius(), route);
}

const std::vector<int>& Router::field_tiles(std::span<const TileRegion> starts, const GoalCells& goal) {
  corridor_.clear();
  graph_.add_routes(starts, goal, corridor_);
  corridor_.add_margin(passage_.grid());
  return corridor_.tiles();
}

}  // namespace droveway
