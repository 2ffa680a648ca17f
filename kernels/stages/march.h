#pragma once

#include "kernels/stages/approach.h"

// After steering, for agents whose goal is only a waypoint: who has come near enough to go on to the next, and
// how a formation keeps its shape on the way.
namespace droveway {

// Each follows its own field or route, and is drawn to its place round the formation's middle for as long as it can see
// where that is about to be. So the wings give their places up before a gate, and take them again beyond it. Returns
// those that pass.
template <class F>
DW_SHARED Mask<F> keep_places(const TickView& view, const Slots<F>& slots, const Party<F>& party,
                              const Rows<F, Leg>& leg, const GoalOffset<F>& goal, Mask<F> wanted) {
  constexpr float kMarchingPace = 0.9F;  // which leaves the slowest a little to catch up with
  constexpr float kLeastPace = 0.15F;    // of one that is too far ahead, so that all get there in the end
  constexpr float kPullPerSecond = 1.5F;
  constexpr float kSecondsAhead = 2;
  constexpr float kSightCells = 24;
  constexpr float kStraightCosine = 0.995F;
  Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  const Rows<F, Place> place = load_rows(view.places, slots_where<F>(wanted, party.handles.numbers()));
  const Int<F> flags = load_integers(view.flags, slots);
  const F radius = DW_READ(party.traits, radius);
  const F max_speed = DW_READ(party.traits, max_speed);
  const F pace = lesser(DW_READ(party.plan, top_speed), max_speed);
  const Vec<F> from = DW_READ(party.state, position) - DW_READ(place, offset);
  const Vec<F> to_end = DW_READ(leg, goal) - from;
  const Vec<F> to_place = DW_READ(leg, middle) - from;

  const F within = DW_READ(leg, passes_within);
  const Mask<F> is_near =
      length(goal.offset) <= within && load_standing(view, slots).to_go <= 2 * within && goal.arrival_radii >= 0.0F;
  const Vec<F> ahead = choose<F>(is_near, to_end, to_place + DW_READ(leg, velocity) * splat<F>(kSecondsAhead));
  const Mask<F> sees = have_clear_line(view, party, capped(ahead, splat<F>(kSightCells * view.settings.grid.cell_size)),
                                       kSlimmed * radius, kAllLayers, wanted && (flags & (kInQueue | kIsStray)) == 0);

  const Vec<F> planned = unit(DW_READ(intent, preferred_velocity));
  const Vec<F> way = choose<F>(is_near || dot(planned, unit(goal.offset)) > kStraightCosine, unit(to_end), planned);
  const F left = length(to_end);
  const Mask<F> stops = is_near && DW_READ(leg, stops) != 0;
  const F fade = stops ? lesser(left / greater(pace, splat<F>(kTiny)), splat<F>(1)) : splat<F>(1);
  Vec<F> wish = way * (kMarchingPace * pace) + capped(to_place * splat<F>(kPullPerSecond), max_speed) * fade;
  wish = capped(wish + way * greater(kLeastPace * pace - dot(wish, way), F{}), max_speed);
  const F max_acceleration = DW_READ(party.traits, max_acceleration);
  const F braking = max_acceleration > 0.0F ? root(1.5F * max_acceleration * left) : splat<F>(kHuge);
  wish = choose<F>(stops, capped(wish, lesser(left * (view.settings.tick_rate / 2), braking)), wish);
  DW_WRITE(intent, preferred_velocity, choose<F>(sees, wish, DW_READ(intent, preferred_velocity)));
  store_rows(view.intents, slots, intent);
  return is_near && (!sees || (flags & kIsStalled) != 0 || left <= 2 * radius + pace / 4);
}

template <class F>
DW_SHARED void march(const TickView& view, const Slots<F>& slots) {
  constexpr float kWhenHeldUp = 3;  // times as far off will do
  const Int<F> flags = load_integers(view.flags, slots);
  const Mask<F> wanted = (flags & kIsOnLeg) != 0;
  if (!any<F>(wanted)) return;
  Party<F> party = load_party(view, slots);
  party.height = heights_in(view, slots);
  const Rows<F, Leg> leg = load_rows(view.legs, slots_where<F>(wanted, DW_READ(party.plan, leg) - 1));
  const GoalOffset<F> goal =
      offset_to_goals(party.plan, view.goals, DW_READ(party.state, position), party.height, wanted);
  const F to_go = load_standing(view, slots).to_go;
  const F within = DW_READ(leg, passes_within) * ((flags & kIsStalled) != 0 ? splat<F>(kWhenHeldUp) : splat<F>(1));
  Mask<F> passes =
      distance_left(goal, DW_READ(party.traits, radius)) <= 0.0F || (to_go <= within && goal.arrival_radii >= 0.0F);
  const Mask<F> keeps = wanted && DW_READ(leg, keeps_places) != 0 && DW_READ(party.plan, partial) == 0;
  if (any<F>(keeps)) {
    const Mask<F> is_there = keep_places(view, slots, party, leg, goal, keeps);
    passes = (keeps && is_there) || (!keeps && passes);
  }
  store_integers(view.flags, slots, flags | bits_if<F>(wanted && passes, kHasPassed));
}

}  // namespace droveway
