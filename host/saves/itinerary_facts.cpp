#include <algorithm>
#include <utility>

#include "host/limits.h"
#include "host/saves/order_terms.h"

namespace droveway {
namespace {

// Handles are no fact, so they must not set the order.
void sort_by_id(std::vector<Handle>& agents, const Tables& tables) {
  std::ranges::sort(agents, {}, [&](Handle agent) { return tables.traits[agent].id; });
}

void write_itinerary(const Itinerary& itinerary, const WorldParts& world, saved::Itinerary& message) {
  std::vector<Handle> agents = world.orders.formation_of(itinerary);
  sort_by_id(agents, world.tables);
  write_order(itinerary.last, agents, *message.mutable_last());
  message.set_flies(itinerary.last.flies);
  for (const Zone& zone : itinerary.via) write_goal(zone, *message.add_via());
  message.set_patrol(itinerary.patrols);
  message.set_is_loose(itinerary.is_loose);
  message.set_size(itinerary.size);
  message.set_spread(itinerary.spread);
  message.set_largest_radius(itinerary.largest_radius);
  if (itinerary.places.empty()) return;
  for (const Handle agent : agents)
    append(raised(itinerary.places.at(agent), itinerary.places.at(agent).z), *message.mutable_places());
}

Itinerary read_itinerary(const saved::Itinerary& message, const SavedRows& rows) {
  require_saved(message.via_size() <= limits::kWaypoints && message.last().goals_size() > 0 &&
                    message.size() <= limits::kAgents && message.spread() >= 0 &&
                    message.largest_radius() >= limits::kMinRadius,
                "an itinerary");
  Itinerary itinerary{.last = read_order(message.last(), message.flies(), rows),
                      .patrols = message.patrol(),
                      .is_loose = message.is_loose(),
                      .size = message.size(),
                      .spread = saved_within(message.spread(), kHuge, "an itinerary"),
                      .largest_radius = saved_within(message.largest_radius(), kHuge, "an itinerary")};
  for (const saved::Goal& goal : message.via()) itinerary.via.push_back(read_goal(goal, message.flies()));
  const auto& places = message.places();
  require_saved(places.empty() || places.size() == message.last().offsets_size(), "a formation");
  for (int index = 0; index < places.size() / 3; ++index) {
    itinerary.places[itinerary.last.agents[index]] = {
        saved_vector(places[3 * index], places[3 * index + 1], limits::kSavedCoordinate, "a formation"),
        saved_within(places[3 * index + 2], kHuge, "a formation")};
  }
  return itinerary;
}

}  // namespace

std::map<const Itinerary*, std::uint32_t> write_itineraries(const WorldParts& world, saved::Facts& facts) {
  std::map<const Itinerary*, std::uint32_t> places;
  const auto place_of = [&](const Itinerary& itinerary) {
    const auto [entry, is_new] = places.try_emplace(&itinerary, places.size());
    if (is_new) write_itinerary(itinerary, world, *facts.add_itineraries());
    return entry->second;
  };
  for (const auto& [number, order] : world.orders.all()) {
    if (order.itinerary) place_of(*order.itinerary);
  }
  std::vector<Handle> agents;
  agents.reserve(world.orders.queues().size());
  for (const auto& [agent, queue] : world.orders.queues()) agents.push_back(agent);
  sort_by_id(agents, world.tables);
  for (const Handle agent : agents) {
    saved::Queue& message = *facts.add_queues();
    message.set_agent(agent);
    for (const auto& itinerary : world.orders.queues().at(agent)) message.add_itineraries(place_of(*itinerary));
  }
  return places;
}

OrderTable::Queue read_itineraries(const saved::Facts& facts, const SavedRows& rows) {
  OrderTable::Queue itineraries;
  for (const saved::Itinerary& message : facts.itineraries())
    itineraries.push_back(std::make_shared<Itinerary>(read_itinerary(message, rows)));
  return itineraries;
}

void check_traveller(const Itinerary& itinerary, const Tables& tables, Handle agent) {
  const Order& last = itinerary.last;
  require_saved(tables.traits[agent].flies == last.flies && (last.offsets.empty() || last.offsets.contains(agent)),
                "an itinerary");
}

void load_queues(const saved::Facts& facts, const SavedRows& rows, const OrderTable::Queue& itineraries,
                 WorldParts& world) {
  for (const saved::Queue& message : facts.queues()) {
    const Handle agent = rows.handle_of(message.agent());
    require_saved(!message.itineraries().empty() &&
                      std::cmp_less_equal(message.itineraries_size(), limits::kQueuedMoves) &&
                      !world.orders.queues().contains(agent),
                  "a queue");
    const Order* order = world.orders.order_of(agent);
    OrderTable::Queue queue;
    for (const std::uint32_t place : message.itineraries()) {
      require_saved(place < itineraries.size() && std::ranges::count(queue, itineraries[place]) == 0 &&
                        (order == nullptr || order->itinerary != itineraries[place]),
                    "a queue");
      check_traveller(*queue.emplace_back(itineraries[place]), world.tables, agent);
    }
    world.orders.restore_queue(agent, std::move(queue));
  }
}

}  // namespace droveway
