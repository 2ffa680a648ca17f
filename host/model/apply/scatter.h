#pragma once

#include <vector>

#include "host/ground/ground.h"
#include "host/model/commands.h"
#include "host/travel/flyer.h"

namespace droveway {

// Seeded places in the area, clear of the walls, of each other and of the `nearby` bodies.
// The walls must be up to date. Throws InputError if they do not all fit.
std::vector<Spot> scatter_places(const Scatter& scatter, float radius, std::uint32_t heeds, const Ground& ground,
                                 const Tables& tables, std::span<const Handle> nearby);

// The same for flyers of the tree's size. An area with no z reaches through all the air, and one with no height is
// flat.
std::vector<Vec3> scatter_in_air(const Scatter& scatter, const Octree& tree, const Tables& tables,
                                 std::span<const Flyer> flyers);

}  // namespace droveway
