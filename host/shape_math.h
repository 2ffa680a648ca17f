#pragma once

#include <cstdint>

#include "host/shape.h"
#include "kernels/core/lanes.h"
#include "kernels/records.h"

namespace droveway {

Box bounds_of(const Shape& shape);
// The middle of its bounds.
Vec2 middle_of(const Shape& shape);
Shape shifted(Shape shape, Vec2 offset);
Box widened(const Box& box, float margin);
// Inside out if they do not meet.
Box intersection(const Box& a, const Box& b);
Box hull(const Box& a, const Box& b);
// Inside out, so that its hull with any box is that box.
inline constexpr Box kHullOfNothing{{kHuge, kHuge}, {-kHuge, -kHuge}};
float distance_between(const Box& a, const Box& b);
// With the difference in height.
inline float distance_between(Spot a, Spot b) { return root(length_squared(b - a) + (b.z - a.z) * (b.z - a.z)); }

// Positive for anticlockwise points.
double signed_area(const Polygon& polygon);
float area_of(const Shape& shape);

// The shape as the stages read a goal. A polygon's corners start at row 0 of corners_of(shape).
Goal goal_of(const Shape& shape);
const Vec2* corners_of(const Shape& shape);

// `point` itself, if it is inside.
Vec2 nearest_in(const Shape& shape, Vec2 point);
// Those at the spot's height come first.
const Zone& nearest_goal(const Goals& goals, Spot spot);
inline Vec2 nearest_in(const Goals& goals, Spot spot) { return nearest_in(nearest_goal(goals, spot).shape, spot); }
// As the crow flies, where a change of floor counts for much more than its height.
float distance_to(const Zone& zone, Spot spot);
inline float height_off(Band band, float height) {
  return 8 * greater(greater(band.low - height, height - band.high), 0.0F);
}
bool contains(const Shape& shape, Vec2 point);
inline bool contains(const Zone& zone, Spot spot) { return zone.band.holds(spot.z) && contains(zone.shape, spot); }

std::uint64_t hash_of(const Shape& shape);
std::uint64_t hash_of(const Zone& zone);
std::uint64_t hash_of(const Goals& goals);

}  // namespace droveway
