#pragma once

#include "kernels/stages/sweep.h"
#include "kernels/stages/way_to_goal.h"

// The last stretch to a goal that agents share. It finds who stands on the ground that they need, and sends those in
// front on toward its far side. See Gathering.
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

// The middle of the pile. It starts on the far side of the ground, and comes back as the pile grows.
template <class F>
DW_SHARED Vec<F> heart_of(const Rows<F, Gathering>& gathering) {
  return DW_READ(gathering, middle) +
         DW_READ(gathering, lean) *
             (1.0F * greater(DW_READ(gathering, spread) - DW_READ(gathering, core), F{}));
}

// Who is on the ground, or in the crowd that may press round it.
template <class F>
DW_SHARED Mask<F> are_near(const TickView& view, const Rows<F, Gathering>& gathering, const Party<F>& party,
                           const GoalOffset<F>& goal) {
  const F margin = 4 * DW_READ(party.traits, radius) + DW_READ(party.traits, max_speed) * view.settings.agent_horizon;
  return DW_READ(gathering, spread) + DW_READ(gathering, range) > 0.0F &&
         length(goal.offset) < reach_of(gathering, party) + DW_READ(gathering, spread) + margin;
}

// Which of the wanted lanes have no wall between them and a point. `layers` are the holding agents that count as walls.
template <class F>
DW_SHARED Mask<F> have_clear_line(const TickView& view, const Party<F>& party, Vec<F> offset, F radius,
                                  std::uint32_t layers, Mask<F> wanted) {
  using L = Lanes<F>;
  const Vec<F> position = DW_READ(party.state, position);
  Int<F> clear{};
  for (const int lane : LanesIn<F>(wanted)) {
    const Vec2 from = lane_of(position, lane);
    Footing footing{L::get(DW_READ(party.state, floor), lane), L::get(party.height, lane)};
    if (is_walk_clear(view, footing, from, from + lane_of(offset, lane), L::get(radius, lane),
                      layers | faction_bit(view.traits[party.handles.at[lane]].faction)))
      L::set(clear, lane, 1);
  }
  return clear != 0;
}

// An agent that is near its goal.
template <class F>
struct Comer {
  Party<F> party;
  GoalOffset<F> goal;
  Rows<F, Gathering> gathering;
  Vec<F> offset;  // to where distances are measured from: the goal's edge, or a target's centre
  F distance;     // in a straight line
  F walk;         // by its field or route, to which dear ground and congestion add
};

// Who has at most `most` to walk. Where the planner says no, a straight line may still say yes.
template <class F>
DW_SHARED Mask<F> are_within(const TickView& view, const Comer<F>& comer, F most, Mask<F> wanted) {
  const float slack = view.settings.grid.cell_size / 2;
  wanted = wanted && comer.distance <= most;
  if (!any<F>(wanted)) return wanted;
  // Until its field is solved, an agent's walk is just the straight line, which proves nothing.
  const Mask<F> is_level = comer.goal.arrival_radii >= 0.0F;
  const Mask<F> by_planner = comer.walk <= most * 1.02F + slack && comer.walk != comer.distance;
  return wanted && (by_planner || have_clear_line(view, comer.party, comer.offset, splat<F>(kWallSlop), 0,
                                                  wanted && !by_planner && is_level));
}

template <class F>
struct WalkOn {
  Vec<F> offset;    // to where it heads
  Mask<F> is_free;  // to go there, and not only to the goal itself
  Mask<F> is_done;
};

