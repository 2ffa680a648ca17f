#include "host/travel/crossings.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/limits.h"
#include "host/shape_math.h"

namespace droveway {

// One that is jostled off its place for a moment gives no second event.
void Crossings::wait_at(Handle agent, std::uint64_t obstacle) {
  constexpr float kSecondsAway = 3;
  tables_.states.edit(agent).still_ticks = 0;  // it is no queue: those behind come up beside it
  if (obstacle_before(agent) != obstacle) log_.report_obstacle(agent, obstacle);
  waits_[agent] = {obstacle, static_cast<std::uint32_t>(kSecondsAway * tick_rate_)};
}

std::optional<std::uint64_t> Crossings::obstacle_before(Handle agent) const {
  const auto entry = waits_.find(agent);
  return entry != waits_.end() ? std::optional(entry->second.obstacle) : std::nullopt;
}

bool Crossings::enter(Handle agent, const Connection& connection) {
  const auto [id, is_breach] = *connection.link;
  if (is_breach) {
    wait_at(agent, id);
    return false;
  }
  const Link& link = ground_.links().at(id);
  if ((link.open_to >> tables_.traits[agent].faction & 1U) == 0) return false;  // its plan is for its old faction
  AgentState& state = tables_.states.edit(agent);
  state.still_ticks = 0;  // to wait for a link is not to be stuck
  std::uint32_t& load = loads_[id];
  if (link.capacity != 0 && load >= link.capacity) {
    state.notes |= kInQueue;
    return false;
  }
  ++load;
  AgentTraits& traits = tables_.traits.edit(agent);
  const Spot from = ground_.heights().spot_of(state);
  const Spot to = ground_.heights().centre(connection.to);
  const float at_own_speed = distance_between(from, to) / std::max(traits.max_speed, kTiny);
  const float seconds = std::min(link.duration.value_or(at_own_speed), limits::kLinkSeconds);
  crossings_[agent] = {id, to, from.z, static_cast<std::uint32_t>(std::max(std::round(seconds * tick_rate_), 1.0F)),
                       seconds == 0};
  traits.on_link = true;
  state.connection = 0;
  return true;
}

void Crossings::restore(Handle agent, const Crossing& crossing) {
  crossings_[agent] = crossing;
  ++loads_[crossing.link];
  tables_.traits.edit(agent).on_link = true;
  tables_.traits.edit(agent).link_height = crossing.height;
}

void Crossings::end(Handle agent) {
  const LinkId link = crossings_.extract(agent).mapped().link;
  if (--loads_.at(link) == 0) loads_.erase(link);
  tables_.traits.edit(agent).on_link = false;
  AgentState& state = tables_.states.edit(agent);
  state.velocity = capped(state.velocity, tables_.traits[agent].max_speed);
  tables_.marks.edit(agent) = {state.position};
  state.still_ticks = 0;
}

void Crossings::abandon(Handle agent) {
  waits_.erase(agent);
  if (!tables_.traits[agent].on_link) return;
  log_.report_link(agent, EventKind::kLeftLink, crossings_.at(agent).link);
  end(agent);
}

void Crossings::release(std::vector<Handle>& landed) {
  for (auto entry = crossings_.begin(); entry != crossings_.end();) {
    const auto [agent, crossing] = *entry++;
    if (crossing.ticks_left > 0) continue;
    landed.push_back(agent);
    end(agent);
  }
}

void Crossings::carry() {
  for (auto entry = waits_.begin(); entry != waits_.end();) {
    const bool goes_on = entry->second.ticks_left-- > 0 && ground_.breakables().contains(entry->second.obstacle);
    entry = goes_on ? std::next(entry) : waits_.erase(entry);
  }
  for (auto& [agent, crossing] : crossings_) {
    if (!std::exchange(crossing.has_begun, true)) log_.report_link(agent, EventKind::kEnteredLink, crossing.link);
    AgentState& state = tables_.states.edit(agent);
    const Vec2 shift = (crossing.to - state.position) * (1 / static_cast<float>(crossing.ticks_left));
    crossing.height += (crossing.to.z - crossing.height) / static_cast<float>(crossing.ticks_left);
    tables_.traits.edit(agent).link_height = crossing.height;
    --crossing.ticks_left;
    ground_.heights().put(state, crossing.ticks_left > 0 ? Spot(state.position + shift, crossing.height) : crossing.to);
    state.velocity = crossing.is_instant ? Vec2{} : shift * tick_rate_ + Vec2{};
    if (!crossing.is_instant && length(shift) > kTiny) tables_.facings.edit(agent) = {unit(shift) + Vec2{}};
    if (crossing.ticks_left == 0) log_.report_link(agent, EventKind::kLeftLink, crossing.link);
  }
}

}  // namespace droveway
