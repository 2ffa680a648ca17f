// What is kept of the ground. Walls, clearance and passable cells follow from the facts, whatever the order of the
// edits.

#include <algorithm>

#include "host/limits.h"
#include "host/saves/resume/resume.h"

namespace droveway {

// A holder is a wall where it was last put, which a wall beside it may since have eased it from.
void Resume::transfer(Ground& self) {
  std::vector<Handle> holders;
  holders.reserve(self.holders_.size());
  for (const auto& [agent, holder] : self.holders_) holders.push_back(agent);
  std::ranges::sort(holders, {}, [&](Handle agent) { return tables_.traits[agent].id; });
  for (const Handle agent : holders) {
    Ground::Holder holder = self.holders_.at(agent);
    io_.bounded(holder.position, limits::kSavedCoordinate, "a holding agent");
    bool is_placed = holder.walls.count > 0;
    io_(holder.position.z, is_placed);
    if (!io_.is_loading()) continue;
    self.set_holder(agent, holder.position, holder.radius, holder.layers);
    if (is_placed) self.place(agent);
  }
  io_.within(self.next_to_place_, 0, self.grid_.tile_count(), "a holding agent");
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

  io_.within(self.phase_, Congestion::Phase::kIdle, Congestion::Phase::kPublishing, "congestion");
  io_.tile(self.next_tile_);
  io_.budget(self.credit_);

  std::vector<int> costly;
  std::vector<int> priced;
  for (int tile = 0; tile < self.grid_.tile_count(); ++tile) {
    if (self.weights(tile) != nullptr) costly.push_back(tile);
    if (self.prices_[tile]) priced.push_back(tile);
  }
  io_.tiles(costly);
  for (const int tile : costly) {
    CongestionTile row =
        io_.is_loading() ? CongestionTile{} : tables_.congestion_tiles[tables_.congestion_directory[tile]];
    io_.raw(row.weights, kTileCells);
    if (!io_.is_loading()) continue;
    require_saved(std::ranges::min(row.weights) >= kPlainWeight, "congestion");
    self.set_weights(tile, row);
  }
  io_.tiles(priced);
  for (const int tile : priced) {
    if (io_.is_loading()) self.prices_[tile] = std::make_unique<Congestion::Prices>();
    io_.raw(self.prices_[tile].get(), sizeof(Congestion::Prices));
    require_saved(!io_.is_loading() || std::ranges::max(self.prices_[tile]->prices) <= 255 - kPlainWeight,
                  "congestion");
  }
}

}  // namespace droveway
