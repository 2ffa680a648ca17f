#pragma once

#include "kernels/stages/gathering.h"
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
    const bool ahead =
        (other.rank == self.rank && other.to_go < self.to_go) || (merging && dot(apart, way + other_way) > 0);
    if (ahead && (view.flags[other_slot] & kIsStuck) == 0 && length_squared(apart) <= near * near) return true;
  }
  return false;
}

// True if it touches a body that stands on its goal, or one that has had to settle short of much the same place under
// another order.
DW_SHARED bool is_goal_taken(const TickView& view, int slot, Vec2 goal) {
  constexpr float kTouching = 1.1F;  // in summed radii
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
    const Vec2 its_goal = view.traits[view.handles[other_slot]].aim;
    const float half_way = length(own - goal) / 2;
    if ((other.rank & kSeniorityMask) != 0 && length(its_goal - goal) < half_way &&
        length(its_goal - position) > half_way)
      return true;
  }
  return false;
}

// For agents that are near their goals: those that the pile stops, on their ground or for want of room on it.
template <class F>
DW_SHARED Mask<F> join_pile(const TickView& view, const Movers<F>& movers, const Rows<F, Gathering>& gathering) {
  constexpr float kLeastSeconds = 0.2F;  // in which it may yet roll off the one that it has met
  constexpr float kBlockedPace = 0.3F;
  constexpr float kLongestWaitSeconds = 5;  // for room, while others are finding some
  const Rows<F, AgentState>& state = movers.party.state;
  const auto has_tried_for = [&](float seconds) {
    return is_longer(DW_READ(state, trying_ticks), splat<F>(seconds), view.settings.tick_rate);
  };
  const F wished = length_squared(movers.wish);
  const Mask<F> is_blocked = has_tried_for(kLeastSeconds) &&
                             dot(DW_READ(state, velocity), movers.wish) <= wished / 20 &&
                             length_squared(DW_READ(state, velocity)) <= kBlockedPace * kBlockedPace * wished;
  const Mask<F> finds_it_full = have_lost_patience(view, gathering, movers.party) &&
                                (DW_READ(gathering, is_filling) == 0 || has_tried_for(kLongestWaitSeconds));
  return (movers.findings & kMeetsPile) != 0 && (movers.flags & (kLooksLeft | kLooksRight)) == 0 && is_blocked &&
         ((movers.flags & kOnItsGround) != 0 || finds_it_full);
}

// Who is going round the pile, and has been stopped by a wall. It is true every few ticks for as long as that lasts.
template <class F>
DW_SHARED Mask<F> find_dead_end(const TickView& view, const Movers<F>& movers, Int<F> contacts) {
  const Int<F> still_ticks = DW_READ(movers.party.state, still_ticks);
  return (movers.findings & kGoesRound) != 0 && (movers.flags & kOnItsGround) == 0 && (contacts & kTouchesWall) != 0 &&
         (still_ticks & 7) == 0 && is_longer(still_ticks, splat<F>(0.5F), view.settings.tick_rate);
}

// Also notes who is near its goal.
template <class F>
DW_SHARED Mask<F> have_arrived(const TickView& view, Movers<F>& movers, Mask<F> wanted) {
  using L = Lanes<F>;
  constexpr float kTryingSeconds = 2;
  Party<F>& party = movers.party;
  const Vec<F> position = DW_READ(party.state, position);
  const GoalOffset<F> goal = offset_to_goals(party.plan, view.goals, position, party.height, wanted);
  Mask<F> arrived = length(goal.offset) <= goal.arrival_radii * DW_READ(party.traits, radius);
  Mask<F> gives_up = wanted && DW_READ(party.plan, stays) != 0 &&
                     is_longer(DW_READ(party.state, trying_ticks), splat<F>(kTryingSeconds), view.settings.tick_rate);

  const Mask<F> gathers = wanted && DW_READ(party.plan, gathers) != 0;
  if (any<F>(gathers)) {
    const Rows<F, Gathering> gathering = load_gatherings(view, party, goal, gathers);
    const Mask<F> near = gathers && are_near(view, gathering, party, goal);
    const Mask<F> is_calm = !gathers || DW_READ(gathering, is_restless) == 0;
    if (any<F>(near))
      arrived = near ? (movers.flags & kIsFarEnough) != 0 || (is_calm && join_pile(view, movers, gathering)) : arrived;
    gives_up = gives_up && is_calm;
    DW_WRITE(party.state, notes, DW_READ(party.state, notes) | bits_if<F>(near, kNearGoal));
  }

  if (!any<F>(gives_up)) return wanted && arrived;

  // Something other than the pile is in its way.
  const Mask<F> on_ground = (movers.flags & kOnItsGround) != 0;
  const Mask<F> may_be_taken = (movers.findings & kSeesRest) != 0 && goal.arrival_radii >= 0.0F;
  const Mask<F> stands =
      is_longer(DW_READ(party.state, still_ticks), splat<F>(kTryingSeconds / 2), view.settings.tick_rate);
  Int<F> settles{};
  const Mask<F> is_walled =
      on_ground && stands && ((movers.flags & (kInQueue | kGoesRound)) == 0 || (movers.flags & kIsStuck) != 0);
  for (const int lane : LanesIn<F>(gives_up && !arrived && (may_be_taken || is_walled))) {
    const int slot = movers.slots.at[lane];
    if ((L::get(is_walled, lane) != 0 && !waits_its_turn(view, slot)) ||
        (L::get(may_be_taken, lane) != 0 && is_goal_taken(view, slot, lane_of(position + goal.offset, lane))))
      L::set(settles, lane, 1);
  }
  return wanted && (arrived || settles != 0);
}

}  // namespace droveway
