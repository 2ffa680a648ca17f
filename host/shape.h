#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "kernels/core/band.h"
#include "kernels/core/vec.h"

namespace droveway {

// A point on the ground, with the height that tells its floor. Arithmetic on it gives a plain Vec2.
struct Spot : Vec2 {
  Spot() = default;
  Spot(Vec2 point, float height) : Vec2(point), z(height) {}
  friend bool operator==(Spot a, Spot b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

  float z = 0;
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

// Where a shape is from the ground up. A base alone picks a floor.
struct Elevation {
  Elevation(std::optional<float> from = {}, std::optional<float> rise = {}, bool sphere = false)
      : base(from), height(rise), is_sphere(sphere) {}
  Elevation(float from) : base(from) {}
  Elevation(std::nullopt_t /*none*/) {}
  bool operator==(const Elevation&) const = default;

  // It is just where it was put, which may be off the ground.
  [[nodiscard]] bool is_free() const { return base && (height || is_sphere); }

  std::optional<float> base;
  std::optional<float> height;
  bool is_sphere = false;  // the shape is a circle, and the base is the sphere's middle
};

// A shape on one floor, or on all. In the air, it reaches from the bottom of its band to the top.
struct Zone {
  Shape shape;
  Band band;
  bool is_sphere = false;  // only in the air: the shape is a circle, and the band is its middle's height
  bool operator==(const Zone&) const = default;
};

// Reaching any one of them will do.
using Goals = std::vector<Zone>;

}  // namespace droveway
