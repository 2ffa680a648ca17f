#pragma once

#include "kernels/stages/way_to_goal.h"

// What a Gathering means to one agent.
namespace droveway {

// Some lane must be wanted.
template <class F>
DW_SHARED Rows<F, Gathering> load_gatherings(const TickView& view, const Party<F>& party, const GoalOffset<F>& goal,
                                             Mask<F> wanted) {
  return load_rows(view.gatherings, slots_where<F>(wanted, DW_READ(party.plan, gathering) + goal.index));
}

// A place that stands in for a goal is a point, whatever the goal was.
template <class F>
DW_SHARED F reach_of(const Rows<F, Gathering>& gathering, const Party<F>& party) {
  return DW_READ(party.plan, partial) != 0 ? DW_READ(gathering, spread) : DW_READ(gathering, reach);
}

// Who is on the ground, or in the crowd that may press round it.
template <class F>
DW_SHARED Mask<F> are_near(const TickView& view, const Rows<F, Gathering>& gathering, const Party<F>& party,
                           const GoalOffset<F>& goal) {
  const F margin = 4 * DW_READ(party.traits, radius) + DW_READ(party.traits, max_speed) * view.settings.agent_horizon;
  const F range = DW_READ(gathering, range);
  const F near = DW_READ(gathering, near) + (DW_READ(party.plan, partial) != 0 ? DW_READ(gathering, spread) : F{});
  return DW_READ(gathering, spread) + range > 0.0F &&
         (length(goal.offset) < greater(near, range) + margin || (DW_READ(party.state, notes) & kOnItsGround) != 0);
}

template <class F>
DW_SHARED Mask<F> is_longer(Int<F> ticks, F seconds, float tick_rate) {
  return Lanes<F>::to_float(ticks) > seconds * tick_rate;
}

// Who has stood, or gone round, for too long to hope for room further on.
template <class F>
DW_SHARED Mask<F> have_lost_patience(const TickView& view, const Rows<F, Gathering>& gathering, const Party<F>& party) {
  constexpr float kWhileFilling = 3;  // times as long
  const float tick_rate = view.settings.tick_rate;
  const F per_metre = 1.0F / greater(DW_READ(party.traits, max_speed), splat<F>(kTiny));
  const F still = 1.0F + 3 * DW_READ(party.traits, radius) * per_metre;  // a large, slow agent needs longer
  const F going = still + DW_READ(gathering, patience) * per_metre;
  const Int<F> tried = DW_READ(party.state, trying_ticks);
  return is_longer(lesser(tried, DW_READ(party.state, still_ticks)), still, tick_rate) ||
         is_longer(tried, DW_READ(gathering, is_filling) != 0 ? kWhileFilling * going : going, tick_rate);
}

}  // namespace droveway
