#include "host/air/airspace.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/air/solids_of.h"
#include "host/limits.h"

namespace droveway {
namespace {

// Trees that nothing holds are kept up to this number, since each has to follow every edit.
constexpr std::size_t kIdleTrees = 4;

float rounded_up(float radius) {
  int exponent = 0;
  const float fraction = std::frexp(radius, &exponent);
  return std::ldexp(std::ceil(fraction * 32) / 32, exponent);
}

}  // namespace

Airspace::Airspace(const Map& map)
    : bounds_(air_bounds_of(map)), cell_size_(map.cell_size), solids_(solids_of(map)), map_solids_(solids_.size()) {}

void Airspace::set(Owner owner, const std::vector<Solid>& solids) {
  std::vector<SolidId>& ids = owned_[owner];
  if (!std::ranges::equal(ids, solids, {}, [&](SolidId id) { return solids_[id]; })) {
    for (const SolidId id : ids) {
      for (auto& [key, tree] : trees_) {
        if (!key.second.contains(solids_[id].kind)) tree->remove(id);
      }
      spare_.push_back(id);
      (solids.empty() ? has_removed_ : has_moved_) = true;
    }
    ids.clear();
    for (const Solid& solid : solids) {
      if (spare_.empty()) {
        spare_.push_back(static_cast<SolidId>(solids_.size()));
        solids_.emplace_back();
      }
      solids_[ids.emplace_back(spare_.back())] = added_.emplace_back(solid);
      spare_.pop_back();
      for (auto& [key, tree] : trees_) {
        if (!key.second.contains(solid.kind)) tree->add(ids.back());
      }
    }
  }
  if (ids.empty()) owned_.erase(owner);
}

void Airspace::forget_edits() {
  added_.clear();
  has_removed_ = has_moved_ = false;
}

std::shared_ptr<Octree> Airspace::tree(float radius, const std::set<std::uint32_t>& ignored) {
  const Key key{rounded_up(radius), ignored};
  if (const auto known = trees_.find(key); known != trees_.end()) return known->second;
  const auto is_idle = [](const auto& entry) { return entry.second.use_count() == 1; };
  if (static_cast<std::size_t>(std::ranges::count_if(trees_, is_idle)) >= kIdleTrees)
    trees_.erase(std::ranges::find_if(trees_, is_idle));

  std::vector<SolidId> heeded(map_solids_);
  std::iota(heeded.begin(), heeded.end(), 0);
  for (const auto& [owner, ids] : owned_) {
    if (!ignored.contains(solids_[ids[0]].kind)) heeded.insert(heeded.end(), ids.begin(), ids.end());
  }
  return trees_[key] = std::make_shared<Octree>(solids_, std::move(heeded), bounds_, cell_size_, key.first);
}

void Airspace::build_ahead(std::int64_t nodes) {
  std::uint64_t splits = 0;
  for (const auto& [key, tree] : trees_) splits += tree->splits();
  if (splits >= limits::kSplitsAhead) return;
  for (const auto& [key, tree] : trees_) {
    if (tree.use_count() > 1 && !tree->build_ahead(nodes)) return;
  }
}

}  // namespace droveway
