#pragma once

#include "kernels/stages/arrival.h"
#include "kernels/stages/steering.h"

// What a move means for an agent: whether it has arrived, is stuck, or can sleep.
namespace droveway {

inline constexpr float kStuckSeconds = 5;
inline constexpr float kStuckInQueueSeconds = 30;

template <class I>
DW_SHARED I one_more(I ticks) {
  return lesser(ticks + 1, I{} + 0xffff);
}

template <class F>
DW_SHARED Mask<F> are_stuck(const TickView& view, const Movers<F>& movers, Int<F> still_ticks, Mask<F> wanted) {
  const F still_seconds = Lanes<F>::to_float(still_ticks) / view.settings.tick_rate;
  const Mask<F> overdue = wanted && still_seconds >= kStuckSeconds;
  if (!any<F>(overdue)) return overdue;
  // The head of a queue may wait for as long as the game takes to break an obstacle.
  const float longest_wait = view.settings.has_breaches ? kHuge : kStuckInQueueSeconds;
  const Mask<F> may_wait = overdue && (movers.flags & kIsStuck) == 0 && still_seconds < longest_wait;
  // The one that it waited for may have just gone.
  const Mask<F> sets_off = dot(DW_READ(movers.party.state, velocity), movers.wish) > length_squared(movers.wish) / 4;
  Int<F> waits = bits_if<F>(may_wait && (sets_off || (movers.findings & (kMeetsPile | kGoesRound)) != 0), 1);
  for (const int lane : LanesIn<F>(may_wait && waits == 0)) {
    if (waits_its_turn(view, movers.slots.at[lane])) Lanes<F>::set(waits, lane, 1);
  }
  return overdue && waits == 0;
}

template <class F>
DW_SHARED Int<F> status_if(Mask<F> mask, Status yes, Status no) {
  return mask ? Int<F>{} + static_cast<int>(yes) : Int<F>{} + static_cast<int>(no);
}

// See AgentState::pace.
template <class F>
DW_SHARED F eased_pace(F pace, Vec<F> velocity, Vec<F> wish, float tick_rate) {
  constexpr float kPaceSeconds = 0.7F;
  const F wished = length_squared(wish);
  const F achieved = dot(velocity, wish) / (wished > 0.0F ? wished : splat<F>(1));
  return pace + ((wished > 0.0F ? clamped(achieved, F{}, splat<F>(1)) : F{}) - pace) *
                    lesser(1 / (kPaceSeconds * tick_rate), 1.0F);
}

// For agents with a goal. One is getting somewhere as long as it keeps leaving its last mark behind.
template <class F>
DW_SHARED void track_journey(const TickView& view, Movers<F>& movers, Mask<F> wanted) {
  Rows<F, AgentState>& state = movers.party.state;
  const F pace_before = DW_READ(state, pace);
  const F pace = eased_pace(pace_before, DW_READ(state, velocity), movers.wish, view.settings.tick_rate);

  const Vec<F> position = DW_READ(state, position);
  const Rows<F, Mark> mark = load_rows<F, Mark>(view.marks, movers.party.handles);
  const Mask<F> moved_on = wanted && length(position - DW_READ(mark, position)) >
                                         lesser(DW_READ(movers.party.traits, radius), movers.max_speed / 2);
  if (any<F>(moved_on)) {
    const Vec<F> latest = choose<F>(moved_on, position, DW_READ(mark, position));
    store_rows(view.marks, movers.party.handles, {{latest.x, latest.y}});
  }
  const Int<F> still_ticks =
      moved_on || (movers.flags & kTurnsToGo) != 0 ? Int<F>{} : one_more(DW_READ(state, still_ticks));

  const Mask<F> partial = DW_READ(movers.party.plan, partial) != 0;
  const Mask<F> tries =
      pace < kPoorPace && ((movers.findings & (kSeesRest | kGoesRound)) != 0 || (movers.flags & kOnItsGround) != 0);
  const Int<F> trying_ticks = tries ? one_more(DW_READ(state, trying_ticks)) : Int<F>{};
  const Mask<F> arrived = have_arrived(view, movers, wanted && (movers.flags & kIsOnLeg) == 0);
  Int<F> status = wanted ? status_if<F>(partial, Status::kPartial, Status::kMoving) : DW_READ(state, status);
  status = are_stuck(view, movers, still_ticks, wanted) ? Int<F>{} + static_cast<int>(Status::kStuck) : status;
  DW_WRITE(state, status, arrived ? status_if<F>(partial, Status::kUnreachable, Status::kArrived) : status);
  DW_WRITE(state, still_ticks, arrived ? Int<F>{} : (wanted ? still_ticks : DW_READ(state, still_ticks)));
  DW_WRITE(state, trying_ticks, arrived ? Int<F>{} : (wanted ? trying_ticks : DW_READ(state, trying_ticks)));
  DW_WRITE(state, pace, arrived ? splat<F>(1) : (wanted ? pace : pace_before));
}

template <class F>
DW_SHARED void track_rest(const TickView& view, Movers<F>& movers, Mask<F> wanted) {
  Rows<F, AgentState>& state = movers.party.state;
  const Mask<F> wishes = length_squared(movers.wish) > 0.0F;
  const Mask<F> quiet =
      !wishes && length_squared(DW_READ(state, velocity)) == 0.0F && load_integers(view.disturbed, movers.slots) == 0;
  const Int<F> still = DW_READ(state, still_ticks);
  const Int<F> homing = DW_READ(state, trying_ticks);
  const Int<F> homing_next =
      wishes ? one_more(homing) : (is_homing(state, view.settings.tick_rate) ? Int<F>{} : homing);
  DW_WRITE(state, still_ticks, wanted ? (quiet ? one_more(still) : Int<F>{}) : still);
  DW_WRITE(state, trying_ticks, wanted ? homing_next : homing);
}

// Who has arrived, and has since been shoved a long way.
template <class F>
DW_SHARED Mask<F> are_carried_off(const TickView& view, const Movers<F>& movers, Mask<F> wanted) {
  const Party<F>& party = movers.party;
  wanted = wanted && is(DW_READ(party.state, status), Status::kArrived) &&
           length_squared(DW_READ(party.state, velocity)) > 0.0F;
  if (!any<F>(wanted)) return wanted;
  const Rows<F, Mark> mark = load_rows<F, Mark>(view.marks, party.handles);
  return wanted && length(DW_READ(party.state, position) - DW_READ(mark, position)) >
                       kRadiiCarried * DW_READ(party.traits, radius);
}

}  // namespace droveway
