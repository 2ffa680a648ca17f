#include "host/routes/router.h"

namespace droveway {

Router::Router(const Ground& ground, Traveller traveller, const Congestion* congestion, PortalGraph::Others others,
               Workers& workers)
    : passable_(ground, traveller, workers),
      graph_(passable_, congestion, others, workers),
      edits_{TileSet(ground.grid()), TileSet(ground.grid()), TileSet(ground.grid())} {}

void Router::update(const TileSet& rebuilt, PortalGraph::Others others, Workers& workers) {
  const PassableChange change = passable_.update(rebuilt, workers);
  graph_.update(change.tiles, others, workers);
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
