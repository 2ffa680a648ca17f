#include "host/routes/route_cache.h"

#include "host/shape_math.h"
#include "kernels/core/hash.h"

namespace droveway {
namespace {

constexpr std::size_t kLeastHops = 4;          // on a shorter route, another's first portal could be a marked detour
constexpr std::size_t kLeastHopsForTile = 12;  // from here on, it is none from anywhere in the tile
constexpr int kBlockShift = 3;
constexpr std::uint64_t kTicksFresh = 16;

std::uint64_t block_of(const PassableCells& passable, Cell cell, int shift) {
  return static_cast<std::uint64_t>(cell.floor) << 48U | std::uint64_t{passable.region(cell)} << 32U |
         (cell.y >> shift) << 16 | cell.x >> shift;
}

}  // namespace

std::uint64_t RouteCache::key_of(Cell start, int shift, const GoalCells& goal) const {
  const PassableCells& passable = graph_.passable();
  const Grid& grid = passable.grid();
  const std::uint64_t key = mix(shift, block_of(passable, start, shift));
  if (length(goal.bounds().max - goal.bounds().min) > (1 << kBlockShift) * grid.cell_size)
    return mix(key, hash_of(goal.goals()));
  const GoalCell& end = goal.all()[goal.all().size() / 2];
  return mix(key, block_of(passable, grid.first_cell(end.tile) + local_cell(end.cell), kBlockShift));
}

const std::vector<Hop>* RouteCache::find(Cell start, const GoalCells& goal, std::uint64_t tick) const {
  for (const int shift : {kBlockShift, kTileShift}) {
    const auto found = entries_.empty() ? entries_.end() : entries_.find(key_of(start, shift, goal));
    if (found == entries_.end()) continue;
    const Entry& entry = found->second;
    const bool is_fresh =
        entry.congestion_revision == graph_.congestion()->revision() || tick < entry.tick + kTicksFresh;
    if (is_fresh && goal.nearest_to(graph_.passable(), entry.hops.back().entry) != nullptr) return &entry.hops;
  }
  return nullptr;
}

void RouteCache::add(Cell start, const GoalCells& goal, const std::vector<Hop>& hops, std::uint64_t tick) {
  if (hops.size() < kLeastHops) return;
  const std::uint64_t key = key_of(start, hops.size() < kLeastHopsForTile ? kBlockShift : kTileShift, goal);
  auto place = entries_.lower_bound(key);
  if (entries_.size() < kEntries || (place != entries_.end() && place->first == key)) {
    place = entries_.try_emplace(place, key);
  } else {  // keys are hashes, so its neighbour is as good as one drawn by lot
    auto evicted = entries_.extract(place != entries_.end() ? place : entries_.begin());
    evicted.key() = key;
    place = entries_.insert(std::move(evicted)).position;
  }
  place->second.tick = tick;
  place->second.congestion_revision = graph_.congestion()->revision();
  place->second.hops = hops;
}

}  // namespace droveway
