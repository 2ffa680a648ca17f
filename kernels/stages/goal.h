#pragma once

#include "kernels/core/geometry.h"
#include "kernels/records.h"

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

// An agent has reached an area when its centre is inside, and a point when it covers it.
DW_SHARED float arrival_distance(const Goal& goal, float radius) { return goal.kind == GoalKind::kPoint ? radius : 0; }

}  // namespace droveway
