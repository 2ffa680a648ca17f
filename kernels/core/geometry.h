#pragma once

#include "kernels/core/lanes.h"

namespace droveway {

DW_SHARED Vec2 nearest_on_segment(Vec2 point, Vec2 a, Vec2 b) {
  const Vec2 along = b - a;
  const float projection = dot(point - a, along);
  const float span = length_squared(along);
  if (projection <= 0) return a;
  return projection >= span ? b : a + along * (projection / span);
}

DW_SHARED float distance_squared_to_segment(Vec2 point, Vec2 a, Vec2 b) {
  return length_squared(point - nearest_on_segment(point, a, b));
}

// True if each segment has the other's ends strictly on opposite sides.
DW_SHARED bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  return cross(b - a, c - a) * cross(b - a, d - a) < 0 && cross(d - c, a - c) * cross(d - c, b - c) < 0;
}

DW_SHARED float distance_squared_between_segments(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  if (segments_cross(a, b, c, d)) return 0;
  return lesser(lesser(distance_squared_to_segment(a, c, d), distance_squared_to_segment(b, c, d)),
                lesser(distance_squared_to_segment(c, a, b), distance_squared_to_segment(d, a, b)));
}

DW_SHARED bool polygon_contains(const Vec2* corners, int count, Vec2 point) {
  bool inside = false;
  for (int i = 0, previous = count - 1; i < count; previous = i++) {
    const Vec2 a = corners[previous];
    const Vec2 b = corners[i];
    if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

}  // namespace droveway
