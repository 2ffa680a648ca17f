#pragma once

#include <unordered_map>

#include "host/model/order.h"
#include "host/routes/routers.h"

namespace droveway {

// Gives each agent its offset from the middle of some ranks that face along a unit vector. Those who are in front now
// get the front rank, and those on the left its left, so that few paths cross.
std::unordered_map<Handle, Vec3> deal_places(const Tables& tables, std::span<const Handle> agents, Formation ranks,
                                             Vec2 facing);

// Where each walker of a formation is to stand. A place that is in a wall, or that a wall parts from the formation's
// middle, is changed for the nearest free one on the middle's side.
std::unordered_map<Handle, Spot> places_in_formation(const Order& order, std::span<const Handle> agents,
                                                     const Tables& tables, Routers& routers);

}  // namespace droveway
