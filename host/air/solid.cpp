#include "host/air/solid.h"

#include <algorithm>

namespace droveway {
namespace {

using Form = Solid::Form;

Vec3 nearest_in_triangle(const std::array<Vec3, 3>& corners, Vec3 point) {
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  bool is_over = length_squared(normal) > kTiny;
  Vec3 nearest = corners[0];
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 a = corners[edge];
    const Vec3 b = corners[(edge + 1) % 3];
    is_over = is_over && dot(cross(b - a, point - a), normal) >= 0;
    const Vec3 candidate = nearest_on_segment(point, a, b);
    if (length_squared(candidate - point) < length_squared(nearest - point)) nearest = candidate;
  }
  return is_over ? point - normal * (dot(point - corners[0], normal) / length_squared(normal)) : nearest;
}

float radius_of(const Solid& solid) { return (solid.bounds.max.x - solid.bounds.min.x) / 2; }

}  // namespace

Vec3 nearest_on_segment(Vec3 point, Vec3 a, Vec3 b) {
  const float projection = dot(point - a, b - a);
  const float span = length_squared(b - a);
  if (projection <= 0) return a;
  return projection >= span ? b : a + (b - a) * (projection / span);
}

Vec3 nearest_in(const Solid& solid, Vec3 point) {
  const Vec3 in_bounds = nearest_in(solid.bounds, point);
  const Vec3 middle = middle_of(solid.bounds);
  switch (solid.form) {
    case Form::kBox:
      break;
    case Form::kSphere:
      return length(point - middle) <= radius_of(solid) ? point : middle + capped(point - middle, radius_of(solid));
    case Form::kCylinder:
      return raised(middle.ground() + capped((point - middle).ground(), radius_of(solid)), in_bounds.z);
    case Form::kPrism:
      return raised(nearest_in_triangle(solid.corners, raised(point.ground(), 0)).ground(), in_bounds.z);
    case Form::kTriangle:
      return nearest_in_triangle(solid.corners, point);
  }
  return in_bounds;
}

float extent_along(const Solid& solid, Vec3 way) {
  const auto [low, high] = solid.bounds;
  const float upward = way.z * (way.z > 0 ? high.z : low.z);
  const auto& [a, b, c] = solid.corners;
  switch (solid.form) {
    case Form::kBox:
      break;
    case Form::kSphere:
      return dot(middle_of(solid.bounds), way) + radius_of(solid);
    case Form::kCylinder:
      return dot(middle_of(solid.bounds).ground(), way.ground()) + radius_of(solid) * length(way.ground()) + upward;
    case Form::kPrism:
    case Form::kTriangle:
      return std::max({dot(a, way), dot(b, way), dot(c, way)}) + (solid.form == Form::kPrism ? upward : 0);
  }
  return way.x * (way.x > 0 ? high.x : low.x) + way.y * (way.y > 0 ? high.y : low.y) + upward;
}

bool may_be_near(const Solid& solid, const Box3& box, float radius) {
  if (distance_squared_between(solid.bounds, box) >= radius * radius) return false;
  if (solid.form == Form::kBox) return true;
  // The plane that parts it from the box's middle may part it from all of the box.
  const Vec3 away = middle_of(box) - nearest_in(solid, middle_of(box));
  const Vec3 half = (box.max - box.min) * 0.5F;
  const Vec3 way = unit(away);
  return length(away) - dot(most_of(way, way * -1), half) < radius;
}

bool engulfs(const Solid& solid, const Box3& box, float radius) {
  const Box3 reach = widened(solid.bounds, radius);
  if (intersection(reach, box) != box) return false;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const Vec3 point{(corner & 1U) != 0 ? box.max.x : box.min.x, (corner & 2U) != 0 ? box.max.y : box.min.y,
                     (corner & 4U) != 0 ? box.max.z : box.min.z};
    if (length_squared(nearest_in(solid, point) - point) >= radius * radius) return false;
  }
  return true;
}

// Advances to the plane that parts the ball from the solid, again and again. Being convex, the solid stays behind it.
bool sweep_hits(const Solid& solid, Vec3 from, Vec3 to, float radius) {
  constexpr int kMostAdvances = 24;
  constexpr float kTouch = 2e-4F;
  if (distance_squared_between(solid.bounds, box_round(from, to)) >= radius * radius) return false;
  float part = 0;
  for (int advance = 0; advance < kMostAdvances; ++advance) {
    const Vec3 at = from + (to - from) * part;
    const Vec3 away = at - nearest_in(solid, at);
    const float distance = length(away);
    if (distance < radius + kTouch) return true;
    const float approach = -dot(to - from, away) / distance;
    if (approach * (1 - part) <= distance - radius) return false;
    part += (distance - radius) / approach;
  }
  return true;
}

}  // namespace droveway
