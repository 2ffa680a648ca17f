#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/vec3.h"

// The convex pieces that fill the air.
namespace droveway {

struct Box3 {
  Vec3 min;
  Vec3 max;
  bool operator==(const Box3&) const = default;
};

inline Vec3 least_of(Vec3 a, Vec3 b) { return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)}; }
inline Vec3 most_of(Vec3 a, Vec3 b) { return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)}; }
inline Vec3 nearest_in(const Box3& box, Vec3 point) { return least_of(most_of(point, box.min), box.max); }
inline Vec3 middle_of(const Box3& box) { return (box.min + box.max) * 0.5F; }
inline Box3 box_round(Vec3 a, Vec3 b) { return {least_of(a, b), most_of(a, b)}; }
inline Box3 widened(const Box3& box, float margin) {
  return {box.min - Vec3{margin, margin, margin}, box.max + Vec3{margin, margin, margin}};
}
// Inside out if they do not meet.
inline Box3 intersection(const Box3& a, const Box3& b) { return {most_of(a.min, b.min), least_of(a.max, b.max)}; }
inline bool is_empty(const Box3& box) {
  return box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z;
}
inline float distance_squared_between(const Box3& a, const Box3& b) {
  const Box3 shared = intersection(a, b);
  return length_squared(most_of(shared.min - shared.max, {}));
}

Vec3 nearest_on_segment(Vec3 point, Vec3 a, Vec3 b);

// The kind of a flyer that holds, which no obstacle may have.
inline constexpr std::uint32_t kHolderKind = ~std::uint32_t{0};

struct Solid {
  enum class Form : std::uint8_t { kBox, kSphere, kCylinder, kPrism, kTriangle };

  Box3 bounds;                  // a box, a sphere or an upright cylinder just fills them
  std::array<Vec3, 3> corners;  // of a triangle, or of the ground under an upright prism
  Form form = Form::kBox;
  std::uint32_t kind = 0;  // of obstacle, for profiles to refer to; 0 is never ignored

  bool operator==(const Solid&) const = default;
};

// `point` itself, if it is inside.
Vec3 nearest_in(const Solid& solid, Vec3 point);
// No point of the solid is farther than this along a unit vector.
float extent_along(const Solid& solid, Vec3 way);
// False only if no point of the box is within `radius` of the solid.
bool may_be_near(const Solid& solid, const Box3& box, float radius);
// True if all of the box is.
bool engulfs(const Solid& solid, const Box3& box, float radius);
// True if a ball that slides from one point to the other meets it. A graze may count.
bool sweep_hits(const Solid& solid, Vec3 from, Vec3 to, float radius);

}  // namespace droveway
