#pragma once

#include "kernels/core/lanes.h"

namespace droveway {

// A point or direction in the air.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  [[nodiscard]] DW_SHARED Vec2 ground() const { return {x, y}; }

  DW_SHARED friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  DW_SHARED friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  DW_SHARED friend Vec3 operator*(Vec3 a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
  DW_SHARED friend bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
  DW_SHARED friend float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  DW_SHARED friend Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  DW_SHARED friend float length_squared(Vec3 a) { return dot(a, a); }
  DW_SHARED friend float length(Vec3 a) { return root(dot(a, a)); }
  // The zero vector stays zero.
  DW_SHARED friend Vec3 unit(Vec3 a) { return a * (1 / greater(root(dot(a, a)), kTiny)); }
  DW_SHARED friend Vec3 capped(Vec3 a, float limit) {
    const float size = root(dot(a, a));
    return size > limit ? a * (limit / greater(size, kTiny)) : a;
  }
};

DW_SHARED Vec3 raised(Vec2 point, float z) { return {point.x, point.y, z}; }

// A unit vector square to this unit vector: to its right, unless it is all but upright. The opposite vector gets the
// opposite one.
DW_SHARED Vec3 square_to(Vec3 way) {
  return unit(magnitude(way.z) < 0.9F ? Vec3{way.y, -way.x, 0} : Vec3{0, way.z, -way.y});
}

}  // namespace droveway
