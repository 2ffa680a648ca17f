#include <algorithm>

#include "host/limits.h"
#include "host/saves/facts.h"

namespace droveway {
namespace {

// These enums are saved by their numbers.
static_assert(static_cast<int>(Status::kIdle) == saved::STATUS_IDLE &&
              static_cast<int>(Status::kStuck) == saved::STATUS_STUCK && static_cast<int>(Planner::kAStar) == 2);

void write_order(const Order& order, std::span<const Handle> members, saved::Order& message) {
  message.mutable_agents()->Add(members.begin(), members.end());
  if (!order.offsets.empty()) {
    for (const Handle agent : members) append(order.offsets.at(agent), *message.mutable_offsets());
  }
  message.set_seniority(order.seniority);
  for (const Zone& zone : order.goals) {
    saved::Goal& goal = *message.add_goals();
    write_shape(zone.shape, *goal.mutable_shape());
    goal.set_low(zone.band.low);
    goal.set_high(zone.band.high);
    goal.set_is_sphere(zone.is_sphere);
  }
  if (order.target) message.set_target(*order.target);
  message.set_range(order.range);
  message.set_planner(static_cast<std::uint32_t>(order.planner));
  message.set_remove_on_arrival(order.remove_on_arrival);
  message.set_urgent(order.is_urgent);
  message.set_homes(order.homes);
  message.set_goal_has_moved(order.goal_has_moved);
  if (order.facing != Vec2{}) append(order.facing, *message.mutable_facing());
}

Status status_of(const saved::Agents& agents, std::uint32_t row) {
  const int status = agents.status(static_cast<int>(row));
  require_saved(status >= saved::STATUS_IDLE && status <= saved::Status_MAX, "a status");
  return static_cast<Status>(status);
}

void load_order(const saved::Order& message, const saved::Agents& agents, const SavedRows& rows, WorldParts& world) {
  Order order{.range = message.range(),
              .planner = static_cast<Planner>(message.planner()),
              .remove_on_arrival = message.remove_on_arrival(),
              .is_urgent = message.urgent(),
              .homes = message.homes(),
              .goal_has_moved = message.goal_has_moved(),
              .agents = rows.handles_of(message.agents()),
              .seniority = message.seniority()};
  const auto& offsets = message.offsets();
  require_saved(!order.agents.empty() && order.seniority >= 0 && order.seniority <= kMostSeniority &&
                    order.range >= 0 && order.range <= limits::kCoordinate &&
                    message.planner() <= static_cast<std::uint32_t>(Planner::kAStar) &&
                    message.goals_size() <= (message.has_target() ? 0 : limits::kGoals) &&
                    (offsets.empty() || (offsets.size() == 3 * message.agents_size() && message.goals_size() == 1)),
                "an order");
  require_saved(message.facing().empty() || message.facing_size() == 2, "a facing");
  if (!message.facing().empty()) order.facing = saved_vector(message.facing(0), message.facing(1), 2, "a facing");
  const bool flies = world.tables.traits[order.agents[0]].flies;
  if (message.has_target()) order.target = rows.handle_of(message.target());
  for (const saved::Goal& goal : message.goals()) {
    order.goals.push_back({read_shape(goal.shape()), {goal.low(), goal.high()}, goal.is_sphere()});
    check_saved_zone(order.goals.back(), flies);
  }
  for (const float part : offsets) saved_within(part, limits::kSavedCoordinate, "a formation");
  for (int index = 0; index < message.agents_size(); ++index) {
    const Handle agent = order.agents[index];
    const Status status = status_of(agents, message.agents(index));
    const bool needs_none = status == Status::kIdle || status == Status::kHolding || status == Status::kDriven;
    // Each is idle until it has an order, so none can be in two.
    require_saved(world.tables.traits[agent].flies == flies && world.tables.status_of(agent) == Status::kIdle &&
                      (order.has_goal() ? !needs_none : status == Status::kMoving),
                  "an order");
    world.tables.states.edit(agent).status = status;
    if (!offsets.empty()) order.offsets[agent] = {offsets[3 * index], offsets[3 * index + 1], offsets[3 * index + 2]};
  }
  world.orders.restore(std::move(order));
}

// What it does besides following a goal.
void load_standing(const saved::Agents& agents, int row, Handle agent, float aim_z, WorldParts& world) {
  const Status status = status_of(agents, row);
  const Order* order = world.orders.order_of(agent);
  const bool flies = world.tables.traits[agent].flies;
  const Vec2 aim = saved_vector(agents.aim_x(row), agents.aim_y(row), Roster::kFastestBody, "an agent's aim");
  if (status == Status::kHolding) world.orders.hold({&agent, 1});
  if (status == Status::kDriven) world.orders.drive({&agent, 1});
  if (status == Status::kDriven || (order != nullptr && !order->has_goal()))
    world.orders.set_velocity(agent, raised(aim, aim_z));
  require_saved(world.tables.status_of(agent) == status, "a status");
  if (status != Status::kHolding) world.orders.welcome(agent);
  if (order == nullptr || !order->has_goal()) return;
  if (world.orders.is_leaving(agent)) world.leaving.push_back(agent);
  if (flies) return;
  const bool is_at_rest = status == Status::kArrived || status == Status::kUnreachable;
  world.tables.traits.edit(agent).aim = is_at_rest ? aim : world.tables.states[agent].position;
  if (status == Status::kPartial || status == Status::kUnreachable)
    world.walkers.planning().note_told_unreachable(agent);
}

}  // namespace

void write_orders(const WorldParts& world, saved::Facts& facts) {
  for (const auto& [number, order] : world.orders.all()) {
    if (order.agents.size() == order.members) {
      write_order(order, order.agents, *facts.add_orders());
    } else {
      write_order(order, world.orders.members_of(order), *facts.add_orders());
    }
  }
}

void load_orders(const saved::Facts& facts, const SavedRows& rows, WorldParts& world) {
  for (const saved::Order& order : facts.orders()) load_order(order, facts.agents(), rows, world);
  std::vector<float> aim_z(rows.handles.size());
  const saved::Flyers& flyers = facts.flyers();
  for (int index = 0; index < flyers.agent_size(); ++index)
    aim_z[flyers.agent(index)] = saved_within(flyers.aim_z(index), Roster::kFastestBody, "an agent's aim");
  for (int row = 0; row < facts.agents().id_size(); ++row)
    load_standing(facts.agents(), row, rows.handles[row], aim_z[row], world);
  std::ranges::sort(world.leaving);
}

}  // namespace droveway
