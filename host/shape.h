#pragma once

#include <variant>
#include <vector>

#include "kernels/core/vec.h"

namespace droveway {

struct Box {
  Vec2 min;
  Vec2 max;
  bool operator==(const Box&) const = default;
};

struct Circle {
  Vec2 center;
  float radius = 0;
  bool operator==(const Circle&) const = default;
};

// May be concave and wound either way, but must not cross itself.
struct Polygon {
  std::vector<Vec2> points;
  bool operator==(const Polygon&) const = default;
};

// A Vec2 is a point: a valid goal, but not an obstacle.
using Shape = std::variant<Vec2, Box, Circle, Polygon>;

// Reaching any one of them will do.
using Goals = std::vector<Shape>;

}  // namespace droveway
