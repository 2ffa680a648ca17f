#pragma once

#include "kernels/stages/hunter.h"
#include "kernels/stages/steering.h"

// After steering: the preferred velocity of agents that chase or are engaged, in place of their orders'.
namespace droveway {

// Agents and their targets.
template <class F>
struct Duel {
  Mask<F> exists;
  Vec<F> offset;    // from centre to centre
  Vec<F> velocity;  // of the target
  F gap;
  F range;
};

template <class F>
DW_SHARED Duel<F> duel_of(const TickView& view, const Party<F>& party, const Rows<F, Conduct>& conduct,
                          Int<F> targets) {
  const Slots<F> others = slots_at<F>(targets >= 0 ? targets : party.handles.numbers());
  const Rows<F, AgentState> state = load_rows<F, AgentState>(view.states, others);
  const Rows<F, AgentTraits> traits = load_rows(view.traits, others);
  const F radius = DW_READ(party.traits, radius);
  const Vec<F> offset = DW_READ(state, position) - DW_READ(party.state, position);
  return {targets >= 0 && !is(DW_READ(state, status), Status::kAbsent), offset, DW_READ(state, velocity),
          length(offset) - radius - DW_READ(traits, radius), effective_range(DW_READ(conduct, range), radius)};
}

// It heads for where its target will be, and eases into range. Once there it only keeps up, or makes room.
template <class F>
DW_SHARED Vec<F> run_at(const Party<F>& party, const Duel<F>& duel, Mask<F> chases, Int<F> senses) {
  constexpr float kLeadSeconds = 0.5F;
  constexpr float kEasePerSecond = 8;
  const F max_speed = DW_READ(party.traits, max_speed);
  const F max_acceleration = DW_READ(party.traits, max_acceleration);
  const F left = duel.gap - inner_range(duel.range, DW_READ(party.traits, radius));
  const F ahead = greater(left, F{});
  const F lead = lesser(ahead / greater(max_speed, splat<F>(kTiny)), splat<F>(kLeadSeconds));
  const F retreat = left > 0.0F ? greater(dot(duel.velocity, unit(duel.offset)), F{}) : F{};
  const F closing =
      lesser(ahead * kEasePerSecond, max_acceleration > 0.0F ? root(max_acceleration * ahead) : splat<F>(kHuge));
  const F standing = (senses & kMakesRoom) != 0 ? max_speed / 2 : (retreat > max_speed / 8 ? retreat : F{});
  const F speed = chases ? retreat + closing + max_speed / 8 : standing;
  return unit(duel.offset + duel.velocity * lead) * lesser(speed, max_speed);
}

template <class F>
DW_SHARED Wish<F> follow_hunt(const TickView& view, Party<F>& party, const Rows<F, Conduct>& conduct,
                              const Duel<F>& duel, Mask<F> wanted) {
  Int<F> fields{};
  for (const int lane : LanesIn<F>(wanted))
    Lanes<F>::set(fields, lane, view.hunts[Lanes<F>::get(DW_READ(conduct, hunt), lane)].field);
  DW_WRITE(party.plan, field, fields);
  const GoalOffset<F> goal{choose<F>(duel.exists, duel.offset, {}), splat<F>(kOnAnotherFloor)};
  const Wish<F> wish = follow_field(view, party, goal, wanted);
  // Off the field, it keeps going until it next looks round.
  return {choose<F>(wish.notes != 0, DW_READ(party.state, velocity), wish.velocity),
          wish.notes != 0 ? length(duel.offset) : wish.to_go};
}

// Near their targets, chasers take their engaged friends for a pile, as at a goal. They look for room on the side that
// they are already sliding to, and after a few seconds they wait instead.
template <class F>
DW_SHARED Int<F> flags_near_target(const TickView& view, const Party<F>& party, Vec<F> way, F range) {
  // Time to get well round, on top of a little for any range.
  const F patience =
      2.0F + 5 * (range + DW_READ(party.traits, radius)) / greater(DW_READ(party.traits, max_speed), splat<F>(kTiny));
  const F leftward = cross(way, DW_READ(party.state, velocity));
  const Mask<F> goes_left = leftward == 0.0F ? (party.handles.numbers() & 1) != 0 : leftward > 0.0F;
  const Mask<F> looks = Lanes<F>::to_float(DW_READ(party.state, trying_ticks)) < patience * view.settings.tick_rate;
  return (looks ? (DW_READ(party.state, notes) & kGoesRound) |
                      (goes_left ? Int<F>{} + kLooksLeft : Int<F>{} + kLooksRight)
                : Int<F>{}) |
         kNearGoal;
}

template <class F>
DW_SHARED void pursue(const TickView& view, const Slots<F>& slots) {
  constexpr float kNearRadii = 12;
  Int<F> flags = load_integers(view.flags, slots);
  Rows<F, Body> body = load_rows<F, Body>(view.bodies, slots);
  const Mask<F> wanted = (flags & (kFights | kIsAwake)) == (kFights | kIsAwake) && DW_READ(body, rank) < kUnyielding;
  if (!any<F>(wanted)) return;
  Party<F> party = load_party(view, slots);
  party.height = heights_in(view, slots);
  party.plan = {};
  const Rows<F, Conduct> conduct = load_rows(view.conducts, party.handles);
  const Rows<F, Reaction> reaction = load_rows<F, Reaction>(view.reactions, party.handles);
  const Duel<F> duel = duel_of(view, party, conduct, DW_READ(reaction, target));
  const Int<F> senses = DW_READ(reaction, senses);
  const Mask<F> chases = wanted && is(DW_READ(reaction, phase), Phase::kChasing);
  const Mask<F> runs = duel.exists && (senses & kHasClearRun) != 0;

  Wish<F> wish{choose<F>(runs, run_at(party, duel, chases, senses), {}), length(duel.offset)};
  if (any<F>(chases && !runs))
    wish = choose_wish(chases && !runs, follow_hunt(view, party, conduct, duel, chases && !runs), wish);
  const F to_go = wish.to_go - duel.range;
  flags |= bits_if<F>(chases || (wanted && (senses & kIsPressed) != 0), kPresses);

  Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  if (view.settings.crowd_rules && any<F>(chases)) {
    const Vec<F> way = unit(wish.velocity);
    const Mask<F> is_near = chases && to_go < kNearRadii * DW_READ(party.traits, radius);
    // A hunt's field takes no account of congestion, and a fight is no jam to be planned round.
    const Int<F> own = (flags_from(party.state, view.settings.tick_rate) & ~kIsSlowed) |
                       narrows_ahead(view, party, way, chases && (DW_READ(party.state, notes) & kInQueue) == 0) |
                       (is_near ? flags_near_target(view, party, way, duel.range) : Int<F>{}) |
                       bits_if<F>(DW_READ(party.traits, max_acceleration) > 0.0F && !runs, kBrakes);
    flags |= chases ? own : Int<F>{};
    DW_WRITE(intent, corner, choose<F>(chases, corner_ahead(view, party, way, chases), DW_READ(intent, corner)));
  }
  DW_WRITE(intent, preferred_velocity, choose<F>(wanted, wish.velocity, DW_READ(intent, preferred_velocity)));
  DW_WRITE(body, to_go, wanted ? to_go : DW_READ(body, to_go));
  store_rows(view.intents, slots, intent);
  store_rows(view.bodies, slots, body);
  store_integers(view.flags, slots, flags);
}

}  // namespace droveway
