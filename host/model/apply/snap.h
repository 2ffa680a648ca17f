#pragma once

#include <optional>
#include <string_view>

#include "host/ground/ground.h"

namespace droveway {

// Where to put a goal that agents of this radius cannot stand at; nothing if they can. The walls must be up to date.
// Throws InputError, naming `field`, if that is farther than `most` from the goal.
std::optional<Spot> snap_goal(const Ground& ground, std::string_view field, const Zone& goal, float radius, float most);

}  // namespace droveway
