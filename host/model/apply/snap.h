#pragma once

#include <optional>
#include <string_view>

#include "host/ground/ground.h"

namespace droveway {

// Where to put a goal that agents of this radius cannot stand at; nothing if they can. The walls must be up to date.
// Throws InputError, naming `field`, if that is farther than `most` from the goal.
std::optional<Spot> snap_goal(const Ground& ground, std::string_view field, const Zone& goal, float radius, float most);

// Where a flyer of this radius is when a command puts it at a point. With no z, it rests on the ground.
Vec3 in_air(const FloorHeights& heights, Vec2 point, std::optional<float> z, float radius);

}  // namespace droveway
