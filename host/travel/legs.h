#pragma once

#include "host/model/order_table.h"
#include "host/routes/routers.h"

// Carries agents along their itineraries.
namespace droveway {

// Before a tick's commands: each that has finished a leg or a move goes on to the next.
void move_on(OrderTable& orders, StatusLog& log, Routers& routers, const Tables& tables);

// Once per tick. Tells the stages where each group that holds its shape is, going by a few of its agents.
void place_formations(OrderTable& orders, Tables& tables);
// Those few, after that.
void add_markers(const OrderTable& orders, std::vector<Handle>& agents);

}  // namespace droveway
