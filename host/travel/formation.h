#pragma once

#include <unordered_map>

#include "host/model/order.h"
#include "host/routes/routers.h"

namespace droveway {

// Where each walker of a formation is to stand. A place that is in a wall, or that a wall parts from the formation's
// middle, is changed for the nearest free one on the middle's side. Every agent that the order lists must have it.
std::unordered_map<Handle, Spot> places_in_formation(const Order& order, const Tables& tables, Routers& routers);

}  // namespace droveway
