#pragma once

#include "kernels/stages/field_sample.h"
#include "kernels/stages/goal.h"
#include "kernels/stages/right_of_way.h"

// Copies each agent into sorted order, and finds the velocity that it would take if it were alone.
namespace droveway {

struct Wish {
  Vec2 velocity;
  float to_go = 0;
  bool stray = false;
};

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
DW_SHARED bool can_finish(const WallsView& ground, const Goal& goal, Vec2 position, Vec2 to_goal, float radius) {
  const float left = length(to_goal) - arrival_distance(goal, radius);
  if (left > 1.5F * ground.grid.cell_size) return false;
  const Vec2 end = position + unit(to_goal) * greater(left, 0.0F);
  return can_walk(ground, walls_near(ground, position, radius + left), position, end, radius);
}

DW_SHARED Wish follow_field(const TickView& view, const Plan& plan, const AgentState& state,
                            const AgentTraits& traits) {
  const TickSettings& settings = view.settings;
  const FieldView field{settings.grid, view.field_directory + plan.field, view.field_tiles};
  const FieldSample sample = sample_field(view.ground, field, state.position, traits.radius);
  const Vec2 to_goal = nearest_in_goal(plan.goal, view.goal_corners, state.position) - state.position;
  if (!sample.found) {  // the host answers by the next tick, with a larger field or a place to rejoin it
    const Vec2 back = head_for(traits.aim - state.position, traits.max_speed, settings.tick_rate);
    return {state.stray ? back : state.velocity, kHuge, true};
  }
  const Vec2 straight = head_for(to_goal, traits.max_speed, settings.tick_rate);
  if (sample.at_goal || can_finish(view.ground, plan.goal, state.position, to_goal, traits.radius)) {
    return {straight, sample.cost};
  }
  const bool in_sight = in_line_of_sight(sample, to_goal, settings.grid.cell_size);
  const Vec2 velocity = in_sight ? straight : unit(sample.heading) * traits.max_speed;
  if (sample.anchor.x < 0 || !is_head_on(view.ground, state.position, traits.radius, velocity)) {
    return {velocity, sample.cost};
  }
  const Vec2 centre = next_centre(view.ground, field, sample.anchor, state.position, traits.radius);
  return {head_for(centre - state.position, traits.max_speed, settings.tick_rate), sample.cost};
}

DW_SHARED Wish follow_route(const TickView& view, const Plan& plan, const AgentState& state,
                            const AgentTraits& traits) {
  Vec2 offset = traits.aim - state.position;
  const float to_go = length(offset) + traits.route_left;
  if (to_go < traits.radius) offset = nearest_in_goal(plan.goal, view.goal_corners, state.position) - state.position;
  return {head_for(offset, traits.max_speed, view.settings.tick_rate), to_go};
}

DW_SHARED bool is_under_way(Status status) { return status == Status::kMoving || status == Status::kPartial; }

DW_SHARED void steer(const TickView& view, int slot) {
  const Handle handle = view.handles[slot];
  const AgentState state = view.states[handle];
  const AgentTraits traits = view.traits[handle];
  const Plan& plan = view.plans[traits.plan];
  Wish wish;
  float max_speed = traits.max_speed;
  std::int32_t rank = plan.seniority;
  if (plan.mode == Mode::kHold || plan.mode == Mode::kDrive) {
    if (plan.mode == Mode::kDrive) wish.velocity = traits.aim;
    max_speed = greater(max_speed, length(wish.velocity));
    rank = kUnyielding;
  } else if (is_under_way(state.status)) {
    if (plan.mode == Mode::kField) wish = follow_field(view, plan, state, traits);
    if (plan.mode == Mode::kRoute) wish = follow_route(view, plan, state, traits);
    if (plan.mode == Mode::kSteer) wish.velocity = traits.aim;
    rank |= kUnderWay;
  } else if (state.status != Status::kIdle) {
    wish.to_go = -1;
  }
  if (view.settings.crowd_rules) wish.velocity = capped(wish.velocity, max_speed);
  view.bodies[slot] = {state.position, state.velocity, traits.radius, wish.to_go, rank, handle};
  view.intents[slot] = {wish.velocity, max_speed, state.neighbour_reach};
  view.strays[slot] = wish.stray ? 1 : 0;
}

}  // namespace droveway
