#pragma once

#include "kernels/stages/far_targets.h"
#include "kernels/stages/near_targets.h"
#include "kernels/stages/neighbour_list.h"
#include "kernels/stages/progress.h"

// After the move: whom each agent with an engage rule is after, and whether it has that one in range. It checks its
// target on every tick, and looks for a better one about four times a second.
namespace droveway {

// One that has set off goes on this much beyond its sight, so that it does not waver at the edge.
inline constexpr float kKeptSight = 1.15F;

// It goes straight for a hostile that is this little out of range, and takes the field to any other.
DW_SHARED float near_reach(const Hunter& self) {
  return self.flies ? self.sight
                    : lesser(self.range + 4 * self.radius + 6 * self.view.settings.grid.cell_size, self.sight);
}

DW_SHARED int senses_of(const Hunter& self, Sighting hostile) {
  if (hostile.agent == kNobody || hostile.gap > kKeptSight * near_reach(self) || !can_strike(self, hostile.agent))
    return 0;
  return kCanStrike | (has_clear_run(self, hostile.agent, hostile.gap) ? kHasClearRun : 0);
}

// True if it can get at that one without the field.
DW_SHARED bool is_at_hand(const Hunter& self, Sighting hostile, int senses) {
  return (senses & kHasClearRun) != 0 || ((senses & kCanStrike) != 0 && (self.flies || hostile.gap <= self.range));
}

// For one in range: kIsPressed and kMakesRoom, as they apply.
DW_SHARED int room_to_make(const Hunter& self, int slot, Sighting target) {
  constexpr float kNearestPart = 0.6F;  // of its range
  constexpr float kCloseRadii = 1.4F;   // summed
  const TickView& view = self.view;
  if (target.gap < kNearestPart * self.range + self.radius || (view.flags[slot] & kIsAwake) == 0) return 0;
  const Vec2 way = unit(view.states[target.agent].position - self.position);
  bool is_pressed = false;
  bool has_room = true;
  Neighbours<float> neighbours(view, {{slot}});
  DW_KEEP_LOOP
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const int other = neighbours.next();
    const Vec2 apart = view.trials[other].position - view.trials[slot].position;
    const float radii = self.radius + view.bodies[other].radius;
    if (other == slot || length(apart) > kCloseRadii * radii) continue;
    const bool is_friend = (self.enemies >> (view.flags[other] >> kFactionShift) & 1U) == 0;
    is_pressed =
        is_pressed || (is_friend && (view.flags[other] & kPresses) != 0 && dot(apart, way) < -length(apart) / 2);
    has_room = has_room && (dot(apart, way) < 0.6F * length(apart) || length(apart) > 1.15F * radii);
  }
  return is_pressed ? kIsPressed | (has_room ? kMakesRoom : 0) : 0;
}

// It keeps its target unless another is clearly better. Returns its new senses.
DW_SHARED int look_round(const Hunter& self, Phase phase, Sighting& target, int senses) {
  constexpr float kClearlyNearer = 0.7F;
  const TickView& view = self.view;
  const bool is_kept = is_at_hand(self, target, senses);
  if (is_kept && target.gap <= self.range) return senses;
  const float reach = is_kept ? greater(kClearlyNearer * target.gap - self.radius, self.range) : near_reach(self);
  const Sighting near = nearest_hostile(self, reach);
  if (const int near_senses = senses_of(self, near); is_at_hand(self, near, near_senses)) {
    target = near;
    return near_senses;
  }
  if (is_kept) return senses;

  const float sight = phase != Phase::kNone || target.agent != kNobody ? kKeptSight * self.sight : self.sight;
  const Sighting far = self.flies ? Sighting{} : hostile_on_trail(self, sight);
  if (!is_hostile(self, far.agent) || gap_to(self, far.agent) > kKeptSight * sight) {
    // The one that the field leads to has just died. Its next version will most likely show another close by.
    const bool goes_on =
        phase != Phase::kNone && far.agent != kNobody && view.states[far.agent].status == Status::kAbsent;
    if (!goes_on) target = {};
    return goes_on ? senses | kHasScent : 0;
  }
  const bool is_much_the_same =
      target.agent != kNobody &&
      length(view.states[far.agent].position - view.states[target.agent].position) < (1 - kClearlyNearer) * far.gap;
  if (is_much_the_same) return senses | kHasScent;
  target = {far.agent, gap_to(self, far.agent)};
  return senses_of(self, target) | kHasScent;
}

// The gap within which it is engaged. It is a little more for one that is already, and less for one that is coming in.
DW_SHARED float engaging_gap(const Hunter& self, const Reaction& reaction) {
  if (reaction.phase == Phase::kEngaged) return self.range + self.radius / 8;
  if (reaction.phase != Phase::kChasing || (reaction.senses & kHasClearRun) == 0) return self.range;
  const Vec2 way = unit(self.view.states[reaction.target].position - self.position);
  const bool closes = dot(self.view.states[self.handle].velocity - self.view.states[reaction.target].velocity, way) >
                      self.view.traits[self.handle].max_speed / 16;
  return closes ? inner_range(self.range, self.radius) : self.range;
}

