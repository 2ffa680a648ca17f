#include "host/routes/router.h"

namespace droveway {

Router::Router(const Ground& ground, Traveller traveller, const Congestion* congestion, const OtherRouters& others,
               Workers& workers)
    : passable_(ground, traveller, congestion != nullptr, others.cells, workers),
      graph_(passable_, congestion, others.graphs, workers),
      behind_(ground.grid()),
      edits_{TileSet(ground.grid()), TileSet(ground.grid()), TileSet(ground.grid())} {}

void Router::fall_behind(const TileSet& rebuilt) {
  for (const int tile : rebuilt.tiles()) behind_.add(tile);
}

void Router::catch_up(const OtherRouters& others, Workers& workers) {
  const PassableChange change = behind_.empty() ? PassableChange{} : passable_.update(behind_, others.cells, workers);
  behind_.clear();
  graph_.update(change, others.graphs);
  graph_.reprice(others.graphs);
  if (!change.major.empty()) cache_.clear();
  for (const int tile : change.tiles) edits_.changed.add(tile);
  for (const int tile : change.major) edits_.major.add(tile);
  for (const int tile : change.shortening) edits_.shortening.add(tile);
  edits_.opened = edits_.opened || change.opened;
}

void Router::forget_edits() {
  edits_.changed.clear();
  edits_.major.clear();
  edits_.shortening.clear();
  edits_.opened = false;
}

}  // namespace droveway
