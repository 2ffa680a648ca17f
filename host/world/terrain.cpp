#include "host/world/terrain.h"

#include <algorithm>

namespace droveway {

Terrain::Terrain(const Map& map, Tables& tables, int threads)
    : workers_(threads), ground_(map, tables), rebuilt_(grid()), just_rebuilt_(grid()) {}

void Terrain::update() {
  ground_.update(workers_, just_rebuilt_);
  if (just_rebuilt_.empty()) return;
  for (auto& [size, layer] : layers_) {
    const PassageChange change = layer.router.update(just_rebuilt_, workers_);
    for (const int tile : change.tiles) layer.changed.add(tile);
    layer.opened = layer.opened || change.opened;
  }
  for (const int tile : just_rebuilt_.tiles()) rebuilt_.add(tile);
  just_rebuilt_.clear();
}

Router& Terrain::router(Size size) {
  update();
  const auto [entry, is_new] = layers_.try_emplace(size, ground_, size, workers_);
  Layer& layer = entry->second;
  if (is_new) layer.opened = !rebuilt_.empty();  // it cannot tell what the edits did
  layer.last_used = ++uses_;
  return layer.router;
}

std::vector<const Passage*> Terrain::passages() const {
  std::vector<const Passage*> passages;
  passages.reserve(layers_.size());
  for (const auto& [size, layer] : layers_) passages.push_back(&layer.router.passage());
  return passages;
}

bool Terrain::has_opened(Size size) const {
  const auto layer = layers_.find(size);
  return layer == layers_.end() ? !rebuilt_.empty() : layer->second.opened;
}

bool Terrain::has_changed(Size size, std::span<const int> tiles) const {
  if (rebuilt_.empty()) return false;
  return has_opened(size) ||
         std::ranges::any_of(tiles, [&](int tile) { return layers_.at(size).changed.contains(tile); });
}

void Terrain::end_tick() {
  // Routers are a cache. This keeps 64 on a small map, and 16 on one of 1024 x 1024 cells or more.
  const std::size_t most = std::clamp(16384 / grid().tile_count(), 16, 64);
  while (layers_.size() > most) {
    layers_.erase(std::ranges::min_element(layers_, {}, [](const auto& entry) { return entry.second.last_used; }));
  }
  for (auto& [size, layer] : layers_) {
    layer.changed.clear();
    layer.opened = false;
  }
  rebuilt_.clear();
}

}  // namespace droveway
