#include "host/fields/ground_tiles.h"

#include <algorithm>
#include <utility>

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
    entry = entries_.insert(
        entry, {router, directory_rows_.take(count), std::vector<std::weak_ptr<const PassableTile>>(count)});
    std::ranges::fill(tables_.ground_directory.edit(entry->directory), kOpenRow);
  }
  for (const int tile : tiles) {
    const PassableTile& cells = router->passable().tile(tile);
    const std::shared_ptr<const PassableTile>& shared = router->passable().shared_tile(tile);
    if (std::exchange(entry->sent[tile], shared).lock() == shared) continue;
    std::uint32_t& row = tables_.ground_directory.edit(entry->directory.first + tile);
    give_back(std::exchange(row, kOpenRow));
    if (shared == open_tile()) continue;
    row = rows_.take_one();
    GroundTile& ground = tables_.ground_tiles.edit(row);
    std::ranges::copy(cells.steps, ground.steps);
    std::ranges::fill(ground.weights, kPlainWeight);
    std::ranges::copy(cells.weights, ground.weights);
  }
  return static_cast<std::int32_t>(entry->directory.first);
}

void GroundTiles::sweep() {
  std::erase_if(entries_, [&](const Entry& entry) {
    if (!entry.router.expired()) return false;
    for (std::uint32_t tile = 0; tile < entry.directory.count; ++tile)
      give_back(tables_.ground_directory[entry.directory.first + tile]);
    directory_rows_.give_back(entry.directory);
    return true;
  });
}

void GroundTiles::give_back(std::uint32_t row) {
  if (row != kOpenRow) rows_.give_back(row);
}

}  // namespace droveway
