#include "host/travel/legs.h"

namespace droveway {

void move_on(OrderTable& orders, StatusLog& log) {
  for (const Handle agent : orders.move_on()) {
    const Order& order = *orders.order_of(agent);
    const std::shared_ptr<Itinerary> itinerary = order.itinerary;
    log.report_waypoint(agent, itinerary->stop_of(order.leg));
    orders.enter_leg({&agent, 1}, itinerary, order.leg + 1);
  }
}

}  // namespace droveway
