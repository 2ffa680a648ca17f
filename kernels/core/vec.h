#pragma once

#include "kernels/core/inline.h"

namespace droveway {

// A point or direction on the ground. F is float, or a lane type that holds one float per agent.
template <class F>
struct Vec {
  F x{};
  F y{};

  DW_SHARED friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  DW_SHARED friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  DW_SHARED friend Vec operator-(Vec a) { return {-a.x, -a.y}; }
  DW_SHARED friend Vec operator*(Vec a, F scale) { return {a.x * scale, a.y * scale}; }
  DW_SHARED friend F dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
  // Positive when b points to the left of a.
  DW_SHARED friend F cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
  DW_SHARED friend F length_squared(Vec a) { return a.x * a.x + a.y * a.y; }
  DW_SHARED friend Vec left_of(Vec a) { return {-a.y, a.x}; }
  DW_SHARED friend Vec right_of(Vec a) { return {a.y, -a.x}; }
};

using Vec2 = Vec<float>;

DW_SHARED bool operator==(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }

struct Box {
  Vec2 min;
  Vec2 max;
  bool operator==(const Box&) const = default;
};

}  // namespace droveway
