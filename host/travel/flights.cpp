#include "host/travel/flights.h"

#include <algorithm>
#include <utility>

#include "host/air/solids_of.h"

namespace droveway {

Airspace& Flights::airspace() {
  if (!airspace_) {
    airspace_.emplace(routers_.ground().map());
    for (const auto& [id, obstacle] : routers_.ground().obstacles()) update_obstacle(id);
    for (const auto& [id, obstacle] : moving_.all()) update_obstacle(id);
    airspace_->forget_edits();
  }
  return *airspace_;
}

std::shared_ptr<Octree> Flights::tree_for(float radius, Faction faction) {
  return airspace().tree(radius, ignored_[faction]);
}

std::shared_ptr<Octree> Flights::bare_tree_for(float radius, Faction faction) {
  std::set<std::uint32_t> ignored = ignored_[faction];
  if (airspace().has_holders()) ignored.insert(kHolderKind);
  return airspace().tree(radius, ignored);
}

Vec3 Flights::middle_of(Handle agent) const {
  if (tables_.traits[agent].flies) return flight_of(agent).position;
  const Spot feet = routers_.heights().spot_of(tables_.states[agent]);
  return raised(feet, feet.z + tables_.traits[agent].radius);
}

void Flights::note_obstacle(ObstacleId id) {
  if (airspace_) update_obstacle(id);
}

void Flights::update_obstacle(ObstacleId id) {
  std::vector<Solid> solids;
  const auto take = [&](const Shape& shape, Elevation elevation, std::uint32_t kind) {
    // With a height it is where it was put. Without, it stands on the floor that its z picks.
    if (!elevation.is_free() && (elevation.base || elevation.height))
      elevation.base = routers_.heights().land(droveway::middle_of(shape), elevation.base).z;
    solids = solids_of(shape, elevation, airspace_->bounds());
    for (Solid& solid : solids) solid.kind = kind;
  };
  const auto& fixed = routers_.ground().obstacles();
  if (const auto found = fixed.find(id); found != fixed.end())
    take(found->second.zone.shape, found->second.z, found->second.kind);
  if (const auto found = moving_.all().find(id); found != moving_.all().end())
    take(found->second.shape, found->second.z, found->second.kind);
  airspace_->set({.id = id}, solids);
}

void Flights::update_holder(const Flyer& flyer) {
  std::vector<Solid> solids;
  const AgentTraits& traits = tables_.traits[flyer.agent];
  if (flyer.mode == Mode::kHold && traits.layers != 0) {
    solids.push_back(ball(flight_of(flyer.agent).position, traits.radius));
    solids[0].kind = kHolderKind;
  }
  airspace().set({.is_flyer = true, .id = flyer.agent}, solids);
}

void Flights::set_ignored(Faction faction, std::uint32_t kind, bool is_ignored) {
  if (is_ignored ? !ignored_[faction].insert(kind).second : ignored_[faction].erase(kind) == 0) return;
  for (const Flyer& flyer : flyers_) {
    if (tables_.traits[flyer.agent].faction == faction) changed(flyer.agent);
  }
}

void Flights::add(Handle agent, Vec3 position) {
  const auto row = static_cast<std::uint32_t>(flyers_.size());
  if (row == 0) airspace().forget_edits();
  tables_.traits.edit(agent).flies = true;
  tables_.flight_rows.edit(agent) = row;
  tables_.flights.edit(row) = {};
  put(flyers_.emplace_back(Flyer{agent}), position);
  changed(agent);
}

void Flights::forget(Handle agent) {
  for (Flyer& flyer : has_followers_ ? std::span(flyers_) : std::span<Flyer>()) {
    if (flyer.order && flyer.order->target == agent) assign(flyer, Mode::kRest, Status::kIdle, EventKind::kTargetLost);
  }
  if (!tables_.traits[agent].flies) return;
  assign(edit(agent), Mode::kRest, Status::kIdle);
  const std::uint32_t row = tables_.flight_rows[agent];
  const Flight last = flight_of(flyers_.back().agent);
  tables_.flights.edit(row) = last;
  tables_.flight_rows.edit(flyers_.back().agent) = row;
  std::swap(flyers_[row], flyers_.back());
  flyers_.pop_back();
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
  edit(agent).tree.reset();
  changed(agent);
}

void Flights::changed(Handle agent) {
  Flyer& flyer = edit(agent);
  const AgentTraits& traits = tables_.traits[agent];
  top_speed_ = std::max(top_speed_, traits.max_speed);
  largest_radius_ = std::max(largest_radius_, traits.radius);
  update_holder(flyer);
  const std::shared_ptr<Octree> before = std::exchange(flyer.tree, tree_for(traits.radius, traits.faction));
  if (before == flyer.tree) return;
  const Vec3 position = flight_of(agent).position;
  if (!flyer.tree->is_clear(position, position)) push_out(flyer);
  if (flyer.order && tables_.states[agent].status != Status::kArrived) set_off(flyer, EventKind::kDisplaced);
}

std::int32_t Flights::next_seniority() {
  return kMostSeniority - static_cast<std::int32_t>(orders_++ % kMostSeniority);
}

void Flights::assign(Flyer& flyer, Mode mode, Status status, EventKind reason) {
  scheduler_.cancel(flyer.agent);
  const bool held = flyer.mode == Mode::kHold;
  flyer = {.agent = flyer.agent, .tree = flyer.tree, .mode = mode, .mark = flight_of(flyer.agent).position};
  if (held || mode == Mode::kHold) update_holder(flyer);
  log_.set(flyer.agent, status, reason);
}

void Flights::order(std::span<const Handle> agents, Mode mode, Vec3 velocity) {
  if (agents.empty()) return;
  const Status status =
      mode == Mode::kHold
          ? Status::kHolding
          : (mode == Mode::kDrive ? Status::kDriven : (mode == Mode::kSteer ? Status::kMoving : Status::kIdle));
  const std::int32_t seniority = next_seniority();
  if (mode == Mode::kDrive) top_speed_ = std::max(top_speed_, length(velocity));
  for (const Handle agent : agents) {
    Flyer& flyer = edit(agent);
    if (flyer.mode != mode) {
      assign(flyer, mode, status);
      flyer.seniority = seniority;
    }
    flyer.velocity = velocity;
  }
}

void Flights::send(std::span<const Handle> agents, const FlightOrder& order) {
  if (agents.empty()) return;
  has_followers_ = has_followers_ || order.target;
  const auto shared = std::make_shared<const FlightOrder>(order);
  const std::int32_t seniority = next_seniority();
  for (const Handle agent : agents) {
    Flyer& flyer = edit(agent);
    if (flyer.order && *flyer.order == order) {
      if (tables_.states[agent].status == Status::kArrived) flyer.still_ticks = 0;
      continue;
    }
    // It flies on by its old route until it has a new one.
    std::vector<Vec3> route = std::move(flyer.route);
    assign(flyer, Mode::kRoute, route.empty() ? Status::kPending : Status::kMoving);
    flyer.route = std::move(route);
    flyer.order = shared;
    flyer.seniority = seniority;
    set_off(flyer, EventKind::kOrdered);
  }
}

}  // namespace droveway
