#pragma once

#include "kernels/core/atomic.h"
#include "kernels/stages/facing.h"
#include "kernels/stages/hunter.h"
#include "kernels/stages/right_of_way.h"
#include "kernels/stages/shove.h"
#include "kernels/stages/way_to_goal.h"

// Between ORCA and the contacts: what an agent's Conduct does to the move that it has in mind.
namespace droveway {

template <class F>
struct Actors {
  Slots<F> slots;
  Slots<F> handles;
  Rows<F, Conduct> conduct;
  Rows<F, Reaction> reaction;
  Int<F> flags;
  Vec<F> position;
  Vec<F> shift;
};

// From each agent to another, or zero where that is kNobody.
template <class F>
DW_SHARED Vec<F> offset_to(const TickView& view, const Actors<F>& actors, Int<F> others) {
  const Mask<F> exists = others >= 0;
  if (!any<F>(exists)) return {};
  const Rows<F, AgentState> other = load_rows<F, AgentState>(view.states, slots_where<F>(exists, others));
  return choose<F>(exists, DW_READ(other, position) - actors.position, {});
}

// What it has been told to face just now, or zero.
template <class F>
DW_SHARED Vec<F> ordered_facing(const TickView& view, const Actors<F>& actors) {
  const Vec<F> given = DW_READ(actors.conduct, facing);
  const Vec<F> to_faced = offset_to(view, actors, DW_READ(actors.conduct, faced));
  if (!any<F>(length_squared(given) > 0.0F)) return to_faced;
  const Rows<F, AgentState> state = load_rows<F, AgentState>(view.states, actors.handles);
  const Mask<F> is_due = DW_READ(actors.conduct, faces_on_the_way) != 0 || has_settled(DW_READ(state, status));
  return to_faced + choose<F>(is_due, given, {});
}

// For those that only move forward. They still take time to stop.
template <class F>
DW_SHARED void drive_forward(const TickView& view, Actors<F>& actors, Vec<F> facing, Vec<F> way, Mask<F> wanted) {
  const Rows<F, Motion> motion = load_rows<F, Motion>(view.motions, actors.slots);
  const Rows<F, Own> own = load_rows<F, Own>(view.own, actors.slots);
  const F throttle = throttle_at(dot(facing, unit(way)));
  const F coasting = (dot(DW_READ(motion, change), facing) - DW_READ(own, max_change)) / view.settings.tick_rate;
  const F onward = greater(greater(dot(actors.shift, facing) * throttle, coasting), F{});
  actors.shift = choose<F>(wanted, facing * onward, actors.shift);
  actors.flags |= bits_if<F>(wanted && throttle == 0.0F && length_squared(way) > 0.0F, kTurnsToGo);
}

// `gaze` is what each would face if it could, or zero.
template <class F>
DW_SHARED void turn(const TickView& view, Actors<F>& actors, Vec<F> gaze) {
  constexpr float kAlignedSine = 0.002F;
  const float tick_rate = view.settings.tick_rate;
  const F turn_rate = DW_READ(actors.conduct, turn_rate);
  const Mask<F> moves_forward = DW_READ(actors.conduct, moves_forward) != 0;
  const Mask<F> gazes = length_squared(gaze) > 0.0F;
  const Mask<F> wanted =
      gazes || moves_forward || DW_READ(actors.reaction, shove_ticks) > 0 || turn_rate != kTurnRadiansPerSecond;
  if (!any<F>(wanted)) return;
  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, actors.slots);
  const Rows<F, Own> own = load_rows<F, Own>(view.own, actors.slots);
  const Rows<F, Facing> faced = load_rows<F, Facing>(view.facings, actors.handles);
  const Vec<F> travel =
      way_to_face(actors.shift * splat<F>(tick_rate), DW_READ(intent, preferred_velocity), DW_READ(own, max_speed));
  const Vec<F> way = choose<F>(gazes && !(moves_forward && length_squared(travel) > 0.0F), gaze, travel);
  const Vec<F> facing = turned(DW_READ(faced, direction), choose<F>(wanted, way, {}), turn_rate, tick_rate);
  store_rows(view.facings, actors.handles, {{facing.x, facing.y}});
  actors.flags |= bits_if<F>(wanted, kHasTurned);
  if (any<F>(moves_forward)) drive_forward(view, actors, facing, travel, moves_forward);

