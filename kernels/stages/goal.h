#pragma once

#include "kernels/core/geometry.h"
#include "kernels/stages/tick_view.h"

namespace droveway {

// The point of the goal that is nearest to `point`: itself, if it is inside.
DW_SHARED Vec2 nearest_in_goal(const Goal& goal, const Vec2* goal_corners, Vec2 point) {
  if (goal.kind == GoalKind::kPoint) return goal.min;
  if (goal.kind == GoalKind::kBox) {
    return {clamped(point.x, goal.min.x, goal.max.x), clamped(point.y, goal.min.y, goal.max.y)};
  }
  if (goal.kind == GoalKind::kCircle) {
    const float distance = length(point - goal.min);
    return distance <= goal.radius ? point : goal.min + (point - goal.min) * (goal.radius / distance);
  }
  const Vec2* corners = goal_corners + goal.corners.first;
  const int count = static_cast<int>(goal.corners.count);
  if (polygon_contains(corners, count, point)) return point;
  Vec2 nearest = corners[0];
  for (int i = 0, previous = count - 1; i < count; previous = i++) {
    const Vec2 candidate = nearest_on_segment(point, corners[previous], corners[i]);
    if (length_squared(candidate - point) < length_squared(nearest - point)) nearest = candidate;
  }
  return nearest;
}

struct GoalOffset {
  Vec2 offset;
  bool is_point;
};

// The way to the nearest of a plan's goals, as the crow flies.
DW_SHARED GoalOffset offset_to_goals(const Plan& plan, const GoalsView& view, Vec2 point) {
  GoalOffset nearest{};
  for (std::uint32_t index = 0; index < plan.goals.count; ++index) {
    const Goal& goal = view.goals[plan.goals.first + index];
    const Vec2 offset = nearest_in_goal(goal, view.corners, point) - point;
    if (index == 0 || length_squared(offset) < length_squared(nearest.offset)) {
      nearest = {offset, goal.kind == GoalKind::kPoint};
    }
  }
  return nearest;
}

// An agent has reached an area when its centre is inside, and a point when it covers it.
DW_SHARED float arrival_distance(const GoalOffset& goal, float radius) { return goal.is_point ? radius : 0; }

}  // namespace droveway
