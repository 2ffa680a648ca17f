#include <algorithm>

#include "host/saves/facts.h"
#include "host/saves/order_terms.h"

namespace droveway {
namespace {

// It is saved by its number.
static_assert(static_cast<int>(Status::kIdle) == saved::STATUS_IDLE &&
              static_cast<int>(Status::kStuck) == saved::STATUS_STUCK);

Status status_of(const saved::Agents& agents, std::uint32_t row) {
  const int status = agents.status(static_cast<int>(row));
  require_saved(status >= saved::STATUS_IDLE && status <= saved::Status_MAX, "a status");
  return static_cast<Status>(status);
}

void set_leg(const saved::Order& message, const OrderTable::Queue& itineraries, const Tables& tables, Order& order) {
  constexpr std::uint64_t kLastLeg = std::uint64_t{1} << 62U;
  require_saved(message.itinerary() < itineraries.size() && !order.goals.empty(), "an order's itinerary");
  const Itinerary& itinerary = *(order.itinerary = itineraries[message.itinerary()]);
  order.leg = message.leg();
  require_saved(order.leg <= (itinerary.patrols ? kLastLeg : itinerary.via.size()) &&
                    !itinerary.legs.contains(order.leg) && order.offsets.empty() != itinerary.has_offsets_in(order.leg),
                "an order's itinerary");
  for (const Handle agent : order.agents) check_traveller(itinerary, tables, agent);
}

void load_order(const saved::Order& message, const saved::Agents& agents, const SavedRows& rows,
                const OrderTable::Queue& itineraries, WorldParts& world) {
  require_saved(!message.agents().empty(), "an order");
  const bool flies = world.tables.traits[rows.handle_of(message.agents(0))].flies;
  Order order = read_order(message, flies, rows);
  if (message.has_itinerary()) set_leg(message, itineraries, world.tables, order);
  for (int index = 0; index < message.agents_size(); ++index) {
    const Handle agent = order.agents[index];
    const Status status = status_of(agents, message.agents(index));
    const bool needs_none = status == Status::kIdle || status == Status::kHolding || status == Status::kDriven;
    // Each is idle until it has an order, so none can be in two.
    require_saved(world.tables.traits[agent].flies == flies && world.tables.status_of(agent) == Status::kIdle &&
                      (order.has_goal() ? !needs_none : status == Status::kMoving),
                  "an order");
    world.tables.states.edit(agent).status = status;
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
  const std::map<const Itinerary*, std::uint32_t> itineraries = write_itineraries(world, facts);
  for (const auto& [number, order] : world.orders.all()) {
    saved::Order& message = *facts.add_orders();
    if (order.agents.size() == order.members) {
      write_order(order, order.agents, message);
    } else {
      write_order(order, world.orders.members_of(order), message);
    }
    if (order.itinerary) message.set_itinerary(itineraries.at(order.itinerary.get()));
    message.set_leg(order.leg);
  }
}

void load_orders(const saved::Facts& facts, const SavedRows& rows, WorldParts& world) {
  const OrderTable::Queue itineraries = read_itineraries(facts, rows);
  for (const saved::Order& order : facts.orders()) load_order(order, facts.agents(), rows, itineraries, world);
  std::vector<float> aim_z(rows.handles.size());
  const saved::Flyers& flyers = facts.flyers();
  for (int index = 0; index < flyers.agent_size(); ++index)
    aim_z[flyers.agent(index)] = saved_within(flyers.aim_z(index), Roster::kFastestBody, "an agent's aim");
  for (int row = 0; row < facts.agents().id_size(); ++row)
    load_standing(facts.agents(), row, rows.handles[row], aim_z[row], world);
  load_queues(facts, rows, itineraries, world);
  std::ranges::sort(world.leaving);
}

}  // namespace droveway
