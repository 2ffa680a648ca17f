#include "host/travel/flights.h"

#include <algorithm>
#include <utility>

#include "host/air/solids_of.h"
#include "host/model/agent_rows.h"

namespace droveway {

Vec3 Flights::middle_of(Handle agent) const {
  if (tables_.traits[agent].flies) return flight_of(agent).position;
  const Spot feet = routers_.heights().spot_of(tables_.states[agent]);
  return raised(feet, feet.z + tables_.traits[agent].radius);
}

bool Flights::has_goal(const Flyer& flyer) const {
  const Order* order = orders_.order_of(flyer.agent);
  return order != nullptr && order->has_goal();
}

void Flights::track_targets() {
  for (const auto& [target, order] : orders_.follows()) {
    if (order->flies) orders_.gatherings().note_target(*order, middle_of(target));
  }
}

void Flights::add(Handle agent, const Flight& flight) {
  const auto row = static_cast<std::uint32_t>(flyers_.size());
  if (row == 0) sky_.airspace().forget_edits();
  AgentTraits& traits = tables_.traits.edit(agent);
  traits.flies = true;
  top_speed_ = std::max(top_speed_, traits.max_speed);
  largest_radius_ = std::max(largest_radius_, traits.radius);
  tables_.flight_rows.edit(agent) = row;
  tables_.flights.edit(row) = flight;
  put(flyers_.emplace_back(Flyer{agent, sky_.tree_for(traits.radius, traits.faction)}), flight.position);
}

void Flights::remove(Handle agent) {
  const std::uint32_t row = tables_.flight_rows[agent];
  const Flight last = flight_of(flyers_.back().agent);
  tables_.flights.edit(row) = last;
  tables_.flight_rows.edit(flyers_.back().agent) = row;
  std::swap(flyers_[row], flyers_.back());
  flyers_.pop_back();
  if (flyers_.empty()) shared_.clear();  // nothing will say what becomes of the air from now on
}

void Flights::put(Flyer& flyer, Vec3 position) {
  flyer.mark = tables_.flights.edit(tables_.flight_rows[flyer.agent]).position = position + Vec3{};
  flyer.still_ticks = 0;
  tables_.states.edit(flyer.agent).position = flyer.mark.ground();
}

void Flights::teleport(Handle agent, Vec3 position) {
  tables_.flights.edit(tables_.flight_rows[agent]).velocity = {};
  tables_.states.edit(agent).velocity = {};
  put(edit(agent), position);
  edit(agent).route.clear();
  push_out(agent);
  orders_.displaced(agent);
}

void Flights::refit(Handle agent) {
  Flyer& flyer = edit(agent);
  const AgentTraits& traits = tables_.traits[agent];
  top_speed_ = std::max(top_speed_, traits.max_speed);
  largest_radius_ = std::max(largest_radius_, traits.radius);
  if (stands_fast(tables_, agent)) set_holder(agent, true);
  const std::shared_ptr<Octree> before = std::exchange(flyer.tree, sky_.tree_for(traits.radius, traits.faction));
  if (before == flyer.tree) return;
  push_out(agent);
  orders_.displaced(agent);
}

void Flights::set_ignored(Faction faction, std::uint32_t kind, bool is_ignored) {
  if (!sky_.set_ignored(faction, kind, is_ignored)) return;
  shared_.clear();
  for (const Flyer& flyer : flyers_) {
    if (tables_.traits[flyer.agent].faction == faction) refit(flyer.agent);
  }
}

void Flights::set_holder(Handle agent, bool holds) {
  std::vector<Solid> solids;
  const AgentTraits& traits = tables_.traits[agent];
  if (holds) tables_.stop_shove(agent);
  if (holds && traits.layers != 0) {
    solids.push_back(ball(flight_of(agent).position, traits.radius));
    solids[0].kind = kHolderKind;
  }
  sky_.airspace().set({.is_flyer = true, .id = agent}, solids);
}

void Flights::assign(Handle agent, const Order* order, Status status, bool carries_on) {
  Flyer& flyer = edit(agent);
  const bool is_bound = order != nullptr && order->has_goal();
  // Starting again would lose its search, and one that is ordered on every tick would never get a route.
  if (is_bound && carries_on && (flyer.must_search || (droveway::is_under_way(status) && !flyer.route.empty()))) {
    flyer.duty = std::max(flyer.duty, Flyer::Duty::kPursue);
    return;
  }
  scheduler_.cancel(agent);
  flyer = {.agent = agent,
           .tree = flyer.tree,
           .shove_up = flyer.shove_up,
           .duty = is_bound ? Flyer::Duty::kSetOff : Flyer::Duty::kNone,
           .route = is_bound ? std::move(flyer.route) : std::vector<Vec3>(),  // it flies on until it has a new one
           .mark = flight_of(agent).position};
}

void Flights::set_velocity(Handle agent, Vec3 velocity) {
  edit(agent).velocity = velocity;
  if (tables_.status_of(agent) == Status::kDriven) top_speed_ = std::max(top_speed_, length(velocity));
}

void Flights::displaced(Handle agent) {
  Flyer& flyer = edit(agent);
  if (has_goal(flyer)) flyer.duty = Flyer::Duty::kDisplaced;
}

}  // namespace droveway