DW_SHARED Phase phase_of(const Hunter& self, int slot, const Reaction& reaction, float gap) {
  if (self.view.traits[self.handle].on_link) return reaction.phase == Phase::kChasing ? Phase::kChasing : Phase::kNone;
  if ((reaction.senses & kCanStrike) != 0 && gap <= engaging_gap(self, reaction)) return Phase::kEngaged;
  const bool can_go = self.view.bodies[slot].rank < kUnyielding && (reaction.senses & (kHasClearRun | kHasScent)) != 0;
  return can_go ? Phase::kChasing : Phase::kNone;
}

// What track_journey does for one that is under orders. A chaser is never stuck: it waits for room.
DW_SHARED void track_chase(const TickView& view, int slot, AgentState& state) {
  state.pace = eased_pace(state.pace, state.velocity, view.intents[slot].preferred_velocity, view.settings.tick_rate);
  state.trying_ticks = static_cast<std::uint16_t>(state.pace < kFreePace ? one_more<int>(state.trying_ticks) : 0);
  state.still_ticks = 0;
}

DW_SHARED void note_link_on_trail(const Hunter& self, const Reaction& reaction) {
  const TickView& view = self.view;
  if (!view.settings.has_links || (reaction.senses & kHasClearRun) != 0 || view.traits[self.handle].on_link) return;
  const FieldView field = Trail{view, view.hunts[view.conducts[self.handle].hunt]}.field();
  const Cell cell = on_floor(field.grid.cell_at(self.position), self.footing.floor);
  if (const std::uint8_t connection = field.connection_at(cell, view.settings.has_breaches))
    view.states[self.handle].connection = connection;
}

// True of a chaser that only follows its field, and so has nothing to check until it next looks round.
DW_SHARED bool is_far_off(const TickView& view, int slot, const Reaction& reaction) {
  return reaction.phase == Phase::kChasing && reaction.senses == kHasScent && !view.settings.has_links &&
         view.bodies[slot].rank < kUnyielding &&
         is_hostile(view, view.settings.hostility.enemies[view.flags[slot] >> kFactionShift], reaction.target);
}

DW_SHARED bool is_turn_to_look(const TickView& view, int slot, const Reaction& reaction) {
  constexpr float kFarRadii = 16;  // beyond this a chaser looks half as often, which is as often as its field changes
  const bool is_far = slot < view.settings.agent_count && reaction.senses == kHasScent &&
                      view.bodies[slot].to_go > kFarRadii * view.bodies[slot].radius;
  const unsigned period = (is_far ? 2U : 1U) << bits_for(static_cast<int>(view.settings.tick_rate / 4));
  return ((static_cast<unsigned>(view.settings.ways.tick) + view.handles[slot]) & (period - 1)) == 0;
}

DW_SHARED void review_target(const Hunter& self, int slot, Reaction& reaction, Sighting& target) {
  const bool was_engaged = reaction.phase == Phase::kEngaged;
  int senses = self.enemies != 0 ? senses_of(self, target) : 0;
  if (self.enemies == 0) {
    target = {};
  } else if (was_engaged && (senses & kCanStrike) != 0 && target.gap <= engaging_gap(self, reaction)) {
    if ((senses & kHasClearRun) != 0) senses |= room_to_make(self, slot, target);
  } else {
    senses = look_round(self, reaction.phase, target, senses);
  }
  reaction.senses = static_cast<std::uint8_t>(senses);
}

// For the slot of a walker or a flyer. Returns true if the host has to look at the agent.
DW_SHARED bool choose_target(const TickView& view, int slot) {
  const Handle agent = view.handles[slot];
  if (view.conducts[agent].sight == 0) return false;
  const Reaction before = view.reactions[agent];
  const bool is_due = is_turn_to_look(view, slot, before) || (before.senses & kMustLook) != 0;
  if (!is_due && before.target == kNobody && before.phase == Phase::kNone) return false;
  if (!is_due && slot < view.settings.agent_count && is_far_off(view, slot, before)) {
    track_chase(view, slot, view.states[agent]);
    return false;
  }

  const Hunter self = hunter_of(view, agent);
  Reaction reaction = before;
  Sighting target = is_hostile(self, before.target) ? Sighting{before.target, gap_to(self, before.target)} : Sighting{};
  if (is_due || target.agent != before.target ||
      (before.phase == Phase::kEngaged && target.gap > engaging_gap(self, before)))
    review_target(self, slot, reaction, target);
  reaction.target = target.agent;
  if (!self.flies) reaction.phase = phase_of(self, slot, reaction, target.gap);
  view.reactions[agent] = reaction;
  if (self.flies) return false;

  AgentState& state = view.states[agent];
  if (reaction.phase != before.phase) {
    state.pace = 1;
    state.trying_ticks = state.still_ticks = 0;
    view.marks[agent] = {self.position};
  } else if (reaction.phase == Phase::kChasing) {
    track_chase(view, slot, state);
    note_link_on_trail(self, reaction);
    if (reaction.target != before.target) state.trying_ticks = 0;
  } else if (reaction.phase == Phase::kEngaged &&
             (reaction.target != before.target || !(view.states[target.agent].velocity == Vec2{}))) {
    state.still_ticks = 0;
  }
  return reaction.phase != before.phase || state.connection != 0;
}

}  // namespace droveway
