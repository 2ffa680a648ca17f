#include "host/fields/ground_tiles.h"

#include <algorithm>

namespace droveway {

GroundTiles::GroundTiles(Tables& tables) : tables_(tables) {
  GroundTile& open = tables_.ground_tiles.edit(rows_.take_one());
  std::ranges::fill(open.steps, 0xff);
  std::ranges::fill(open.weights, kPlainWeight);
}

std::int32_t GroundTiles::update(const std::shared_ptr<Router>& router, std::span<const int> tiles) {
  auto entry = std::ranges::find(entries_, router, [](const Entry& known) { return known.router.lock(); });
  if (entry == entries_.end()) {
    const int count = router->passable().grid().tile_count();
    entry = entries_.insert(entry, {router, directory_rows_.take(count), std::vector(count, open_tile())});
    std::ranges::fill(tables_.ground_directory.edit(entry->directory), kOpenRow);
  }
  for (const int tile : tiles) {
    const std::shared_ptr<const PassableTile>& cells = router->passable().shared_tile(tile);
    if (entry->sent[tile] == cells) continue;
    give_back(entry->sent[tile].get());
    entry->sent[tile] = cells;
    tables_.ground_directory.edit(entry->directory.first + tile) = take(*cells);
  }
  return static_cast<std::int32_t>(entry->directory.first);
}

void GroundTiles::sweep() {
  std::erase_if(entries_, [&](const Entry& entry) {
    if (!entry.router.expired()) return false;
    for (const auto& cells : entry.sent) give_back(cells.get());
    directory_rows_.give_back(entry.directory);
    return true;
  });
}

std::uint32_t GroundTiles::take(const PassableTile& cells) {
  if (&cells == open_tile().get()) return kOpenRow;
  Shared& shared = shared_[&cells];
  if (shared.holders++ > 0) return shared.row;
  shared.row = rows_.take_one();
  GroundTile& ground = tables_.ground_tiles.edit(shared.row);
  std::ranges::copy(cells.steps, ground.steps);
  std::ranges::fill(ground.weights, kPlainWeight);
  std::ranges::copy(cells.weights, ground.weights);
  return shared.row;
}

void GroundTiles::give_back(const PassableTile* cells) {
  const auto entry = shared_.find(cells);
  if (entry == shared_.end() || --entry->second.holders > 0) return;
  rows_.give_back(entry->second.row);
  shared_.erase(entry);
}

}  // namespace droveway
