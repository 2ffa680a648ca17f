#pragma once

#include <cmath>
#include <vector>

#include "tests/reference/linear_program.h"

// ORCA's half-planes, straight from their definition: find the nearest point on the edge of the velocity obstacle.
namespace droveway::reference {

struct Disc {
  Point position;
  Point velocity;
  double radius = 0;
};

// What `self` must keep to, as its half of avoiding `other` for `horizon` seconds, or of parting from it in one tick.
inline Constraint orca_constraint(const Disc& self, const Disc& other, double horizon, double tick) {
  const Point apart{other.position.x - self.position.x, other.position.y - self.position.y};
  const Point closing{self.velocity.x - other.velocity.x, self.velocity.y - other.velocity.y};
  const double reach = self.radius + other.radius;
  const double gap = distance(apart, {});
  const double seconds = gap > reach ? horizon : tick;

  // The obstacle is the cone that a disc hides from the origin, or only the disc if they overlap. Its outward normals
  // lie within `spread` of the way back from `other`. The nearest edge is the one with the least outward shift.
  const Point centre{apart.x / seconds, apart.y / seconds};
  const double back = std::atan2(-apart.y, -apart.x);
  const double spread = gap > reach ? std::acos(reach / gap) : 4;
  const double facing =
      std::remainder(std::atan2(closing.y - centre.y, closing.x - centre.x) - back, 2 * std::acos(-1));
  const double angle = back + std::clamp(facing, -spread, spread);
  const Point normal{std::cos(angle), std::sin(angle)};
  const double shift = reach / seconds - (normal.x * (closing.x - centre.x) + normal.y * (closing.y - centre.y));
  return {normal.x, normal.y, normal.x * self.velocity.x + normal.y * self.velocity.y + shift / 2};
}

}  // namespace droveway::reference
