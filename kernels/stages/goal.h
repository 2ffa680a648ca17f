#pragma once

#include "kernels/core/geometry.h"
#include "kernels/stages/tick_view.h"

namespace droveway {

// The point of a goal that is nearest to `point`: itself, if it is inside. This is for all kinds but polygons.
template <class F>
DW_SHARED Vec<F> nearest_in_simple_goal(Int<F> kind, Vec<F> min, Vec<F> max, F radius, Vec<F> point) {
  const Vec<F> in_box{clamped(point.x, min.x, max.x), clamped(point.y, min.y, max.y)};
  const Vec<F> nearest = choose<F>(is(kind, GoalKind::kBox), in_box, min);
  if (!any<F>(is(kind, GoalKind::kCircle))) return nearest;
  const F distance = length(point - min);
  const Vec<F> on_rim = min + (point - min) * (radius / greater(distance, splat<F>(kTiny)));
  return choose<F>(is(kind, GoalKind::kCircle), choose<F>(distance <= radius, point, on_rim), nearest);
}

DW_SHARED Vec2 nearest_in_goal(const Goal& goal, const Vec2* goal_corners, Vec2 point) {
  if (goal.kind != GoalKind::kPolygon) {
    return nearest_in_simple_goal(static_cast<int>(goal.kind), goal.min, goal.max, goal.radius, point);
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

// As GoalOffset::arrival_radii, for a goal on another floor: no distance is near enough.
inline constexpr float kOnAnotherFloor = -1e9F;

template <class F>
struct GoalOffset {
  Vec<F> offset;
  F arrival_radii;  // an agent has reached an area when its centre is inside, and a point when it covers it
  Int<F> index{};   // which of the plan's goals it is
};

// The way to the nearest of a plan's goals, as the crow flies. Those at this height come first.
DW_SHARED GoalOffset<float> offset_to_goals(Range goals, const GoalsView& view, Vec2 point, float height) {
  GoalOffset<float> nearest{};
  for (std::uint32_t index = 0; index < goals.count; ++index) {
    const Goal& goal = view.goals[goals.first + index];
    const Vec2 offset = nearest_in_goal(goal, view.corners, point) - point;
    const bool is_level = goal.band.holds(height);
    const bool is_nearer = length_squared(offset) < length_squared(nearest.offset);
    if (index == 0 || (is_level == (nearest.arrival_radii >= 0) ? is_nearer : is_level)) {
      nearest = {offset, is_level ? (goal.kind == GoalKind::kPoint ? 1.0F : 0.0F) : kOnAnotherFloor,
                 static_cast<std::int32_t>(index)};
    }
  }
  return nearest;
}

// The same for the wanted lanes. Most plans have one goal that is no polygon.
template <class F>
DW_SHARED GoalOffset<F> offset_to_goals(const Rows<F, Plan>& plan, const GoalsView& view, Vec<F> point, F height,
                                        Mask<F> wanted) {
  const Int<F> first = DW_READ(plan, goals.first);
  const Int<F> count = DW_READ(plan, goals.count);
  GoalOffset<F> nearest{};
  Mask<F> simple = wanted && count == 1;
  if (any<F>(simple)) {
    const Rows<F, Goal> goal = load_rows(view.goals, slots_where<F>(simple, first));
    const Int<F> kind = DW_READ(goal, kind);
    nearest = {
        nearest_in_simple_goal(kind, DW_READ(goal, min), DW_READ(goal, max), DW_READ(goal, radius), point) - point,
        is(kind, GoalKind::kPoint) ? splat<F>(1) : F{}};
    const Mask<F> is_level = height >= DW_READ(goal, band.low) && height <= DW_READ(goal, band.high);
    nearest.arrival_radii = is_level ? nearest.arrival_radii : splat<F>(kOnAnotherFloor);
    simple = simple && !is(kind, GoalKind::kPolygon);
  }
  for (const int lane : LanesIn<F>(wanted && !simple)) {
    const Range goals{static_cast<std::uint32_t>(Lanes<F>::get(first, lane)),
                      static_cast<std::uint32_t>(Lanes<F>::get(count, lane))};
    const GoalOffset<float> own = offset_to_goals(goals, view, lane_of(point, lane), Lanes<F>::get(height, lane));
    set_lane(nearest.offset, lane, own.offset);
    Lanes<F>::set(nearest.arrival_radii, lane, own.arrival_radii);
    Lanes<F>::set(nearest.index, lane, own.index);
  }
  return nearest;
}

}  // namespace droveway
