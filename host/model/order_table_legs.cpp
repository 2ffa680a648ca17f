// Moves agents from leg to leg of their itineraries, and from one queued move to the next.

#include <algorithm>
#include <utility>

#include "host/model/order_table.h"
#include "host/shape_math.h"
#include "kernels/core/hash.h"

namespace droveway {

bool OrderTable::has_order_to_finish(Handle agent) const {
  const Order* order = order_of(agent);
  if (order == nullptr || !order->has_goal() || (order->itinerary && order->itinerary->patrols)) return false;
  return order->target || !has_settled(tables_.status_of(agent));
}

void OrderTable::drop_queues(std::span<const Handle> agents) {
  if (queues_.empty()) return;
  for (const Handle agent : agents) queues_.erase(agent);
}

void OrderTable::travel(std::span<const Handle> agents, const std::shared_ptr<Itinerary>& itinerary, bool queued) {
  hash_ = mix(mix(hash_, hash_of(itinerary->via)), hash_of(itinerary->last.goals));
  std::vector<Handle> starting;
  for (const Handle agent : agents) {
    if (queued && (queues_.contains(agent) || has_order_to_finish(agent))) {
      queues_[agent].push_back(itinerary);
    } else {
      starting.push_back(agent);
    }
  }
  drop_queues(starting);
  if (!starting.empty()) enter_leg(starting, itinerary, 0);
}

void OrderTable::restore_queue(Handle agent, Queue queue) {
  queues_[agent] = std::move(queue);
  note_ended(agent);
}

std::vector<Handle> OrderTable::formation_of(const Itinerary& itinerary) const {
  std::vector<Handle> agents;
  for (const auto& [agent, offset] : itinerary.last.offsets) {
    const Order* order = order_of(agent);
    const auto queue = queues_.find(agent);
    if ((order != nullptr && order->itinerary.get() == &itinerary) ||
        (queue != queues_.end() && std::ranges::count(queue->second, &itinerary, &std::shared_ptr<Itinerary>::get) > 0))
      agents.push_back(agent);
  }
  std::ranges::sort(agents);
  return agents;
}

void OrderTable::note_ended(Handle agent) {
  if (!queues_.empty() && queues_.contains(agent) && !has_order_to_finish(agent)) ended_.push_back(agent);
}

std::vector<Handle> OrderTable::move_on() {
  const std::vector<Handle> ended = std::exchange(ended_, {});
  tables_.mirror.need(ended);
  for (const Handle agent : ended) {
    const auto entry = queues_.find(agent);
    if (entry == queues_.end() || has_order_to_finish(agent) || is_leaving(agent)) continue;
    const std::shared_ptr<Itinerary> next = entry->second.front();
    entry->second.erase(entry->second.begin());
    if (entry->second.empty()) queues_.erase(entry);
    enter_leg({&agent, 1}, next, 0);
    note_ended(agent);  // if that is a patrol
  }
  return std::exchange(passed_, {});
}

void OrderTable::enter_leg(std::span<const Handle> agents, const std::shared_ptr<Itinerary>& itinerary,
                           std::uint64_t leg) {
  const Order& last = itinerary->last;
  const auto add_offsets = [&](Order& order) {
    if (!itinerary->has_offsets_in(leg)) return;
    for (const Handle agent : agents) order.offsets[agent] = last.offsets.at(agent);
  };
  if (const auto entry = itinerary->legs.find(leg); entry != itinerary->legs.end()) {
    Order& order = *entry->second;
    add_offsets(order);
    for (const Handle agent : agents) {
      order.agents.push_back(agent);
      assign(agent, &order, Status::kPending);
      travellers_of(agent).displaced(agent);
    }
    outdate(order);
    return;
  }

  const bool is_last = !itinerary->is_to_waypoint(leg);
  Order terms{.goals = itinerary->goals_of(leg),
              .facing = last.facing,
              .planner = last.planner,
              .remove_on_arrival = is_last && last.remove_on_arrival,
              .is_urgent = last.is_urgent,
              .homes = is_last && last.homes,
              .itinerary = itinerary,
              .leg = leg};
  add_offsets(terms);
  Order& order = begin(std::move(terms), agents);
  outdate(order);
  // Those who have passed a waypoint have right of way over those who are coming to it, or a sharp turn would jam.
  if (const auto behind = itinerary->legs.find(leg - 1); behind != itinerary->legs.end() && order.crowd == nullptr) {
    std::swap(order.seniority, behind->second->seniority);
    for (const Order* each : {&order, behind->second}) travellers_of(each->flies).terms_changed(*each);
  }
}

void OrderTable::send_to_place(Handle agent, const Zone& place) {
  const Order& march = *order_of(agent);
  const Order& last = march.itinerary->last;
  hash_ = mix(hash_, hash_of(place));
  outdate(begin({.goals = {place}, .facing = last.facing, .remove_on_arrival = last.remove_on_arrival, .homes = true},
                {&agent, 1}, &march));
}

void OrderTable::add_leg(Order& order) {
  order.itinerary->legs[order.leg] = &order;
  const Itinerary& itinerary = *order.itinerary;
  order.top_speed = itinerary.pace;
  if (!itinerary.is_to_waypoint(order.leg)) return;
  const Leg& row = tables_.legs.edit(order.slot) = itinerary.row_of(order.leg);
  order.passes_within = row.passes_within;
  if (row.holds_shape) marches_.emplace(order.number, &order);
}

}  // namespace droveway
