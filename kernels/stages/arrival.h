#pragma once

#include "kernels/stages/approach.h"
#include "kernels/stages/neighbour_list.h"
#include "kernels/stages/right_of_way.h"

// Decides who has arrived: one that stands on its ground and cannot usefully go further in, or that has found it full.
namespace droveway {

// Agents that have made their move, with what the earlier stages knew of them.
template <class F>
struct Movers {
  Slots<F> slots;
  Party<F> party;
  Vec<F> wish;
  F max_speed;
  Int<F> flags;
  Int<F> findings;  // see Own
};

// Waiting in a queue is not being stuck, until the agent at its head is.
DW_SHARED bool waits_its_turn(const TickView& view, int slot) {
  const Vec2 way = unit(view.intents[slot].preferred_velocity);
  const Body& self = view.bodies[slot];
  Neighbours<float> neighbours(view, {{slot}});
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const int other_slot = neighbours.next();
    const Body& other = view.bodies[other_slot];
    const Vec2 apart = view.trials[other_slot].position - view.trials[slot].position;
    const float near = (self.radius + other.radius) * 1.5F;
    const Vec2 other_way = unit(view.intents[other_slot].preferred_velocity);
    const bool merging = (view.flags[other_slot] & kInQueue) != 0 && dot(way, other_way) > 0;
    const bool ahead = other.rank == self.rank ? other.to_go < self.to_go : merging && dot(apart, way + other_way) > 0;
    if (ahead && (view.flags[other_slot] & kIsStuck) == 0 && length_squared(apart) <= near * near) return true;
  }
  return false;
}

// True if it touches a body that stands on its goal, or one that has settled for much the same place under another
// order.
DW_SHARED bool is_goal_taken(const TickView& view, int slot, Vec2 goal) {
  const Body& self = view.bodies[slot];
  const Vec2 own = view.trials[slot].position;
  Neighbours<float> neighbours(view, {{slot}});
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const int other_slot = neighbours.next();
    const Body& other = view.bodies[other_slot];
    const Vec2 position = view.trials[other_slot].position;
    if ((other.rank & kUnderWay) != 0 || length(position - own) > (self.radius + other.radius) * kTouching) continue;
    if (is_of_pile(self.rank, view.flags[slot], other.rank)) continue;
    if (length(position - goal) < other.radius + self.radius / 2) return true;
    if ((other.rank & kSeniorityMask) != 0 &&
        length(view.traits[view.handles[other_slot]].aim - goal) < length(own - goal) / 2)
      return true;
  }
  return false;
}

// Also notes who is near its goal.
template <class F>
DW_SHARED Mask<F> have_arrived(const TickView& view, Movers<F>& movers, Int<F> still_ticks, Int<F> trying_ticks,
                               Mask<F> wanted) {
  using L = Lanes<F>;
  constexpr float kStillSeconds = 1;
  constexpr float kTryingSeconds = 2;
  const float tick_rate = view.settings.tick_rate;
  Party<F>& party = movers.party;
  const Vec<F> position = DW_READ(party.state, position);
  const GoalOffset<F> goal = offset_to_goals(party.plan, view.goals, position, party.height, wanted);
  Mask<F> arrived = length(goal.offset) <= goal.arrival_radii * DW_READ(party.traits, radius);
  Mask<F> gives_up =
      wanted && DW_READ(party.plan, stays) != 0 && L::to_float(trying_ticks) > kTryingSeconds * tick_rate;
  const Mask<F> on_ground = (movers.flags & kOnItsGround) != 0;

  const Mask<F> gathers = wanted && DW_READ(party.plan, gathers) != 0;
  if (any<F>(gathers)) {
    const Rows<F, Gathering> gathering = load_gatherings(view, party, goal, gathers);
    const Mask<F> near = gathers && are_near(view, gathering, party, goal);
    const Mask<F> is_calm = !gathers || DW_READ(gathering, is_restless) == 0;
    const Mask<F> is_blocked = length(DW_READ(party.state, velocity)) < 0.3F * length(movers.wish) &&
                               L::to_float(trying_ticks) >= 0.2F * tick_rate;
    const Mask<F> is_filling = DW_READ(gathering, is_filling) != 0;
    const F patience = (0.5F + DW_READ(gathering, patience) / greater(movers.max_speed, splat<F>(kTiny))) *
                       (is_filling ? splat<F>(3.0F) : splat<F>(1));
    const Mask<F> finds_it_full = (!is_filling && L::to_float(still_ticks) > kStillSeconds * tick_rate) ||
                                  L::to_float(trying_ticks) > patience * tick_rate;
    const Mask<F> settles =
        is_calm && (movers.findings & kMeetsPile) != 0 &&
        (on_ground && (movers.flags & (kLooksLeft | kLooksRight)) == 0
             ? is_blocked || L::to_float(trying_ticks) > 1.0F * tick_rate
             : finds_it_full || (on_ground && L::to_float(still_ticks) > 1.0F * tick_rate));
    arrived = near ? (movers.flags & kIsFarEnough) != 0 || settles : arrived;
    gives_up = gives_up && is_calm;
    DW_WRITE(party.state, notes, DW_READ(party.state, notes) | bits_if<F>(near, kNearGoal));
  }

  Int<F> yields{};
  const Mask<F> may_be_taken = (movers.findings & kSeesRest) != 0 && goal.arrival_radii >= 0.0F;
  for (const int lane : LanesIn<F>(gives_up && !arrived && (may_be_taken || on_ground))) {
    const int slot = movers.slots.at[lane];
    if (L::get(on_ground, lane) != 0 ? !waits_its_turn(view, slot) && (view.flags[slot] & (kInQueue | kGoesRound)) == 0
                                     : is_goal_taken(view, slot, lane_of(position + goal.offset, lane)))
      L::set(yields, lane, 1);
  }
  return wanted && (arrived || yields != 0);
}

}  // namespace droveway
