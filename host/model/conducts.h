#pragma once

#include <set>
#include <utility>

#include "host/model/manner.h"
#include "kernels/backend.h"

namespace droveway {

// Keeps each agent's Conduct. The table is made when the first agent departs from the default, so that a world with
// no use for it pays nothing.
class Conducts {
 public:
  explicit Conducts(Tables& tables) : tables_(tables) {}

  [[nodiscard]] Conduct of(Handle agent) const { return tables_.has_conducts() ? tables_.conducts[agent] : Conduct{}; }

  void set_manner(Handle agent, const Manner& manner);
  // Each of these two takes the place of whatever it was to face. The direction is a unit vector, or zero for none.
  void face(Handle agent, Vec2 direction, bool on_the_way);
  void face(Handle agent, Handle other);
  // As in Engage. Where that ends the rule, it drops its target.
  void set_rule(Handle agent, float sight, float range, bool needs_line_of_sight);
  [[nodiscard]] bool has_fighters() const { return fighters_ > 0; }
  // See Reaction::shove.
  void set_shove(Handle agent, Vec2 shove, int ticks);
  // It is leaving the world.
  void forget(Handle agent);

 private:
  Conduct& edit(Handle agent);
  void wake(Handle agent);

  Tables& tables_;
  std::set<std::pair<Handle, Handle>> faced_by_;  // an agent, and one that faces it
  std::uint32_t fighters_ = 0;                    // with an engage rule
};

}  // namespace droveway
