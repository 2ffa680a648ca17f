#pragma once

#include <vector>

#include "host/ground/ground.h"
#include "host/world/commands.h"

namespace droveway {

// Seeded places in the area, clear of the walls, of each other and of the agents in `tables`.
// The walls must be up to date. Throws InputError if they do not all fit.
std::vector<Vec2> scatter_places(const Scatter& scatter, float radius, std::uint32_t heeds, const Ground& ground,
                                 const Tables& tables);

}  // namespace droveway
