#include "host/model/conducts.h"

namespace droveway {

Conduct& Conducts::edit(Handle agent) {
  if (!tables_.has_conducts()) tables_.add_conducts();
  return tables_.conducts.edit(agent);
}

void Conducts::wake(Handle agent) {
  if (!is_under_way(tables_.status_of(agent))) tables_.states.edit(agent).still_ticks = 0;
}

void Conducts::set_manner(Handle agent, const Manner& manner) {
  const Conduct before = of(agent);
  if (manner.turn_rate.value_or(before.turn_rate) != before.turn_rate) edit(agent).turn_rate = *manner.turn_rate;
  if (manner.moves_forward.value_or(before.moves_forward) != before.moves_forward)
    edit(agent).moves_forward = !before.moves_forward;
}

void Conducts::face(Handle agent, Vec2 direction, bool on_the_way) {
  const Conduct before = of(agent);
  if (before.facing == direction && before.faces_on_the_way == on_the_way && before.faced == kNobody) return;
  Conduct& conduct = edit(agent);
  faced_by_.erase({std::exchange(conduct.faced, kNobody), agent});
  conduct.facing = direction;
  conduct.faces_on_the_way = on_the_way;
  if (on_the_way) wake(agent);
}

void Conducts::face(Handle agent, Handle other) {
  if (of(agent).faced == other) return;
  face(agent, Vec2{}, true);
  edit(agent).faced = other;
  faced_by_.emplace(other, agent);
  wake(agent);
}

void Conducts::set_rule(Handle agent, float sight, float range, bool needs_line_of_sight) {
  Conduct& conduct = edit(agent);
  fighters_ += (sight > 0 ? 1 : 0) - (conduct.sight > 0 ? 1 : 0);
  conduct.sight = sight;
  conduct.range = sight > 0 ? range : 0;
  conduct.needs_line_of_sight = sight > 0 && needs_line_of_sight;
  Reaction& reaction = tables_.reactions.edit(agent);
  reaction.senses |= kMustLook;
  if (sight > 0) return;
  if (reaction.phase != Phase::kNone) {
    AgentState& state = tables_.states.edit(agent);
    state.trying_ticks = state.connection = 0;
  }
  reaction = {.shove = reaction.shove, .shove_ticks = reaction.shove_ticks};
}

void Conducts::set_shove(Handle agent, Vec2 shove, int ticks) {
  if (!tables_.has_conducts()) tables_.add_conducts();
  Reaction& reaction = tables_.reactions.edit(agent);
  reaction.shove = shove;
  reaction.shove_ticks = static_cast<std::uint16_t>(ticks);
}

void Conducts::forget(Handle agent) {
  if (!tables_.has_conducts()) return;
  faced_by_.erase({of(agent).faced, agent});
  for (auto entry = faced_by_.lower_bound({agent, 0}); entry != faced_by_.end() && entry->first == agent;) {
    edit(entry->second).faced = kNobody;
    entry = faced_by_.erase(entry);
  }
  fighters_ -= of(agent).sight > 0 ? 1 : 0;
  edit(agent) = {};
}

}  // namespace droveway
