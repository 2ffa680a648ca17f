#include "host/fields/coverage.h"

#include <limits>
#include <utility>

namespace droveway {

void Coverage::begin(std::shared_ptr<const Destination> destination, std::span<const Cell> starts) {
  destination_ = std::move(destination);
  starts_.assign(starts.begin(), starts.end());
  restart();
}

void Coverage::restart() {
  const PortalGraph& graph = destination_->router->graph();
  revision_ = graph.revision();
  next_start_ = 0;
  tiles_.clear();
  search_.begin(graph, destination_->cells, starts_);
}

bool Coverage::advance(int& nodes) {
  const PassableCells& passable = destination_->router->passable();
  if (revision_ != destination_->router->graph().revision()) {
    restart();
    int unlimited = std::numeric_limits<int>::max();
    nodes = 0;
    return advance(unlimited);
  }
  for (; next_start_ < starts_.size(); ++next_start_) {
    const Cell start = starts_[next_start_];
    if (destination_->cells.can_be_reached(passable, start) && !search_.add_tiles_from(start, tiles_, nodes))
      return false;
  }
  const int on_routes = tiles_.size();
  tiles_.add_margin(passable.grid());
  for (int place = 0; place < on_routes; ++place) {
    for (const Seam& seam : passable.heights().seams_from(tiles_.tiles()[place]))
      tiles_.add(passable.grid().tile_of(seam.to));
  }
  return true;
}

}  // namespace droveway
