#pragma once

#include "kernels/core/hash.h"
#include "kernels/stages/steering.h"

// The last stage: makes the move, within the walls, and decides who has arrived.
namespace droveway {

struct Advanced {
  std::uint64_t hash;
  bool noticed;  // the host has to look at this agent
};

// Arrival spreads by touch, so that a group gathers round its goal and does not fight for it.
DW_SHARED bool touches_arrived_companion(const TickView& view, int slot) {
  const Body& self = view.bodies[slot];
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const Body& other = view.bodies[view.neighbours[k * view.neighbour_stride + slot]];
    const float touching = (self.radius + other.radius) * 1.1F;
    if (other.to_go < 0 && ((other.rank ^ self.rank) & kSeniorityMask) == 0 &&
        length_squared(other.position - self.position) <= touching * touching) {
      return true;
    }
  }
  return false;
}

DW_SHARED bool has_arrived(const TickView& view, int slot, const Plan& plan, Vec2 position) {
  const Body& body = view.bodies[slot];
  const float distance = length(nearest_in_goal(plan.goal, view.goal_corners, position) - position);
  if (distance <= arrival_distance(plan.goal, body.radius)) return true;
  return body.to_go < plan.gather_distance && touches_arrived_companion(view, slot);
}

DW_SHARED Advanced advance(const TickView& view, int slot) {
  constexpr float kRestingSpeed = 0.01F;
  const TickSettings& settings = view.settings;
  const Body& body = view.bodies[slot];
  const Intent& intent = view.intents[slot];
  const AgentTraits& traits = view.traits[body.handle];
  AgentState state = view.states[body.handle];
  const Status before = state.status;

  Vec2 shift = view.trials[0][slot].shift;
  const bool resting = settings.crowd_rules && body.rank < kUnderWay;
  if (resting && length(shift) * settings.tick_rate < kRestingSpeed) shift = {};
  shift = slide_along_walls(view.ground, body.position, body.radius, shift, intent.max_speed / settings.tick_rate);
  state.position = body.position + shift + Vec2{};  // adding zero turns -0 into 0
  state.velocity = shift * settings.tick_rate + Vec2{};
  state.neighbour_reach = intent.neighbour_reach;
  state.stray = view.strays[slot] != 0;

  const Plan& plan = view.plans[traits.plan];
  if (plan.mode >= Mode::kField && is_under_way(before) && has_arrived(view, slot, plan, state.position)) {
    state.status = before == Status::kPartial ? Status::kUnreachable : Status::kArrived;
  }
  view.states[body.handle] = state;
  const std::uint64_t hash =
      mix(mix(mix(traits.id, std::uint64_t{static_cast<std::uint8_t>(state.status)} << 56U), state.position),
          state.velocity);
  return {hash, state.status != before || state.stray};
}

}  // namespace droveway
