#pragma once

#include <cstdint>

#include "host/shape.h"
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
float distance_between(const Box& a, const Box& b);

// Positive for anticlockwise points.
double signed_area(const Polygon& polygon);
float area_of(const Shape& shape);

// The shape as the stages read a goal. A polygon's corners start at row 0 of corners_of(shape).
Goal goal_of(const Shape& shape);
const Vec2* corners_of(const Shape& shape);

// `point` itself, if it is inside.
Vec2 nearest_in(const Shape& shape, Vec2 point);
Vec2 nearest_in(const Goals& goals, Vec2 point);
bool contains(const Shape& shape, Vec2 point);

std::uint64_t hash_of(const Shape& shape);

}  // namespace droveway