// For agents on their ground. They go on the way that the group came in, as far as those behind need.
template <class F>
DW_SHARED WalkOn<F> walk_on(const TickView& view, const Comer<F>& comer, Mask<F> wanted) {
  const Party<F>& party = comer.party;
  const Vec<F> position = DW_READ(party.state, position);
  const F radius = DW_READ(party.traits, radius);
  const Vec<F> lean = DW_READ(comer.gathering, lean);
  const F depth = DW_READ(comer.gathering, depth);
  const F pull = DW_READ(comer.gathering, pull);
  const auto distance_from = [&](Vec<F> shift) {
    return length(offset_to_goals(party.plan, view.goals, position + shift, party.height, wanted).offset);
  };
  const Vec<F> to_heart = heart_of(comer.gathering) - position;
  const F left = length(to_heart);
  const Vec<F> way = unit(unit(lean) * (1.0F - pull) + unit(to_heart) * pull);
  const Vec<F> offset = way * left;

  const F own = comer.goal.arrival_radii * radius;
  const Mask<F> is_inside = comer.distance <= own;
  const Mask<F> is_deep = is_inside && distance_from(way * -depth) <= own;
  const Mask<F> is_jostled = left < depth * 0.1F && DW_READ(party.state, pace) < 0.6F &&
                             (DW_READ(party.state, notes) & kGoesRound) == 0;
  const F ahead = lesser(left, radius * 0.5F);
  const Mask<F> may_meet_wall = has_walls_near(view.ground, position, radius + ahead, wanted);
  const Mask<F> is_direct = comer.walk <= comer.distance * 1.05F + view.settings.grid.cell_size;
  const Mask<F> sees_goal =
      is_direct || have_clear_line(view, party, comer.offset, splat<F>(kWallSlop), 0, wanted && !is_direct);
  const Mask<F> is_free = sees_goal && (!may_meet_wall || have_clear_line(view, party, way * ahead, radius * 0.9F,
                                                                          kAllLayers, may_meet_wall));
  const Mask<F> is_past = is_inside || (sees_goal && dot(comer.offset, lean) < 0.0F);
  const Mask<F> goes_along = is_past && !is_free;
  const Vec<F> aside =
      choose<F>(cross(DW_READ(comer.gathering, middle) - position, lean) > 0.0F, left_of(offset), right_of(offset));
  const Vec<F> onward = choose<F>(goes_along, (offset + aside * splat<F>(1.0F)) * splat<F>(0.7F), offset);
  const Mask<F> is_at_edge =
      distance_from(unit(choose<F>(goes_along, DW_READ(party.state, velocity), way)) * (radius * 1.0F)) >
      greater(own + DW_READ(comer.gathering, reach), comer.distance);
  return {onward, wanted && (is_free || goes_along),
          wanted && (left < radius || is_deep || is_at_edge || (is_jostled && !goes_along) ||
                     (goes_along && DW_READ(party.state, pace) < 0.3F))};
}

