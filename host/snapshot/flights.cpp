// What a snapshot holds of flyers. Octrees follow from the solids, and an unfinished search is run again to where it
// was.

#include "host/travel/flights.h"

#include <algorithm>

#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/snapshot/archive.h"

namespace droveway {
namespace {

void transfer_vector(Archive& io, Vec3& vector, float most = 4 * limits::kCoordinate) {
  for (float* part : {&vector.x, &vector.y, &vector.z}) io.within(*part, -most, most, "a flyer");
}

void transfer_goals(Archive& io, AirGoals& goals) {
  io.list(goals, [&](AirGoal& goal) {
    io(goal.zone, goal.is_sphere);
    const Band band = goal.zone.band;
    Archive::require(
        band.low <= band.high && band.low < 4 * limits::kCoordinate && band.high > -4 * limits::kCoordinate &&
            (!goal.is_sphere || (std::holds_alternative<Circle>(goal.zone.shape) && band.low == band.high)),
        "a flyer's goal");
  });
  Archive::require(goals.size() <= limits::kGoals, "the number of goals");
}

}  // namespace

void Flights::transfer_flyer(Archive& io, Flyer& flyer, std::vector<std::shared_ptr<const FlightOrder>>& orders) {
  const auto row = static_cast<std::uint32_t>(&flyer - flyers_.data());
  io.handle(flyer.agent);
  Archive::require(is_agent(tables_, flyer.agent) && tables_.traits[flyer.agent].flies, "a flyer");
  Flight flight = io.is_loading() ? Flight{} : tables_.flights[row];
  transfer_vector(io, flight.position);
  transfer_vector(io, flight.velocity, Roster::kFastestBody);
  transfer_vector(io, flight.facing, 2);
  io(flight.waits_its_turn, flyer.is_partial, flyer.must_search, flyer.is_buried, flyer.retry_tick, flyer.still_ticks);
  io.within(flyer.retry_wait, 0, 1U << 20U, "a flyer");
  io.within(flyer.mode, Mode::kRest, Mode::kRoute, "a flyer");
  io.within(flyer.seniority, 0, kMostSeniority, "an order");
  transfer_vector(io, flyer.velocity, Roster::kFastestBody);
  transfer_vector(io, flyer.mark);
  io.list(flyer.route, [&](Vec3& point) { transfer_vector(io, point); });

  // 0 for none, 1 for that of the flyer before it, and 2 for one that follows.
  std::uint8_t source = !flyer.order ? 0 : (!orders.empty() && orders.back() == flyer.order ? 1 : 2);
  io.within(source, 0, 2, "an order");
  Archive::require((source != 1 || !orders.empty()) && (source != 0) == (flyer.mode == Mode::kRoute) &&
                       (source != 0 || flyer.route.empty()),
                   "an order");
  if (source == 2) {
    FlightOrder order = io.is_loading() ? FlightOrder{} : *flyer.order;
    transfer_goals(io, order.goals);
    io(order.target, order.remove_on_arrival, order.is_urgent, order.gathers, order.homes, order.gather_distance);
    io.within(order.range, 0, limits::kCoordinate, "an order");
    Archive::require(order.target ? is_agent(tables_, *order.target) : !order.goals.empty(), "an order");
    orders.push_back(io.is_loading() ? std::make_shared<const FlightOrder>(std::move(order)) : flyer.order);
  }
  if (!io.is_loading()) return;
  if (source != 0) flyer.order = orders.back();
  tables_.flights.edit(row) = flight;
  tables_.flight_rows.edit(flyer.agent) = row;
  tables_.states.edit(flyer.agent).position = flight.position.ground();
  flyer.tree = tree_for(tables_.traits[flyer.agent].radius, tables_.traits[flyer.agent].faction);
  update_holder(flyer);
}

void Flights::transfer_searcher(Archive& io, int index) {
  Searcher& searcher = searchers_[index];
  const Flyer& flyer = flyer_of(*scheduler_.agent_of(index));
  bool goes_on = searcher.tree == flyer.tree && searcher.revision == flyer.tree->revision();
  io(goes_on);
  if (!goes_on) return;
  int work = searcher.search.work();
  io(work);
  io.within(searcher.turn_reach, 0, kHuge, "a search");
  transfer_vector(io, searcher.from);
  transfer_goals(io, searcher.goals);
  Archive::require(!searcher.goals.empty(), "a search");
  if (!io.is_loading()) return;
  searcher.tree = flyer.tree;
  searcher.revision = flyer.tree->revision();
  searcher.search.begin(*searcher.tree, searcher.from, searcher.goals);
  searcher.search.advance(work);
}

void Flights::transfer(Archive& io) {
  for (std::set<std::uint32_t>& ignored : ignored_) {
    std::vector<std::uint32_t> kinds(ignored.begin(), ignored.end());
    io(kinds);
    ignored = {kinds.begin(), kinds.end()};
    Archive::require(!ignored.contains(0), "a profile");
  }
  io(orders_);
  io.within(top_speed_, 0, Roster::kFastestBody, "a speed");
  io.within(largest_radius_, 0, limits::kRadiusCells * routers_.grid().cell_size, "a radius");
  std::vector<std::shared_ptr<const FlightOrder>> orders;
  io.list(flyers_, [&](Flyer& flyer) { transfer_flyer(io, flyer, orders); });

  std::size_t count = 0;
  for (Handle agent = 0; agent < tables_.states.size(); ++agent) {
    if (tables_.states[agent].status == Status::kAbsent || !tables_.traits[agent].flies) continue;
    ++count;
    Archive::require(agent < tables_.flight_rows.size() && tables_.flight_rows[agent] < flyers_.size() &&
                         flyer_of(agent).agent == agent && (flyer_of(agent).order || !scheduler_.is_waiting(agent)),
                     "a flyer");
  }
  Archive::require(count == flyers_.size(), "a flyer");
  for (int index = 0; index < SearchScheduler::kSearchers; ++index) {
    const std::optional<Handle> agent = scheduler_.agent_of(index);
    if (agent && tables_.traits[*agent].flies) transfer_searcher(io, index);
  }
  if (!io.is_loading() || !airspace_) return;
  for (const auto& [id, obstacle] : moving_.all()) moved_.push_back(id);
  airspace_->forget_edits();
}

}  // namespace droveway
