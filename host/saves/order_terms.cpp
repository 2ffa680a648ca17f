#include "host/saves/order_terms.h"

#include "host/limits.h"

namespace droveway {

void write_goal(const Zone& zone, saved::Goal& goal) {
  write_shape(zone.shape, *goal.mutable_shape());
  goal.set_low(zone.band.low);
  goal.set_high(zone.band.high);
  goal.set_is_sphere(zone.is_sphere);
}

Zone read_goal(const saved::Goal& goal, bool flies) {
  Zone zone{read_shape(goal.shape()), {goal.low(), goal.high()}, goal.is_sphere()};
  check_saved_zone(zone, flies);
  return zone;
}

void write_order(const Order& order, std::span<const Handle> members, saved::Order& message) {
  message.mutable_agents()->Add(members.begin(), members.end());
  if (!order.offsets.empty()) {
    for (const Handle agent : members) append(order.offsets.at(agent), *message.mutable_offsets());
  }
  message.set_seniority(order.seniority);
  for (const Zone& zone : order.goals) write_goal(zone, *message.add_goals());
  if (order.target) message.set_target(*order.target);
  message.set_range(order.range);
  message.set_planner(static_cast<std::uint32_t>(order.planner));
  message.set_remove_on_arrival(order.remove_on_arrival);
  message.set_urgent(order.is_urgent);
  message.set_homes(order.homes);
  message.set_goal_has_moved(order.goal_has_moved);
  if (order.facing != Vec2{}) append(order.facing, *message.mutable_facing());
}

Order read_order(const saved::Order& message, bool flies, const SavedRows& rows) {
  static_assert(static_cast<int>(Planner::kAStar) == 2, "it is saved by its number");
  Order order{.flies = flies,
              .range = message.range(),
              .planner = static_cast<Planner>(message.planner()),
              .remove_on_arrival = message.remove_on_arrival(),
              .is_urgent = message.urgent(),
              .homes = message.homes(),
              .goal_has_moved = message.goal_has_moved(),
              .agents = rows.handles_of(message.agents()),
              .seniority = message.seniority()};
  const auto& offsets = message.offsets();
  require_saved(order.seniority >= 0 && order.seniority <= kMostSeniority && order.range >= 0 &&
                    order.range <= limits::kCoordinate &&
                    message.planner() <= static_cast<std::uint32_t>(Planner::kAStar) &&
                    message.goals_size() <= (message.has_target() ? 0 : limits::kGoals) &&
                    (offsets.empty() || (offsets.size() == 3 * message.agents_size() && message.goals_size() == 1)),
                "an order");
  require_saved(message.facing().empty() || message.facing_size() == 2, "a facing");
  if (!message.facing().empty()) order.facing = saved_vector(message.facing(0), message.facing(1), 2, "a facing");
  if (message.has_target()) order.target = rows.handle_of(message.target());
  for (const saved::Goal& goal : message.goals()) order.goals.push_back(read_goal(goal, flies));
  for (const float part : offsets) saved_within(part, limits::kSavedCoordinate, "a formation");
  for (int index = 0; index < offsets.size() / 3; ++index)
    order.offsets[order.agents[index]] = {offsets[3 * index], offsets[3 * index + 1], offsets[3 * index + 2]};
  return order;
}

}  // namespace droveway
