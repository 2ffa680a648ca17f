#pragma once

#include "kernels/stages/approach.h"

// After steering, for agents whose goal is only a waypoint: who has come near enough to go on to the next, and how a
// group keeps its shape on the way.
namespace droveway {

template <class F>
struct Marchers {
  Party<F> party;
  Rows<F, Leg> leg;
  GoalOffset<F> goal;
  F to_go;
  Int<F> flags;
};

// The velocity of one that marches along `way`, `left` from its place at the waypoint and `astray` from its place now.
template <class F>
DW_SHARED Vec<F> marching_wish(const TickView& view, const Marchers<F>& marchers, Vec<F> way, F left, Vec<F> astray,
                               Mask<F> stops) {
  constexpr float kLeastPace = 0.25F;  // of one that is too far ahead, so that all get there in the end
  constexpr float kPullPerSecond = 1.5F;
  const F max_speed = DW_READ(marchers.party.traits, max_speed);
  const F top_speed = lesser(DW_READ(marchers.party.plan, top_speed), max_speed);
  const F fade = stops ? lesser(left / greater(top_speed, splat<F>(kTiny)), splat<F>(1)) : splat<F>(1);
  const F pull = greater(length(astray) - DW_READ(marchers.leg, slack), F{}) * kPullPerSecond;
  Vec<F> wish = way * (DW_READ(marchers.leg, pace) * top_speed) + unit(astray) * (lesser(pull, 2 * max_speed) * fade);
  wish = capped(wish + way * greater(kLeastPace * top_speed - dot(wish, way), F{}), max_speed);
  const F max_acceleration = DW_READ(marchers.party.traits, max_acceleration);
  const F braking = max_acceleration > 0.0F ? root(1.5F * max_acceleration * left) : splat<F>(kHuge);
  return choose<F>(stops, capped(wish, lesser(left * (view.settings.tick_rate / 2), braking)), wish);
}

// Each follows its own field or route, and is drawn to its place in the group for as long as it can see where that is
// about to be. So the wings give their places up before a gate, and take them again beyond it. For those that see their
// places, it decides whether they pass.
template <class F>
DW_SHARED void keep_places(const TickView& view, const Slots<F>& slots, const Marchers<F>& marchers, Mask<F> wanted,
                           Mask<F>& passes) {
  constexpr float kSecondsAhead = 2;
  constexpr float kSightCells = 24;
  constexpr float kStraightCosine = 0.995F;
  const auto& [party, leg, goal, to_go, flags] = marchers;
  Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  const Rows<F, Place> place = load_rows(view.places, slots_where<F>(wanted, party.handles.numbers()));
  const F radius = DW_READ(party.traits, radius);
  const Vec<F> from = DW_READ(party.state, position) - DW_READ(place, offset);
  const Vec<F> to_end = DW_READ(leg, goal) - from;
  const Mask<F> holds_shape = DW_READ(leg, holds_shape) != 0;
  const Vec<F> astray = choose<F>(holds_shape, DW_READ(leg, middle) - from, {});

  const F near = DW_READ(leg, near);
  const Vec<F> planned = unit(DW_READ(intent, preferred_velocity));
  const Mask<F> is_near = length(goal.offset) < near && to_go <= 2 * near && goal.arrival_radii >= 0.0F;
  const Mask<F> heads_for_end = is_near || (near > 0.0F && dot(planned, unit(goal.offset)) > kStraightCosine);
  const Vec<F> ahead =
      choose<F>(is_near || !holds_shape, to_end, astray + DW_READ(leg, velocity) * splat<F>(kSecondsAhead));
  wanted = wanted && (holds_shape || heads_for_end) && (flags & (kInQueue | kIsStray)) == 0;
  const Mask<F> sees = have_clear_line(view, party, capped(ahead, splat<F>(kSightCells * view.settings.grid.cell_size)),
                                       kSlimmed * radius, kAllLayers, wanted);

  const F left = length(to_end);
  const Vec<F> wish = marching_wish(view, marchers, choose<F>(heads_for_end, unit(to_end), planned), left, astray,
                                    is_near && DW_READ(leg, stops) != 0);
  DW_WRITE(intent, preferred_velocity, choose<F>(sees, wish, DW_READ(intent, preferred_velocity)));
  store_rows(view.intents, slots, intent);
  // A group turns as one, or the last would have to cross the rest to get to their places.
  const Mask<F> turns =
      holds_shape && DW_READ(leg, stops) == 0 &&
      length(DW_READ(leg, goal) - DW_READ(leg, middle)) <= DW_READ(leg, slack) + 2 * radius + length(wish) / 4;
  const Mask<F> is_there =
      turns || (flags & kIsStalled) != 0 || left <= DW_READ(leg, slack) + 2 * radius + length(wish) / 4;
  passes = (sees && is_near && is_there) || (!(sees && is_near) && passes);
}

template <class F>
DW_SHARED void march(const TickView& view, const Slots<F>& slots) {
  constexpr float kWhenHeldUp = 3;  // times as far off will do
  const Int<F> flags = load_integers(view.flags, slots);
  const Mask<F> wanted = (flags & kIsOnLeg) != 0;
  if (!any<F>(wanted)) return;
  Party<F> party = load_party(view, slots);
  party.height = heights_in(view, slots);
  const Marchers<F> marchers{
      party, load_rows(view.legs, slots_where<F>(wanted, DW_READ(party.plan, leg) - 1)),
      offset_to_goals(party.plan, view.goals, DW_READ(party.state, position), party.height, wanted),
      load_standing(view, slots).to_go, flags};
  const F within =
      DW_READ(marchers.leg, passes_within) * ((flags & kIsStalled) != 0 ? splat<F>(kWhenHeldUp) : splat<F>(1));
  Mask<F> passes = distance_left(marchers.goal, DW_READ(party.traits, radius)) <= 0.0F ||
                   (marchers.to_go <= within && marchers.goal.arrival_radii >= 0.0F);
  const Mask<F> keeps = wanted && DW_READ(marchers.leg, keeps_places) != 0 && DW_READ(party.plan, partial) == 0;
  if (any<F>(keeps)) keep_places(view, slots, marchers, keeps, passes);
  store_integers(view.flags, slots, flags | bits_if<F>(wanted && passes, kHasPassed));
}

}  // namespace droveway
