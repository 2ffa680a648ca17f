#pragma once

#include "kernels/stages/linear_program.h"
#include "kernels/stages/right_of_way.h"
#include "kernels/stages/walls.h"

// ORCA's half-planes for walls. Every one of them allows standing still.
namespace droveway {

inline constexpr int kMaxWallPlanes = 6;

using Plane = HalfPlane<float>;

struct Walker {
  Vec2 position;
  Vec2 velocity;
  float radius;
  float horizon;
  float reach;  // it heeds no wall that is farther from its centre
  Heeds heeds;
};

template <class F>
DW_SHARED F wall_reach(const TickSettings& settings, F radius, F max_speed) {
  return radius + lesser(max_speed * settings.wall_horizon, splat<F>(kWallSightCells * settings.grid.cell_size));
}

DW_SHARED Walker walker_in(const TickView& view, int slot, const Motion& motion) {
  const float radius = view.bodies[slot].radius;
  return {motion.position,
          motion.change,
          radius,
          view.settings.wall_horizon,
          wall_reach(view.settings, radius, view.own[slot].max_speed),
          heeded_walls(view, slot)};
}

// Crowd rules: do not reach the wall's nearest point within the horizon.
DW_SHARED Plane tangent_plane(const Wall& wall, const Walker& walker) {
  const WallContact contact = wall_contact(wall, walker.position, walker.radius);
  return {contact.normal, -greater(contact.gap, 0.0F) / walker.horizon};
}

// The direction of the line from the origin that touches a disc on its left (side 1) or its right (side -1).
DW_SHARED Vec2 tangent_to_disc(Vec2 centre, float radius, float side) {
  const float span = length_squared(centre);
  return (centre * root(greater(span - radius * radius, 0.0F)) + left_of(centre) * (side * radius)) * (1 / span);
}

// One side of a wall's velocity obstacle: a ray from a corner, relative to the agent.
struct Flank {
  Vec2 corner;
  Vec2 ray;
  bool borrowed;  // the ray runs along the next wall, which will supply its own plane
};

// `onward` leads away from the corner along the next wall; `outward` continues this wall past the corner.
DW_SHARED Flank flank_at(Vec2 corner, Vec2 outward, Vec2 onward, bool convex, float radius, float side) {
  if (!convex) return {corner, outward, false};
  const Vec2 ray = tangent_to_disc(corner, radius, side);
  const bool borrowed = length_squared(onward) > 0 && cross(ray, onward) * side >= 0;
  return {corner, borrowed ? onward : ray, borrowed};
}

// The velocity obstacle is two rays and the segment between their corners, scaled by 1 / horizon and widened by
// `margin`. Returns its tangent nearest to `velocity`.
DW_SHARED Plane nearest_tangent(const Flank& left, const Flank& right, Vec2 velocity, float horizon, float margin) {
  const Vec2 a = left.corner * (1 / horizon);
  const Vec2 b = right.corner * (1 / horizon);
  const bool one_corner = a == b;
  const float across = one_corner ? 0.5F : dot(velocity - a, b - a) / length_squared(b - a);
  const float up_left = dot(velocity - a, left.ray);
  const float up_right = dot(velocity - b, right.ray);
  const bool round_left = up_left < 0 && (across < 0 || (one_corner && up_right < 0));
  if (round_left || (across > 1 && up_right < 0)) {
    const Vec2 centre = round_left ? a : b;
    const Vec2 normal = unit(velocity - centre);
    return {normal, dot(normal, centre) + margin};
  }
  const float to_front = one_corner || across < 0 || across > 1 ? kHuge : distance_squared_to_segment(velocity, a, b);
  const float to_left = up_left < 0 ? kHuge : length_squared(velocity - a - left.ray * up_left);
  const float to_right = up_right < 0 ? kHuge : length_squared(velocity - b - right.ray * up_right);
  if (to_front <= to_left && to_front <= to_right) {
    const Vec2 normal = right_of(unit(b - a));
    return {normal, dot(normal, a) + margin};
  }
  const bool on_left = to_left <= to_right;
  if (on_left ? left.borrowed : right.borrowed) return open_plane<float>();
  const Vec2 normal = on_left ? left_of(left.ray) : right_of(right.ray);
  return {normal, dot(normal, on_left ? a : b) + margin};
}

// Plain ORCA: the tangent to the wall's velocity obstacle that is nearest to the agent's velocity.
DW_SHARED Plane velocity_obstacle_plane(const Wall& wall, const Walker& walker) {
  const WallContact contact = wall_contact(wall, walker.position, walker.radius);
  if (contact.gap <= 0) return {contact.normal, 0};

  const float radius = walker.radius + wall.thickness;
  const Vec2 a = wall.a - walker.position;
  const Vec2 b = wall.b - walker.position;
  const Vec2 along = unit(wall.b - wall.a);
  const bool convex_a = cross(wall.before, along) >= 0;
  const bool convex_b = cross(along, wall.after) >= 0;
  Flank left = flank_at(a, -along, -wall.before, convex_a, radius, 1);
  Flank right = flank_at(b, along, wall.after, convex_b, radius, -1);
  if (magnitude(cross(along, a)) <= radius) {  // seen end on, the nearer corner hides the rest
    const bool a_nearer = dot(a, along) > 0;
    if (!(a_nearer ? convex_a : convex_b)) return open_plane<float>();
    if (a_nearer) {
      right = flank_at(a, along, along, true, radius, -1);
    } else {
      left = flank_at(b, -along, -along, true, radius, 1);
    }
  }
  const Plane plane = nearest_tangent(left, right, walker.velocity, walker.horizon, radius / walker.horizon);
  return {plane.normal, lesser(plane.offset, 0.0F)};
}

// True if a plane already forbids every velocity that would reach the wall.
DW_SHARED bool is_shielded(const Wall& wall, const Walker& walker, Planes<float> planes, int count) {
  const float margin = walker.radius + wall.thickness - kWallSlop / 100;
  for (int index = 0; index < count; ++index) {
    const Plane plane = planes[index];
    const float nearest =
        greater(dot(plane.normal, wall.a - walker.position), dot(plane.normal, wall.b - walker.position));
    if (plane.offset * walker.horizon - nearest >= margin) return true;
  }
  return false;
}

// Goes through the walls within reach that face an agent, nearest first. Picking the next nearest each time needs no
// list, which a CUDA thread would have to keep in slow memory.
class NearestWalls {
 public:
  DW_SHARED NearestWalls(const WallsView& ground, const Walker& walker)
      : walls_(ground.walls), near_(walls_near(ground, walker.position, walker.reach)) {}