template <class F>
DW_SHARED void approach(const TickView& view, const Slots<F>& slots) {
  constexpr float kInFront = 4096;       // of all that are not near
  constexpr float kMostOfRange = 0.15F;  // that followers close in by, to let others into it
  Int<F> flags = load_integers(view.flags, slots);
  Mask<F> near = (flags & kNearGoal) != 0;
  if (!any<F>(near)) return;
  Comer<F> comer{load_party(view, slots)};
  Party<F>& party = comer.party;
  party.height = heights_in(view, slots);
  // It may have had another order since.
  near = near && DW_READ(party.plan, gathers) != 0;
  flags = near ? flags : flags & ~(kNearGoal | kGoesRound);
  if (!any<F>(near)) return store_integers(view.flags, slots, flags);

  const Vec<F> position = DW_READ(party.state, position);
  const F radius = DW_READ(party.traits, radius);
  Rows<F, Body> body = load_rows<F, Body>(view.bodies, slots);
  Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  comer.goal = offset_to_goals(party.plan, view.goals, position, party.height, near);
  comer.gathering = load_gatherings(view, party, comer.goal, near);
  const Mask<F> is_whole = near && DW_READ(party.plan, partial) == 0;
  const Mask<F> follows = is_whole && DW_READ(comer.gathering, range) > 0.0F;
  const Rows<F, Goal> first = load_rows(view.goals.goals, slots_where<F>(near, DW_READ(party.plan, goals.first)));
  const F beside = follows ? DW_READ(first, radius) : F{};
  comer.offset = choose<F>(follows, DW_READ(first, min) - position, comer.goal.offset);
  comer.distance = length(comer.offset);
  comer.walk = DW_READ(body, to_go) + beside;

  const F range = greater(DW_READ(comer.gathering, range), beside);
  const Mask<F> is_calm = DW_READ(comer.gathering, is_restless) == 0;
  const F own = follows ? range : greater(comer.goal.arrival_radii, F{}) * radius;
  const F reach = is_calm ? reach_of(comer.gathering, party) : F{};
  const Mask<F> on_ground = are_within(view, comer, follows ? greater(own, reach) : own + reach, near);
  // The host learns of the group's lean from those who step on, so none stops in that very tick.
  const Mask<F> was_on = on_ground && (DW_READ(party.state, notes) & kOnItsGround) != 0;
  const F inner = greater(range - lesser(kMostOfRange * range, DW_READ(comer.gathering, depth)), beside);
  Mask<F> is_done = are_within(view, comer, follows ? inner : own, on_ground && (follows || !is_whole || !is_calm));

  Vec<F> wish = DW_READ(intent, preferred_velocity);
  const Mask<F> walks_on = on_ground && is_whole && is_calm && !follows;
  if (any<F>(walks_on)) {
    const WalkOn<F> onward = walk_on(view, comer, walks_on);
    wish = choose<F>(onward.is_free, head_for(onward.offset, DW_READ(party.traits, max_speed), view.settings.tick_rate),
                     wish);
    is_done = is_done || (was_on && onward.is_done);
  }

  const Vec<F> lean = DW_READ(comer.gathering, lean);
  const Vec<F> inward = choose<F>(is_whole && !follows, heart_of(comer.gathering) - position, comer.offset);
  const Mask<F> goes_behind = is_done && follows && is_calm && DW_READ(comer.gathering, pull) > 0.0F &&
                              length(lean) > 0.3F && dot(unit(inward), unit(lean)) > -0.95F &&
                              DW_READ(party.state, pace) > 0.3F;
  if (any<F>(goes_behind)) {
    const Vec<F> in = unit(inward);
    const Vec<F> round = choose<F>(cross(inward, lean) > 0.0F, left_of(in), right_of(in)) +
                         in * clamped((comer.distance - inner) / radius + 0.5F, splat<F>(-0.5F), splat<F>(0.5F));
    wish = choose<F>(goes_behind, unit(round) * DW_READ(party.traits, max_speed), wish);
    is_done = is_done && !goes_behind;
  }
  const F in_line = DW_READ(body, to_go) - kInFront + (is_calm ? 2 * dot(inward, lean) : F{});
  DW_WRITE(body, to_go, on_ground ? in_line : DW_READ(body, to_go));
  DW_WRITE(intent, preferred_velocity, choose<F>(is_done, {}, wish));
  DW_WRITE(intent, corner, choose<F>(follows, DW_READ(first, min), DW_READ(intent, corner)));
  const Mask<F> is_direct = on_ground || dot(unit(wish), unit(comer.offset)) > 0.9F;
  flags = (near && is_direct && comer.distance < reach + own + DW_READ(comer.gathering, spread) * 0.5F) ||
                  (flags & kGoesRound) != 0
              ? flags & ~kIsSlowed
              : flags;
  const Mask<F> looks = near && is_calm && (flags & kIsStuck) == 0 &&
                        (!on_ground || (!follows && is_whole && length(inward) > DW_READ(comer.gathering, core))) &&
                        dot(unit(inward), unit(lean)) > -0.9F;
  flags |= bits_if<F>(on_ground, kOnItsGround) | bits_if<F>(is_done, kIsFarEnough) | bits_if<F>(follows, kFollows) |
           (looks ? ((!is_direct ? cross(comer.offset, wish) : cross(inward, lean)) > 0.0F ? Int<F>{} + kLooksLeft
                                                                                           : Int<F>{} + kLooksRight)
                  : Int<F>{});
  store_rows(view.bodies, slots, body);
  store_rows(view.intents, slots, intent);
  store_integers(view.flags, slots, flags);
}

}  // namespace droveway
