#pragma once

#include <algorithm>
#include <vector>

#include "host/shape_math.h"
#include "kernels/core/vec3.h"

namespace droveway {

// Where a flyer is bound: a ground shape between two heights, or a sphere, whose band is its middle's height.
struct AirGoal {
  Zone zone;
  bool is_sphere = false;
  bool operator==(const AirGoal&) const = default;

  static AirGoal sphere(Vec3 centre, float radius) {
    return {{Circle{centre.ground(), radius}, {centre.z, centre.z}}, true};
  }
  // With no base it reaches from the bottom of the air to the top, and with no height it is flat.
  static AirGoal of(const Shape& shape, const Elevation& z) {
    return {{shape, z.base ? Band{*z.base, *z.base + z.height.value_or(0)} : Band{}}, z.is_sphere};
  }
  static AirGoal point(Vec3 at) { return {{at.ground(), {at.z, at.z}}}; }

  [[nodiscard]] Vec3 nearest_to(Vec3 point) const {
    if (!is_sphere)
      return raised(nearest_in(zone.shape, point.ground()), std::clamp(point.z, zone.band.low, zone.band.high));
    const auto& [center, radius] = std::get<Circle>(zone.shape);
    const Vec3 middle = raised(center, zone.band.low);
    return length(point - middle) <= radius ? point : middle + capped(point - middle, radius);
  }
};

// Reaching any one of them will do.
using AirGoals = std::vector<AirGoal>;

inline Vec3 nearest_in(const AirGoals& goals, Vec3 point) {
  Vec3 nearest = goals[0].nearest_to(point);
  for (std::size_t index = 1; index < goals.size(); ++index) {
    const Vec3 candidate = goals[index].nearest_to(point);
    if (length_squared(candidate - point) < length_squared(nearest - point)) nearest = candidate;
  }
  return nearest;
}

}  // namespace droveway
