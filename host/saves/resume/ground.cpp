// What is kept of the ground. Walls, clearance and passable cells follow from the facts, whatever the order of the
// edits.

#include <algorithm>

#include "host/limits.h"
#include "host/saves/resume/resume.h"

namespace droveway {

// A holder is a wall where it was last put, which a wall beside it may since have eased it from.
void Resume::transfer(Ground& self) {
  for (const Handle agent : world_.roster.handles()) {
    if (tables_.states[agent].status != Status::kHolding || !self.holders_.contains(agent)) continue;
    Ground::Holder holder = self.holders_.at(agent);
    io_.bounded(holder.position, limits::kSavedCoordinate, "a holding agent");
    io_(holder.position.z);
    if (io_.is_loading()) self.set_holder(agent, holder.position, holder.radius, holder.layers);
  }
  transfer(self.congestion_);
}

void Resume::transfer(Congestion& self) {
  io_(self.revision_);
  std::vector<int> changed;
  for (int tile = 0; tile < self.grid_.tile_count(); ++tile) {
    if (self.changed_in_[tile] != 0) changed.push_back(tile);
  }
  io_.tiles(changed);
  for (const int tile : changed) io_.within(self.changed_in_[tile], 1, self.revision_, "congestion");

  io_.list(self.live_, [&](int& index) {
    io_.tile(index);
    if (io_.is_loading()) {
      require_saved(!self.tiles_[index], "congestion");
      self.tiles_[index] = std::make_unique<Congestion::Tile>();
    }
    Congestion::Tile& tile = *self.tiles_[index];
    io_.raw(tile.weights.data(), tile.weights.size());
    require_saved(std::ranges::min(tile.weights) >= kPlainWeight, "congestion");
    tile.costly = std::ranges::max(tile.weights) != kPlainWeight;
    for (Congestion::Sample& sample : tile.samples) io_(sample.cover, sample.votes, sample.pace);
  });
}

}  // namespace droveway
