#pragma once

#include "kernels/stages/gathering.h"
#include "kernels/stages/sweep.h"

// The last stretch to a goal that agents share. It finds who stands on the ground that they need, sends those in front
// on toward its far side, and tells those behind which way round to look for room.
namespace droveway {

// With less of a lean than this a crowd comes from all sides, and no side has more room than another.
inline constexpr float kLeastLean = 0.15F;

// Agents that are near their goals.
template <class F>
struct Comers {
  Party<F> party;
  GoalOffset<F> goal;
  Rows<F, Gathering> gathering;
  Vec<F> offset;  // to where distances are measured from: the goal's edge, or a target's centre
  F distance;     // in a straight line
  F walk;         // by its field or route, to which dear ground and congestion add
};

// What one of them does next.
template <class F>
struct Onward {
  Vec<F> wish;
  Mask<F> is_far_enough;
};

// Which of the wanted lanes can slide a disc by `offset`. `layers` are the holding agents that count as walls.
template <class F>
DW_SHARED Mask<F> have_clear_line(const TickView& view, const Party<F>& party, Vec<F> offset, F radius,
                                  std::uint32_t layers, Mask<F> wanted) {
  using L = Lanes<F>;
  Int<F> clear{};
  for (const int lane : LanesIn<F>(wanted)) {
    const Vec2 from = lane_of(DW_READ(party.state, position), lane);
    Footing footing{L::get(DW_READ(party.state, floor), lane), L::get(party.height, lane)};
    if (is_walk_clear(view, footing, from, from + lane_of(offset, lane), L::get(radius, lane),
                      layers | faction_bit(view.traits[party.handles.at[lane]].faction)))
      L::set(clear, lane, 1);
  }
  return clear != 0;
}

// Who has at most `most` to walk. Where the planner says no, a clear straight line may still say yes.
template <class F>
DW_SHARED Mask<F> are_within(const TickView& view, const Comers<F>& comers, F most, Mask<F> wanted) {
  wanted = wanted && comers.distance <= most;
  // Until its field is solved, an agent's walk is just the straight line, which proves nothing.
  const Mask<F> by_planner = comers.walk <= most * 1.02F + view.settings.grid.cell_size / 2 &&
                             (magnitude(comers.walk - comers.distance) > kWallSlop / 16 || comers.distance == 0.0F);
  return wanted && (by_planner || have_clear_line(view, comers.party, comers.offset, splat<F>(kWallSlop), 0,
                                                  wanted && !by_planner && comers.goal.arrival_radii >= 0.0F));
}

// A route ends at one point of an area, which may be far behind an agent that has gone round the pile.
template <class F>
DW_SHARED Vec<F> way_to_nearest(const TickView& view, const Comers<F>& comers, Vec<F> wish, Mask<F> wanted) {
  const Party<F>& party = comers.party;
  wanted = wanted && is(DW_READ(party.plan, mode), Mode::kRoute) && comers.goal.arrival_radii == 0.0F &&
           comers.distance < comers.walk &&
           comers.distance < DW_READ(comers.gathering, reach) + DW_READ(comers.gathering, spread);
  if (!any<F>(wanted)) return wish;
  const Mask<F> is_clear =
      have_clear_line(view, party, comers.goal.offset, kSlimmed * DW_READ(party.traits, radius), kAllLayers, wanted);
  return choose<F>(is_clear, head_for(comers.goal.offset, DW_READ(party.traits, max_speed), view.settings.tick_rate),
                   wish);
}

// Square to `way`, on the side of the lean.
template <class F>
DW_SHARED Vec<F> aside(Vec<F> way, Vec<F> inward, Vec<F> lean) {
  return choose<F>(cross(inward, lean) > 0.0F, left_of(way), right_of(way));
}

// For agents on the ground of a move. They go on the way that the group came in, as far as those behind need.
template <class F>
DW_SHARED Onward<F> walk_on(const TickView& view, const Comers<F>& comers, Vec<F> to_goal, Mask<F> wanted) {
  const Party<F>& party = comers.party;
  const Vec<F> position = DW_READ(party.state, position);
  const F radius = DW_READ(party.traits, radius);
  const Vec<F> lean = DW_READ(comers.gathering, lean);
  const F depth = DW_READ(comers.gathering, depth);
  const F pull = DW_READ(comers.gathering, pull);
  const auto distance_after = [&](Vec<F> shift) {
    return length(offset_to_goals(party.plan, view.goals, position + shift, party.height, wanted).offset);
  };
  const Vec<F> to_heart = DW_READ(comers.gathering, heart) - position;
  const F left = length(to_heart);
  Vec<F> way = unit(unit(lean) * (1.0F - pull) + unit(to_heart) * pull);

  const F own = comers.goal.arrival_radii * radius;
  const Mask<F> is_inside = comers.distance <= own;
  const Mask<F> sees_goal =
      are_within(view, comers, comers.distance * 1.03F + view.settings.grid.cell_size / 2, wanted);
  const Mask<F> may_meet_wall = has_walls_near(view.ground, position, 1.5F * radius, wanted);
  const Mask<F> meets_wall =
      may_meet_wall && !have_clear_line(view, party, way * (radius / 2), kSlimmed * radius, kAllLayers, may_meet_wall);
  const Mask<F> is_past = is_inside || (sees_goal && dot(comers.offset, lean) < 0.0F);
  const Mask<F> is_deep = is_inside && distance_after(way * -depth) <= own;
  // A wall inside an area may be all that the area is there for, so they close up along it.
  const Mask<F> lines_wall = meets_wall && comers.distance == 0.0F;
  way = choose<F>(lines_wall, unit(way + aside(way, to_heart, lean)), way);
  const Vec<F> step = unit(choose<F>(lines_wall, DW_READ(party.state, velocity), way)) * radius;
  const Mask<F> is_at_edge = distance_after(step) > greater(own + DW_READ(comers.gathering, reach), comers.distance);

  const Vec<F> wish = head_for(way * left, DW_READ(party.traits, max_speed), view.settings.tick_rate);
  return {choose<F>(is_past || (sees_goal && !meets_wall), wish, to_goal),
          (sees_goal && (left < radius || is_at_edge)) || is_deep || DW_READ(comers.gathering, is_passed) != 0};
}

// For followers. They come a little inside their range if others have yet to get into it, and if it cannot hold them
// all, the first go on round to the far side.
template <class F>
DW_SHARED Onward<F> close_in(const TickView& view, const Comers<F>& comers, Vec<F> to_goal, F range, F beside,
                             Mask<F> wanted) {
  constexpr float kFarSideCosine = 0.95F;
  const F radius = DW_READ(comers.party.traits, radius);
  const Vec<F> lean = DW_READ(comers.gathering, lean);
  const F inner = greater(range - lesser(kMostInsideRange * range, DW_READ(comers.gathering, depth)), beside);
  const Mask<F> is_in = are_within(view, comers, inner, wanted);
  const Vec<F> inward = unit(comers.offset);
  const Mask<F> goes_behind = is_in && DW_READ(comers.gathering, pull) > 0.0F &&
                              DW_READ(comers.gathering, is_restless) == 0 && length(lean) > 2 * kLeastLean &&
                              dot(inward, unit(lean)) > -kFarSideCosine;
  const F closing = clamped((comers.distance - inner) / radius + 0.5F, splat<F>(-0.5F), splat<F>(0.5F));
  const Vec<F> round = unit(aside(inward, inward, lean) + inward * closing) * DW_READ(comers.party.traits, max_speed);
  return {choose<F>(goes_behind, round, to_goal), is_in && !goes_behind};
}

// kLooksLeft or kLooksRight for those that would do better round the pile than against it. `inward` leads to its
// middle.
template <class F>
DW_SHARED Int<F> side_to_look(const TickView& view, const Comers<F>& comers, Vec<F> wish, Vec<F> inward,
                              Mask<F> on_ground) {
  constexpr float kInLineCosine = 0.9F;
  const Vec<F> lean = DW_READ(comers.gathering, lean);
  const Mask<F> looks = DW_READ(comers.gathering, is_restless) == 0 && length(lean) > kLeastLean &&
                        dot(unit(inward), unit(lean)) > -kInLineCosine &&
                        !have_lost_patience(view, comers.gathering, comers.party);
  // A way that bends toward the goal has a wall on its inner side.
  const Mask<F> bends = !on_ground && dot(unit(wish), unit(comers.offset)) < kInLineCosine;
  const F leftward = bends ? cross(comers.offset, wish) : cross(inward, lean);
  return looks ? (leftward > 0.0F ? Int<F>{} + kLooksLeft : Int<F>{} + kLooksRight) : Int<F>{};
}

template <class F>
DW_SHARED void approach(const TickView& view, const Slots<F>& slots) {
  constexpr float kInFront = 4096;  // of all who are not on the ground
  Int<F> flags = load_integers(view.flags, slots);
  Mask<F> near = (flags & kNearGoal) != 0;
  if (!any<F>(near)) return;
  Comers<F> comers{load_party(view, slots)};
  Party<F>& party = comers.party;
  party.height = heights_in(view, slots);
  near = near && DW_READ(party.plan, gathers) != 0 && (flags & kWatchesTraffic) != 0;  // it may have a new order
  flags = near ? flags : flags & ~(kNearGoal | kGoesRound);
  store_integers(view.flags, slots, flags);
  if (!any<F>(near)) return;

  const Vec<F> position = DW_READ(party.state, position);
  Rows<F, Body> body = load_rows<F, Body>(view.bodies, slots);
  Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  comers.goal = offset_to_goals(party.plan, view.goals, position, party.height, near);
  comers.gathering = load_gatherings(view, party, comers.goal, near);
  const Mask<F> is_whole = near && DW_READ(party.plan, partial) == 0;
  const Mask<F> follows = is_whole && DW_READ(comers.gathering, range) > 0.0F;
  const Rows<F, Goal> first = load_rows(view.goals.goals, slots_where<F>(near, DW_READ(party.plan, goals.first)));
  const F beside = follows ? DW_READ(first, radius) : F{};
  comers.offset = choose<F>(follows, DW_READ(first, min) - position, comers.goal.offset);
  comers.distance = length(comers.offset);
  comers.walk = DW_READ(body, to_go) + beside;

  const Mask<F> is_calm = DW_READ(comers.gathering, is_restless) == 0;
  const F range = greater(DW_READ(comers.gathering, range), beside);
  const F own = greater(comers.goal.arrival_radii, F{}) * DW_READ(party.traits, radius);
  const F reach = is_calm ? reach_of(comers.gathering, party) : F{};
  const Mask<F> on_ground = are_within(view, comers, follows ? greater(range, reach) : own + reach, near);

  const Vec<F> to_goal = way_to_nearest(view, comers, DW_READ(intent, preferred_velocity), near);
  const Mask<F> walks_on = on_ground && is_whole && is_calm && !follows;
  Onward<F> onward{to_goal,
                   on_ground && !walks_on && !follows && comers.goal.arrival_radii >= 0.0F && comers.distance <= own};
  if (any<F>(walks_on)) {
    const Onward<F> walked = walk_on(view, comers, to_goal, walks_on);
    onward = {choose<F>(walks_on, walked.wish, to_goal), onward.is_far_enough || (walks_on && walked.is_far_enough)};
  }
  if (any<F>(follows && on_ground)) {
    const Onward<F> closed = close_in(view, comers, to_goal, range, beside, follows && on_ground);
    onward = {choose<F>(follows, closed.wish, onward.wish), onward.is_far_enough || closed.is_far_enough};
  }

  const Vec<F> inward = choose<F>(is_whole && !follows, DW_READ(comers.gathering, heart) - position, comers.offset);
  const Mask<F> may_settle = on_ground && (!walks_on || length(inward) <= DW_READ(comers.gathering, core));
  flags |= (near && !may_settle ? side_to_look(view, comers, onward.wish, inward, on_ground) : Int<F>{}) |
           bits_if<F>(on_ground, kOnItsGround) | bits_if<F>(onward.is_far_enough, kIsFarEnough) |
           bits_if<F>(follows, kFollows);
  flags = on_ground || (flags & kGoesRound) != 0 ? flags & ~kIsSlowed : flags;
  const F further_on = is_calm ? -2 * dot(inward, DW_READ(comers.gathering, lean)) : F{};
  DW_WRITE(body, to_go, on_ground ? DW_READ(body, to_go) - further_on - kInFront : DW_READ(body, to_go));
  DW_WRITE(intent, preferred_velocity, choose<F>(onward.is_far_enough, {}, onward.wish));
  DW_WRITE(intent, corner, choose<F>(follows, DW_READ(first, min), DW_READ(intent, corner)));
  store_rows(view.bodies, slots, body);
  store_rows(view.intents, slots, intent);
  store_integers(view.flags, slots, flags);
}

}  // namespace droveway
