#pragma once

#include "kernels/stages/steering.h"

// What a move means for an agent: whether it has arrived, is stuck, can sleep, and which way it faces.
namespace droveway {

inline constexpr float kStuckSeconds = 5;
inline constexpr float kStuckInQueueSeconds = 30;

DW_SHARED std::uint16_t one_more(std::uint16_t ticks) { return ticks == 0xffff ? ticks : ticks + 1; }

// Arrival spreads by touch, so that a group gathers round its goal and does not fight for it. To an agent that
// gives up, any resting one that is wedged on the goal is a companion too.
DW_SHARED bool touches_arrived_companion(const TickView& view, int slot, Vec2 goal, bool gives_up) {
  const Body& self = view.bodies[slot];
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const Body& other = view.bodies[view.neighbours[k * view.neighbour_stride + slot]];
    const float touching = (self.radius + other.radius) * 1.1F;
    if (other.rank >= kUnyielding || length_squared(other.position - self.position) > touching * touching) continue;
    if (other.to_go < 0 && ((other.rank ^ self.rank) & kSeniorityMask) == 0) return true;
    const bool is_on_goal = length(other.position - goal) < other.radius;
    if (gives_up && (other.rank & kUnderWay) == 0 && is_on_goal) return true;
  }
  return false;
}

// Waiting in a queue is not being stuck, until the agent at its head is.
DW_SHARED bool waits_its_turn(const TickView& view, int slot) {
  const Vec2 way = unit(view.intents[slot].preferred_velocity);
  const Body& self = view.bodies[slot];
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const int other_slot = view.neighbours[k * view.neighbour_stride + slot];
    const Body& other = view.bodies[other_slot];
    const Intent& other_intent = view.intents[other_slot];
    const Vec2 apart = other.position - self.position;
    const float near = (self.radius + other.radius) * 1.5F;
    const Vec2 other_way = unit(other_intent.preferred_velocity);
    const bool merging = (other_intent.flags & kInQueue) != 0 && dot(way, other_way) > 0;
    const bool ahead = other.rank == self.rank ? other.to_go < self.to_go : merging && dot(apart, way + other_way) > 0;
    if (ahead && (other_intent.flags & kIsStuck) == 0 && length_squared(apart) <= near * near) {
      return true;
    }
  }
  return false;
}

DW_SHARED bool has_arrived(const TickView& view, int slot, const Plan& plan, const AgentState& state) {
  constexpr float kPatienceSeconds = 2;  // for a crowd that walls keep from packing into a disc
  const GoalOffset goal = offset_to_goals(plan, view.goals, state.position);
  if (length(goal.offset) <= arrival_distance(goal, view.bodies[slot].radius)) return true;
  const bool gives_up = static_cast<float>(state.still_ticks) > kPatienceSeconds * view.settings.tick_rate;
  return plan.gathers && (gives_up || length(goal.offset) < plan.gather_distance) &&
         touches_arrived_companion(view, slot, state.position + goal.offset, gives_up);
}

// For an agent with a goal. It is getting somewhere as long as it keeps leaving its last mark behind.
DW_SHARED void track_journey(const TickView& view, int slot, const Plan& plan, AgentState& state) {
  constexpr float kPaceSeconds = 0.7F;
  const float tick_rate = view.settings.tick_rate;
  const Intent& intent = view.intents[slot];
  const float wished = length_squared(intent.preferred_velocity);
  const float pace = wished > 0 ? clamped(dot(state.velocity, intent.preferred_velocity) / wished, 0.0F, 1.0F) : 0;
  state.pace += (pace - state.pace) * lesser(1 / (kPaceSeconds * tick_rate), 1.0F);

  state.still_ticks = one_more(state.still_ticks);
  if (length(state.position - state.mark) > lesser(view.bodies[slot].radius, intent.max_speed / 2)) {
    state.mark = state.position;
    state.still_ticks = 0;
  }
  const float still_seconds = static_cast<float>(state.still_ticks) / tick_rate;
  const bool stuck =
      still_seconds >= kStuckSeconds &&
      ((intent.flags & kIsStuck) != 0 || still_seconds >= kStuckInQueueSeconds || !waits_its_turn(view, slot));
  const Status on_its_way = plan.partial ? Status::kPartial : Status::kMoving;
  state.status = stuck ? Status::kStuck : on_its_way;
  if (has_arrived(view, slot, plan, state)) {
    state.status = plan.partial ? Status::kUnreachable : Status::kArrived;
    state.still_ticks = 0;
    state.homing_ticks = 0;
    state.pace = 1;
  }
}

DW_SHARED void track_rest(const TickView& view, int slot, AgentState& state) {
  const bool wishes = length_squared(view.intents[slot].preferred_velocity) > 0;
  const bool quiet = !wishes && length_squared(state.velocity) == 0 && view.disturbed[slot] == 0;
  state.still_ticks = quiet ? one_more(state.still_ticks) : 0;
  if (wishes) {
    state.homing_ticks = one_more(state.homing_ticks);
  } else if (is_homing(state, view.settings.tick_rate)) {
    state.homing_ticks = 0;
  }
}

// Faces between where it goes and where it wants to, so that neither jostling nor a small shove spins it round.
DW_SHARED Vec2 turned(Vec2 facing, Vec2 velocity, const Intent& intent, float tick_rate) {
  constexpr float kRadiansPerSecond = 8;
  constexpr float kEasePerSecond = 12;
  const Vec2 target = velocity + intent.preferred_velocity;
  const float size = length(target);
  const bool shoved = length_squared(intent.preferred_velocity) == 0;
  if (size <= intent.max_speed * (shoved ? 0.5F : 0.02F)) return facing;
  float sine = cross(facing, target) / size;
  if (dot(facing, target) < 0) sine = sine < 0 ? -1 : 1;
  const float limit = kRadiansPerSecond / tick_rate;
  const float turn = clamped(sine * lesser(kEasePerSecond / tick_rate, 1.0F), -limit, limit);
  return unit(facing + left_of(facing) * turn) + Vec2{};
}

}  // namespace droveway
