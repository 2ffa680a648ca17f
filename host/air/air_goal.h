#pragma once

#include <algorithm>

#include "host/shape_math.h"
#include "kernels/core/vec3.h"

// Zones as flyers read them: a ground shape between two heights, or a sphere.
namespace droveway {

inline Zone air_point(Vec3 at) { return {at.ground(), {at.z, at.z}}; }

inline Zone air_sphere(Vec3 centre, float radius) {
  return {Circle{centre.ground(), radius}, {centre.z, centre.z}, true};
}

// With no base it reaches from the bottom of the air to the top, and with no height it is flat.
inline Zone air_zone(const Shape& shape, const Elevation& z) {
  return {shape, z.base ? Band{*z.base, *z.base + z.height.value_or(0)} : Band{}, z.is_sphere};
}

inline Vec3 nearest_in(const Zone& zone, Vec3 point) {
  if (!zone.is_sphere)
    return raised(nearest_in(zone.shape, point.ground()), std::clamp(point.z, zone.band.low, zone.band.high));
  const auto& [center, radius] = std::get<Circle>(zone.shape);
  const Vec3 middle = raised(center, zone.band.low);
  return length(point - middle) <= radius ? point : middle + capped(point - middle, radius);
}

inline Vec3 nearest_in(const Goals& goals, Vec3 point) {
  Vec3 nearest = nearest_in(goals[0], point);
  for (std::size_t index = 1; index < goals.size(); ++index) {
    const Vec3 candidate = nearest_in(goals[index], point);
    if (length_squared(candidate - point) < length_squared(nearest - point)) nearest = candidate;
  }
  return nearest;
}

}  // namespace droveway
