#pragma once

#include <vector>

#include "host/air/solid.h"
#include "host/model/map.h"

// Cuts a map and its obstacles into convex solids.
namespace droveway {

// The space that flyers keep within.
Box3 air_bounds_of(const Map& map);

std::vector<Solid> solids_of(const Map& map);

// What the elevation leaves out is taken from the bottom and the top of `bounds`.
std::vector<Solid> solids_of(const Shape& shape, const Elevation& elevation, const Box3& bounds);

Solid ball(Vec3 centre, float radius);

}  // namespace droveway
