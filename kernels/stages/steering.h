#pragma once

#include "kernels/stages/field_sample.h"
#include "kernels/stages/goal.h"
#include "kernels/stages/traffic.h"

// Copies each agent into sorted order, and finds the velocity that it would take if it were alone.
namespace droveway {

struct Wish {
  Vec2 velocity;
  float to_go = 0;
  bool stray = false;
};

// The walls that this agent's plans take into account.
DW_SHARED WallsView ground_for(const TickView& view, const AgentTraits& traits) {
  WallsView ground = view.ground;
  ground.planned_for |= faction_bit(traits.faction);
  return ground;
}

// Full speed, but ending just past the point, so that the agent's centre gets inside an area.
DW_SHARED Vec2 head_for(Vec2 offset, float max_speed, float tick_rate) {
  constexpr float kOvershoot = 0.01F;
  const float distance = length(offset);
  return offset * (lesser(max_speed, (distance + kOvershoot) * tick_rate) / greater(distance, kTiny));
}

// The goal is in line of sight where the field costs no more than the straight line, and points along it.
// Asking the field needs no ray, and a line that near its heading always leads downhill.
DW_SHARED bool in_line_of_sight(const FieldSample& sample, Vec2 to_goal, float cell_size) {
  constexpr float kCosineOfTenDegrees = 0.985F;
  const float distance = length(to_goal);
  return sample.cost <= distance * 1.01F + cell_size &&
         dot(sample.heading, to_goal) >= kCosineOfTenDegrees * length(sample.heading) * distance;
}

// True if a short walk with no wall in the way ends at the goal. That walk may cross cells that point away.
DW_SHARED bool can_finish(const WallsView& ground, Vec2 position, const GoalOffset& goal, float radius) {
  const Vec2 to_goal = goal.offset;
  const float left = length(to_goal) - arrival_distance(goal, radius);
  if (left > 1.5F * ground.grid.cell_size) return false;
  const Vec2 end = position + unit(to_goal) * greater(left, 0.0F);
  return can_walk(ground, walls_near(ground, position, radius + left), position, end, radius);
}

DW_SHARED Wish follow_field(const TickView& view, const Plan& plan, const AgentState& state,
                            const AgentTraits& traits) {
  const TickSettings& settings = view.settings;
  const WallsView ground = ground_for(view, traits);
  const FieldView field{settings.grid, view.field_directory + plan.field, view.field_tiles};
  const FieldSample sample = sample_field(ground, field, state.position, traits.radius);
  const GoalOffset goal = offset_to_goals(plan, view.goals, state.position);
  const Vec2 to_goal = goal.offset;
  if (!sample.found) {  // the host answers by the next tick, with a larger field or a place to rejoin it
    const Vec2 back = head_for(traits.aim - state.position, traits.max_speed, settings.tick_rate);
    return {state.stray ? back : state.velocity, kHuge, true};
  }
  const Vec2 straight = head_for(to_goal, traits.max_speed, settings.tick_rate);
  if (sample.at_goal || can_finish(ground, state.position, goal, traits.radius)) {
    return {straight, sample.cost};
  }
  if (sample.at_link) return {head_for(sample.heading, traits.max_speed, settings.tick_rate), sample.cost};
  const bool in_sight = in_line_of_sight(sample, to_goal, settings.grid.cell_size);
  const Vec2 velocity = in_sight ? straight : unit(sample.heading) * traits.max_speed;
  if (sample.anchor.x < 0 || !is_head_on(ground, state.position, traits.radius, velocity)) {
    return {velocity, sample.cost};
  }
  const Vec2 centre = next_centre(ground, field, sample.anchor, state.position, traits.radius);
  return {head_for(centre - state.position, traits.max_speed, settings.tick_rate), sample.cost};
}

DW_SHARED Wish follow_route(const TickView& view, const Plan& plan, const AgentState& state,
                            const AgentTraits& traits) {
  Vec2 offset = traits.aim - state.position;
  const float to_go = length(offset) + traits.route_left;
  if (to_go < traits.radius) offset = offset_to_goals(plan, view.goals, state.position).offset;
  return {head_for(offset, traits.max_speed, view.settings.tick_rate), to_go};
}

DW_SHARED Wish make_for_goal(const TickView& view, const Plan& plan, const AgentState& state,
                             const AgentTraits& traits) {
  Wish wish =
      plan.mode == Mode::kField ? follow_field(view, plan, state, traits) : follow_route(view, plan, state, traits);
  if (plan.stays && traits.max_acceleration > 0 && !wish.stray) {
    const float distance = greater(wish.to_go, traits.radius / 16);
    wish.velocity = capped(wish.velocity, root(1.5F * traits.max_acceleration * distance));
  }
  if (plan.eases) {
    wish.velocity = capped(wish.velocity, greater(wish.to_go / view.settings.agent_horizon, traits.max_speed / 8));
  }
  return wish;
}

// The place beside a wall that an agent is about to pass, if there is one. A stuck agent claims none, which hands a
// gridlock back to seniority.
DW_SHARED Vec2 corner_ahead(const TickView& view, const Plan& plan, const AgentState& state, const AgentTraits& traits,
                            Vec2 wish) {
  constexpr float kRadiiAhead = 5;
  const Vec2 none{kHuge, kHuge};
  if (state.status == Status::kStuck) return none;
  if (plan.mode == Mode::kRoute) return traits.route_left > 0 ? traits.aim : none;
  const Vec2 ahead = state.position + unit(wish) * (kRadiiAhead * traits.radius);
  const float near = traits.radius + 2 * view.settings.grid.cell_size;
  for (const WallRef& ref : walls_near(view.ground, ahead, near)) {
    if (distance_to_wall(view.ground.walls[ref.wall], ahead) < near) return ahead;
  }
  return none;
}

// True if just ahead two walls leave room for only a few abreast.
DW_SHARED bool nears_narrows(const WallsView& ground, const Body& body, Vec2 wish) {
  constexpr float kRadiiAhead = 3;
  constexpr float kFacingCosine = -0.5F;
  const Vec2 ahead = body.position + unit(wish) * (kRadiiAhead * body.radius);
  const float width = narrow_width(body.radius, ground.grid.cell_size);
  const WallRefs near = walls_near(ground, ahead, width);
  const auto bounds_passage = [&](const WallRef& ref) {
    return blocks(ground.walls[ref.wall], ground.planned_for) && faces(ground.walls[ref.wall], ahead);
  };
  WallContact nearest{{}, width / 2};
  for (const WallRef& ref : near) {
    const WallContact contact = wall_contact(ground.walls[ref.wall], ahead, 0);
    if (bounds_passage(ref) && contact.gap < nearest.gap) nearest = contact;
  }
  if (nearest.gap >= width / 2) return false;
  for (const WallRef& ref : near) {
    const WallContact contact = wall_contact(ground.walls[ref.wall], ahead, 0);
    if (bounds_passage(ref) && contact.gap + nearest.gap < width && dot(contact.normal, nearest.normal) < kFacingCosine)
      return true;
  }
  return false;
}

// It gives up in the end, so that two agents sent to one point come to rest.
DW_SHARED bool is_homing(const AgentState& state, float tick_rate) {
  constexpr float kHomingSeconds = 4;
  return static_cast<float>(state.homing_ticks) < kHomingSeconds * tick_rate;
}

DW_SHARED Vec2 way_home(const AgentState& state, const AgentTraits& traits, float tick_rate) {
  constexpr float kEasePerSecond = 6;
  const Vec2 offset = traits.aim - state.position;
  const float distance = length(offset);
  if (distance < traits.radius / 25 || !is_homing(state, tick_rate)) return {};
  const Vec2 velocity = offset * lesser(kEasePerSecond, tick_rate);
  return traits.max_acceleration > 0 ? capped(velocity, root(traits.max_acceleration * distance)) : velocity;
}

// The Intent::flags that owe nothing to other agents.
DW_SHARED std::int32_t own_flags(const AgentState& state, const AgentTraits& traits, const Wish& wish) {
  return static_cast<std::int32_t>(faction_bit(traits.faction)) | (wish.stray ? kIsStray : 0) |
         (state.status == Status::kStuck ? kIsStuck : 0);
}

DW_SHARED void steer(const TickView& view, int slot) {
  constexpr int kTicksToFallAsleep = 8;
  const TickSettings& settings = view.settings;
  const Handle handle = view.handles[slot];
  const AgentState state = view.states[handle];
  const AgentTraits traits = view.traits[handle];
  const Plan& plan = view.plans[traits.plan];
  Wish wish;
  float max_speed = traits.max_speed;
  std::int32_t rank = traits.priority * kPriorityUnit | plan.seniority << kSeniorityShift;
  const bool under_way = is_under_way(state.status) && !traits.on_link;
  if (plan.mode == Mode::kHold || plan.mode == Mode::kDrive || plan.mode == Mode::kObstacle) {
    if (plan.mode != Mode::kHold) wish.velocity = traits.aim;
    max_speed = greater(max_speed, length(wish.velocity));
    if (plan.mode == Mode::kObstacle) wish.to_go = traits.route_left;
    rank = kUnyielding;
  } else if (under_way) {
    // Of agents steered the same way, the one in front has right of way.
    const Wish steered{traits.aim, -dot(state.position, traits.aim)};
    wish = has_goal(plan.mode) ? make_for_goal(view, plan, state, traits) : steered;
    rank |= kUnderWay;
  } else if (state.status == Status::kArrived || state.status == Status::kUnreachable) {
    if (plan.mode == Mode::kHome) wish.velocity = way_home(state, traits, settings.tick_rate);
    wish.to_go = -1;
  }
  if (settings.crowd_rules) wish.velocity = capped(wish.velocity, max_speed);
  const bool asleep = traits.on_link || (settings.crowd_rules && !under_way && state.still_ticks >= kTicksToFallAsleep);
  const auto layers =
      traits.on_link ? 0 : static_cast<std::int32_t>(traits.layers | std::uint32_t{traits.avoids} << kLayerBits);
  const Body body{state.position, state.velocity, traits.radius, wish.to_go, asleep ? rank : rank | kAwake, layers};
  const bool in_traffic = settings.crowd_rules && under_way;
  const float max_change = traits.max_acceleration > 0 ? traits.max_acceleration / settings.tick_rate : kHuge;
  const Vec2 corner = in_traffic ? corner_ahead(view, plan, state, traits, wish.velocity) : Vec2{kHuge, kHuge};
  std::int32_t flags = own_flags(state, traits, wish);
  if (in_traffic && has_goal(plan.mode)) flags |= kWatchesTraffic;
  if (in_traffic && (state.in_queue || nears_narrows(ground_for(view, traits), body, wish.velocity))) flags |= kInQueue;
  view.bodies[slot] = body;
  view.intents[slot] = {.preferred_velocity = wish.velocity,
                        .max_speed = max_speed,
                        .neighbour_reach = state.neighbour_reach,
                        .corner = corner,
                        .max_change = max_change,
                        .flags = flags};
  view.disturbed[slot] = 0;
  // The two sides of one queue face each other, but neither is coming through.
  if (in_traffic && !state.in_queue) note_traffic(view, body, wish.velocity);
  if (asleep) {  // no later stage looks at it, but its neighbours read these
    view.trials[0][slot] = {state.position, {}};
    view.contacts[slot] = {};
  }
}

}  // namespace droveway
