#pragma once

#include "kernels/stages/approach.h"

// After steering, for agents whose goal is only a waypoint: who has come near enough to go on to the next.
namespace droveway {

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
  store_integers(view.flags, slots, flags | bits_if<F>(wanted && passes, kHasPassed));
}

}  // namespace droveway