  // Skips those that the planes so far shield. Null at the end.
  DW_SHARED const Wall* next(const Walker& walker, Planes<float> planes, int count) {
    float next_distance = walker.reach;
    const WallRef* next = nullptr;
    for (const WallRef& ref : near_) {
      const Wall& wall = walls_[ref.wall];
      if (!blocks(wall, walker.heeds) || !faces(wall, walker.position)) continue;
      const float distance = distance_to_wall(wall, walker.position);
      const bool taken = distance < last_distance_ || (distance == last_distance_ && &ref <= last_);
      if (taken || distance >= next_distance || is_shielded(wall, walker, planes, count)) continue;
      next_distance = distance;
      next = &ref;
    }
    last_distance_ = next_distance;
    last_ = next;
    return next != nullptr ? walls_ + next->wall : nullptr;
  }

 private:
  const Wall* walls_;
  WallRefs near_;
  float last_distance_ = -kHuge;
  const WallRef* last_ = nullptr;
};

// Writes a plane for each of the nearest walls, and returns their number.
DW_SHARED int gather_wall_planes(const WallsView& ground, const Walker& walker, bool crowd_rules,
                                 Planes<float> planes) {
  NearestWalls walls(ground, walker);
  int count = 0;
  while (count < kMaxWallPlanes) {
    const Wall* wall = walls.next(walker, planes, count);
    if (wall == nullptr) break;
    const Plane plane = crowd_rules ? tangent_plane(*wall, walker) : velocity_obstacle_plane(*wall, walker);
    if (plane.offset > -kHuge) planes[count++] = plane;
  }
  return count;
}

}  // namespace droveway
