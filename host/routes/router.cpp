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

int Router::find_route(Vec2 from, Cell anchor, const GoalCells& goal, std::vector<Vec2>& route) {
  // On a route of this few tiles, going by way of portals could be much longer than the best.
  constexpr int kShortRouteTiles = 4;
  constexpr int kNodesPerLook = 20;
  const Grid& grid = passage_.grid();
  const Ground& ground = passage_.ground();
  const Vec2 nearest = nearest_in(goal.goals(), from);
  route.assign({from, nearest});
  if (contains(ground.bounds(), nearest) && ground.walls().is_clear(from, nearest, passage_.sweep_radius()) &&
      ground.congestion().delay_along(from, nearest) == 0) {
    return kNodesPerLook;
  }

  corridor_.clear();
  graph_.add_route(anchor, goal, corridor_);
  if (corridor_.size() <= kShortRouteTiles) corridor_.add_margin(grid);
  route.pop_back();
  for (const Cell turn : search_.find(passage_, corridor_, anchor, goal)) route.push_back(grid.centre(turn));
  route.push_back(nearest_in(goal.goals(), route.back()));
  // Congestion decides which side of a wall to pass, but leaves no corner in the open: a crowd would lock up on it.
  pull_taut(ground.walls(), passage_.sweep_radius(), route);
  return 2 * kTileCells + search_.settled_count();  // the portal search floods the tiles at both ends
}

const std::vector<int>& Router::field_tiles(std::span<const TileRegion> starts, const GoalCells& goal) {
  corridor_.clear();
  graph_.add_routes(starts, goal, corridor_);
  corridor_.add_margin(passage_.grid());
  return corridor_.tiles();
}

}  // namespace droveway
