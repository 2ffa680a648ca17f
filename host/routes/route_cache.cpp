#include "host/routes/route_cache.h"

#include "host/shape_math.h"
#include "kernels/core/hash.h"

namespace droveway {
namespace {

constexpr std::size_t kLeastHops = 4;  // on a shorter route, another's first portal could be a marked detour
constexpr int kBlockShift = 3;

std::uint64_t block_of(const PassableCells& passable, Cell cell) {
  return static_cast<std::uint64_t>(cell.floor) << 48U | std::uint64_t{passable.region(cell)} << 32U |
         (cell.y >> kBlockShift) << 16 | cell.x >> kBlockShift;
}

}  // namespace

std::uint64_t RouteCache::key_of(Cell start, const GoalCells& goal) const {
  const PassableCells& passable = graph_.passable();
  const Grid& grid = passable.grid();
  std::uint64_t key = mix(mix(0, graph_.revision()), block_of(passable, start));
  if (length(goal.bounds().max - goal.bounds().min) <= (1 << kBlockShift) * grid.cell_size) {
    const GoalCell& end = goal.all()[goal.all().size() / 2];
    return mix(key, block_of(passable, grid.first_cell(end.tile) + local_cell(end.cell)));
  }
  for (const Zone& zone : goal.goals()) key = mix(key, hash_of(zone));
  return key;
}

const std::vector<Hop>* RouteCache::find(Cell start, const GoalCells& goal) const {
  if (entries_.empty()) return nullptr;
  const std::uint64_t key = key_of(start, goal);
  const Entry& entry = entries_[key % kEntries];
  if (entry.key != key || entry.hops.empty()) return nullptr;
  return goal.nearest_to(graph_.passable(), entry.hops.back().entry) != nullptr ? &entry.hops : nullptr;
}

void RouteCache::add(Cell start, const GoalCells& goal, const std::vector<Hop>& hops) {
  if (hops.size() < kLeastHops) return;
  entries_.resize(kEntries);
  const std::uint64_t key = key_of(start, goal);
  entries_[key % kEntries].key = key;
  entries_[key % kEntries].hops = hops;
}

}  // namespace droveway
