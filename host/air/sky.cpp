#include "host/air/sky.h"

#include "host/air/solids_of.h"
#include "host/shape_math.h"

namespace droveway {

Airspace& Sky::airspace() {
  if (!airspace_) {
    airspace_.emplace(ground_.map());
    for (const auto& [id, obstacle] : ground_.obstacles()) note_obstacle(id);
    note_moving_obstacles();
    airspace_->forget_edits();
  }
  return *airspace_;
}

std::shared_ptr<Octree> Sky::tree_for(float radius, Faction faction) {
  return airspace().tree(radius, ignored_[faction]);
}

std::shared_ptr<Octree> Sky::bare_tree_for(float radius, Faction faction) {
  std::set<std::uint32_t> ignored = ignored_[faction];
  if (airspace().has_holders()) ignored.insert(kHolderKind);
  return airspace().tree(radius, ignored);
}

void Sky::note_obstacle(ObstacleId id) {
  if (!airspace_) return;
  std::vector<Solid> solids;
  const auto take = [&](const Shape& shape, Elevation elevation, std::uint32_t kind) {
    // With a height it is where it was put. Without, it stands on the floor that its z picks.
    if (!elevation.is_free() && (elevation.base || elevation.height))
      elevation.base = ground_.heights().land(middle_of(shape), elevation.base).z;
    solids = solids_of(shape, elevation, airspace_->bounds());
    for (Solid& solid : solids) solid.kind = kind;
  };
  if (const auto found = ground_.obstacles().find(id); found != ground_.obstacles().end())
    take(found->second.zone.shape, found->second.z, found->second.kind);
  if (const auto found = moving_.all().find(id); found != moving_.all().end())
    take(found->second.shape, found->second.z, found->second.kind);
  airspace_->set({.id = id}, solids);
}

void Sky::note_moving_obstacles() {
  if (!airspace_) return;
  for (const ObstacleId id : moved_) note_obstacle(id);  // it may have settled
  moved_.clear();
  for (const auto& [id, obstacle] : moving_.all()) note_obstacle(moved_.emplace_back(id));
}

bool Sky::set_ignored(Faction faction, std::uint32_t kind, bool is_ignored) {
  return is_ignored ? ignored_[faction].insert(kind).second : ignored_[faction].erase(kind) > 0;
}

}  // namespace droveway
