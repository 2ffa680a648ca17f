#pragma once

#include "host/model/order_table.h"
#include "host/routes/routers.h"

// Carries agents along their itineraries.
namespace droveway {

// Before a tick's commands: each that has finished a leg or a move goes on to the next.
void move_on(OrderTable& orders, StatusLog& log);

}  // namespace droveway
