#include "host/travel/routes.h"

#include <algorithm>

#include "host/ground/places.h"
#include "host/shape_math.h"
#include "kernels/growth.h"

namespace droveway {

void Routes::send(Handle agent, const std::shared_ptr<const Destination>& destination, Cell anchor, bool is_urgent) {
  if (journey_of(agent) == nullptr) {
    grow_gently(places_, tables_.states.size(), kNoJourney);
    places_[agent] = static_cast<std::uint32_t>(journeys_.size());
    journeys_.push_back({.agent = agent, .radius = tables_.traits[agent].radius});
    tables_.ways.edit(places_[agent]) = {agent};
    const std::uint32_t known = tables_.waypoints.size();
    if (agent >= known) std::ranges::fill(tables_.waypoints.edit({known, agent + 1 - known}), Waypoint{});
  }
  Journey& journey = journeys_[places_[agent]];
  const bool same_goal = journey.destination && journey.destination->router == destination->router &&
                         journey.destination->cells.goals() == destination->cells.goals();
  if (journey.destination) count(journey, -1);
  journey.destination = destination;
  count(journey, 1);
  journey.is_urgent = is_urgent;
  if (journey.is_quick) starting_.emplace_back(agent, anchor);
  if (!same_goal || journey.must_change) replan(journey, Need::kOrdinary);
}

void Routes::drop(Handle agent) {
  if (journey_of(agent) == nullptr) return;
  scheduler_.cancel(agent);
  const std::uint32_t place = places_[agent];
  count(journeys_[place], -1);
  std::swap(journeys_[place], journeys_.back());
  places_[journeys_[place].agent] = place;
  tables_.ways.edit(place) = WayAhead(tables_.ways[journeys_.size() - 1]);
  places_[agent] = kNoJourney;
  journeys_.pop_back();
}

void Routes::count(const Journey& journey, int change) {
  const auto entry = counts_.try_emplace(hash_of(journey.destination->cells.goals())).first;
  entry->second += change;
  if (entry->second == 0) counts_.erase(entry);
}

std::uint32_t Routes::count_bound_for(const Goals& goals) const {
  const auto entry = counts_.find(hash_of(goals));
  return entry != counts_.end() ? entry->second : 0;
}

void Routes::replan(Journey& journey, Need need) {
  tables_.ways.edit(places_[journey.agent]).must_change = journey.must_change = true;
  scheduler_.request(journey.agent, need);
  if (journey.is_urgent) scheduler_.request(journey.agent, Need::kUrgent);
}

std::optional<Cell> Routes::find_start(const Journey& journey) {
  const std::optional<Cell> anchor = anchor_of(journey.mover(), crossings_.footing(journey.agent));
  if (anchor && journey.destination->cells.can_be_reached(journey.passable(), *anchor)) return anchor;
  lost_.push_back(journey.agent);
  return std::nullopt;
}

bool Routes::may_be_beaten(const Journey& journey) const {
  constexpr int kMostTilesToWeigh = 32;
  const TileSet& shortening = journey.destination->router->edits().shortening;
  if (shortening.empty()) return false;
  const PassableCells& passable = journey.passable();
  const Spot from = crossings_.footing(journey.agent);
  if (shortening.size() > kMostTilesToWeigh || journey.graph().least_by_shortcut({}) < kUnreached) return true;
  float there = kHuge;
  float onward = kHuge;
  for (const int tile : shortening.tiles()) {
    there = std::min(there, distance_between(box_of_tile(passable.grid(), tile), {from, from}));
    onward =
        std::min(onward, distance_between(box_of_tile(passable.grid(), tile), journey.destination->cells.bounds()));
  }
  return (there + onward) * static_cast<float>(passable.lightest_weight()) / kPlainWeight <
         cost_of(journey.route, *journey.destination, from);
}

void Routes::fetch_agents() const {
  std::vector<Handle> agents(journeys_.size());
  std::ranges::transform(journeys_, agents.begin(), &Journey::agent);
  tables_.mirror.need(agents);
}

void Routes::begin_tick(std::uint64_t tick) {
  tick_ = tick;
  if (!routers_.rebuilt().empty() && ++ground_edition_ == 0) ground_edition_ = 1;
  if (!routers_.has_major_edits()) return;
  fetch_agents();
  for (Journey& journey : journeys_) {
    const TileSet& major = journey.destination->router->edits().major;
    if (major.empty()) continue;
    catch_up(journey);
    if (may_cross(journey.route, crossings_.footing(journey.agent), routers_.grid(), major)) {
      replan(journey, Need::kPressing);
      find_start(journey);
    } else if (!journey.must_change && may_be_beaten(journey)) {
      replan(journey, Need::kOrdinary);
    }
  }
}

void Routes::run(std::int64_t nodes, SearchScheduler::Searches& flyers) {
  constexpr int kLeastFollowingNodes = 4096;
  const auto searches_of = [&](Handle agent) -> Searches& { return tables_.traits[agent].flies ? flyers : *this; };
  scheduler_.run(nodes, std::cref(searches_of), routers_.workers());
  for (const auto& [agent, anchor] : starting_) {
    if (journey_of(agent) == nullptr || !journey_of(agent)->is_quick) continue;
    Journey& journey = journeys_[places_[agent]];
    finder_.find_quick(journey.graph(), journey.mover(), journey.destination->cells, crossings_.footing(agent), anchor,
                       journey.route);
    set_off(journey);
    tables_.waypoints.edit(agent).asks |= kRunsLow;  // a quick route may be very short
    asking_.push_back(agent);
  }
  starting_.clear();
  following_nodes_ = std::max(static_cast<int>(nodes / 4), kLeastFollowingNodes);
  for (const Handle agent : asking_) {
    if (journey_of(agent) != nullptr) answer(journeys_[places_[agent]], tables_.waypoints[agent].asks);
  }
  clear_and_trim(asking_);
}

Routes::Readiness Routes::prepare(int index, Handle agent, bool is_new) {
  Searcher& searcher = searchers_[index];
  const Journey& journey = *journey_of(agent);
  const std::optional<Cell> anchor = find_start(journey);
  if (!anchor) return Readiness::kDropped;
  searcher.from = crossings_.footing(agent);
  searcher.anchor = *anchor;
  searcher.radius = journey.radius;
  if (!is_new && searcher.revision == journey.graph().revision() &&
      (searcher.destination == journey.destination || *searcher.destination == *journey.destination))
    return Readiness::kResumed;

  searcher.destination = journey.destination;
  searcher.revision = journey.graph().revision();
  searcher.finder.begin(journey.graph(), journey.destination->cells);
  const std::vector<Hop>* hops = journey.destination->router->cache().find(*anchor, journey.destination->cells, tick_);
  searcher.is_cached = hops != nullptr;
  if (hops != nullptr) {
    searcher.route.clear();
    searcher.route.hops = *hops;
    searcher.route.corners.push_back({searcher.from});
    searcher.route.reached = *anchor;
  }
  return Readiness::kBegun;
}

bool Routes::advance(int index, int& nodes) {
  constexpr int kFirstHops = 3;
  Searcher& searcher = searchers_[index];
  Route& route = searcher.route;
  const PortalGraph& graph = searcher.destination->router->graph();
  const GoalCells& goal = searcher.destination->cells;
  const Mover mover(graph.passable(), searcher.radius);
  searcher.is_cached = searcher.is_cached && searcher.finder.refine(graph, mover, goal, kFirstHops, nodes, route);
  return searcher.is_cached || searcher.finder.advance(mover, searcher.from, searcher.anchor, kFirstHops, nodes, route);
}

void Routes::finish(int index, Handle agent) {
  // A margin, as a part of the next stretch, so that it does not swing between two ways.
  constexpr float kWorthChanging = 0.15F;
  constexpr float kStretchCells = 128;
  Searcher& searcher = searchers_[index];
  Journey& journey = journeys_[places_[agent]];
  const Destination& destination = *journey.destination;
  searcher.destination.reset();
  if (!searcher.is_cached)
    destination.router->cache().add(searcher.anchor, destination.cells, searcher.route.hops, tick_);
  tables_.ways.edit(places_[agent]).searched_in = journey.searched_in = ground_edition_;
  if (!journey.must_change) {
    catch_up(journey);
    const float present = cost_of(journey.route, destination, searcher.from);
    const float margin = kWorthChanging * std::min(present, kStretchCells * routers_.grid().cell_size);
    if (cost_of(searcher.route, destination, searcher.from) >= present - margin) return;
  }
  std::swap(journey.route, searcher.route);
  journey.is_quick = journey.must_change = false;
  set_off(journey);
  if (tables_.status_of(agent) == Status::kPending) resume_walking(agent);
}

void Routes::resume_walking(Handle agent) {
  const bool partial = tables_.plans[tables_.traits[agent].plan].partial;
  log_.set(agent, partial ? Status::kPartial : Status::kMoving, EventKind::kRouteFound);
}

void Routes::set_off(Journey& journey) {
  std::vector<Corner>& corners = journey.route.corners;
  if (corners.size() > 1 && !corners[0].link) corners.erase(corners.begin());
  hand_over(journey);
}

void Routes::catch_up(Journey& journey) {
  const Waypoint at = tables_.waypoints[journey.agent];
  if (journey.route.corners.empty() || (at.passed == 0 && at.aim == journey.route.corners[0].point)) return;
  droveway::catch_up(journey.route, at, routers_.heights());
  hand_over(journey);
  Waypoint& fresh = tables_.waypoints.edit(journey.agent);
  fresh.checked_in = at.checked_in;
  fresh.asks = at.asks;
}

void Routes::hand_over(Journey& journey) {
  journey.unrefined = cost_beyond_corners(journey.route, *journey.destination);
  journey.costly = costly_corners(journey, crossings_.footing(journey.agent));
  const WayAhead& way = tables_.ways.edit(places_[journey.agent]) = way_of(journey);
  // A new route on every tick must not keep it from a link.
  Waypoint& at = tables_.waypoints.edit(journey.agent);
  at = {.aim = way.corners[0].point,
        .left = way.corners[0].left,
        .asks = static_cast<std::uint8_t>(at.asks & kNearsLink)};
}

void Routes::notice(Handle agent) {
  if (journey_of(agent) != nullptr && tables_.waypoints[agent].asks != 0) asking_.push_back(agent);
}

}  // namespace droveway
