#pragma once

#include <map>
#include <utility>

#include "host/fields/field_cache.h"

namespace droveway {

// A hunt is the walkers of one faction and band of sizes that have an engage rule. Each has one field, which starts
// from all of their enemies at once and covers the tiles that are within sight of both. The enemies keep moving, so the
// fields are made again in turn, in slices, as fast as their budget lets them.
class Hunts {
 public:
  Hunts(Routers& routers, Backend& backend, FieldCache& fields, const Budgets& budgets);

  // Counts an agent in, or out if `change` is -1, as its traits and its rule now are. It may fly, or have no rule.
  void count(Handle agent, int change);
  // Once per tick, before the FieldCache solves.
  void solve(std::uint64_t tick, const TickSettings& settings);
  // The one that a chaser's field takes from where it stands, if that is still there.
  [[nodiscard]] const Connection* connection_under(Handle agent) const;

 private:
  friend class Resume;

  using Key = std::pair<Faction, Size>;

  struct Pack {
    std::map<float, std::int64_t> sights;  // how many have each
    std::map<float, std::int64_t> radii;
    std::uint32_t row = 0;  // in the table of hunts
    Field field;
    std::uint64_t due_tick = 0;  // for its next version; 0 until it has begun its first
  };

  [[nodiscard]] Key key_of(const AgentTraits& traits) const {
    return {traits.faction, top_of_band(routers_.size_for(traits.radius))};
  }
  void drop_empty();
  void begin(const Key& key, Pack& pack, const TickSettings& settings);
  std::vector<int> tiles_for(const Quarry& quarry, float reach);
  void publish(const Pack& pack);

  Routers& routers_;
  Backend& backend_;
  Tables& tables_;
  FieldRows& rows_;
  Budgets budgets_;
  std::map<Key, Pack> packs_;
  RowPool hunt_rows_;
  RowPool shortcut_rows_;
  Pack* current_ = nullptr;         // whose next version is being made
  std::shared_ptr<Router> router_;  // for that
  SlicedField next_;
  int pace_ = 0;  // of that, in tiles a tick
};

}  // namespace droveway