  const Mask<F> is_off = magnitude(cross(facing, unit(way))) > kAlignedSine || dot(facing, way) < 0.0F;
  for (const int lane : LanesIn<F>((wanted && is_off) || DW_READ(actors.conduct, faced) >= 0))
    raise_flag(view.disturbed + actors.slots.at[lane]);  // so that it stays awake
}

// One that is engaged makes way for its friends only as far as it stays in range.
template <class F>
DW_SHARED void keep_in_range(const TickView& view, Actors<F>& actors, Vec<F> to_target, Mask<F> wanted) {
  const Standing<F> self = load_standing(view, actors.slots);
  const Vec<F> way = unit(to_target);
  wanted = wanted && self.rank < kUnyielding && dot(actors.shift, way) < 0.0F;
  if (!any<F>(wanted)) return;
  const Rows<F, AgentTraits> target = load_rows(view.traits, slots_where<F>(wanted, DW_READ(actors.reaction, target)));
  const F range = inner_range(effective_range(DW_READ(actors.conduct, range), self.radius), self.radius);
  const F room = greater(range + self.radius + DW_READ(target, radius) - length(to_target), F{});
  actors.shift = choose<F>(wanted, actors.shift + way * greater(-dot(actors.shift, way) - room, F{}), actors.shift);
}

template <class F>
DW_SHARED void be_shoved(const TickView& view, Actors<F>& actors) {
  const Int<F> ticks = DW_READ(actors.reaction, shove_ticks);
  if (!any<F>(ticks > 0)) return;
  const Vec<F> shove = shove_of(actors.reaction);
  actors.shift = choose<F>(ticks > 0, actors.shift + shove * splat<F>(1 / view.settings.tick_rate), actors.shift);
  Rows<F, Own> own = load_rows<F, Own>(view.own, actors.slots);
  DW_WRITE(own, max_speed, speed_with_shove(view.settings, DW_READ(own, max_speed), length(shove)));
  store_rows(view.own, actors.slots, own);
  DW_WRITE(actors.reaction, shove_ticks, greater(ticks - 1, Int<F>{}));
  store_rows(view.reactions, actors.handles, actors.reaction);
}

// For agents that are awake.
template <class F>
DW_SHARED void apply_conduct(const TickView& view, const Slots<F>& slots) {
  const Slots<F> handles = slots_at<F>(load_integers(view.handles, slots));
  const Rows<F, Motion> trial = load_rows<F, Motion>(view.trials, slots);
  Actors<F> actors{slots,
                   handles,
                   load_rows(view.conducts, handles),
                   load_rows<F, Reaction>(view.reactions, handles),
                   load_integers(view.flags, slots),
                   DW_READ(trial, position),
                   DW_READ(trial, change)};
  const Int<F> target = DW_READ(actors.reaction, target);
  const Mask<F> is_engaged = is(DW_READ(actors.reaction, phase), Phase::kEngaged) && target >= 0;
  // So that it is facing its target by the time that it is in range.
  const Mask<F> aims = is_engaged || ((actors.flags & (kFights | kNearGoal)) == (kFights | kNearGoal) &&
                                      (DW_READ(actors.reaction, senses) & kHasClearRun) != 0);
  const Vec<F> to_target = offset_to(view, actors, aims ? target : Int<F>{} - 1);
  if (any<F>(is_engaged)) keep_in_range(view, actors, to_target, is_engaged);
  turn(view, actors, choose<F>((actors.flags & kFights) != 0, to_target, ordered_facing(view, actors)));
  be_shoved(view, actors);
  store_rows(view.trials, slots, {{actors.position.x, actors.position.y, actors.shift.x, actors.shift.y}});
  store_integers(view.flags, slots, actors.flags);
}

}  // namespace droveway
