#include "host/world/routes.h"

#include <algorithm>
#include <cmath>

#include "host/ground/places.h"

namespace droveway {
namespace {

// Counted in nodes, never in time, so that every machine finishes the same searches on the same tick.
// A search that has begun is finished, and what it overspends comes out of the next ticks.
constexpr std::int64_t kNodesPerTick = 100'000;

}  // namespace

void Routes::send(Handle agent, std::shared_ptr<const GoalCells> goal, bool ground_opened) {
  Journey& journey = journeys_[agent];
  const bool same_goal = journey.goal && journey.goal->goals() == goal->goals();
  journey.goal = std::move(goal);
  if (journey.route.empty()) unrouted_.push_back(agent);
  if (!same_goal || journey.route.empty() || ground_opened || is_blocked(agent, journey.route))
    enqueue(agent, journey, true);
}

void Routes::enqueue(Handle agent, Journey& journey, bool must_change) {
  if (!journey.queued) queue_.push_back(agent);
  journey.queued = true;
  journey.must_change = journey.must_change || must_change;
}

void Routes::run(std::uint64_t tick, float tick_rate, std::vector<Handle>& lost) {
  budget_ = std::min<std::int64_t>(budget_, 0) + kNodesPerTick;
  for (; budget_ > 0 && !queue_.empty(); queue_.pop_front()) {
    const auto entry = journeys_.find(queue_.front());
    if (entry != journeys_.end() && entry->second.queued && !search(entry->first, entry->second))
      lost.push_back(entry->first);
  }
  for (const Handle agent : unrouted_) {
    if (!journeys_.at(agent).route.empty()) continue;
    log_.set(agent, Status::kPending, EventKind::kOrdered);
  }
  unrouted_.clear();
  for (auto& [agent, journey] : journeys_) {
    if (!journey.route.empty()) follow(agent, journey, tick, tick_rate);
  }
}

bool Routes::find(Handle agent, const GoalCells& goal) {
  Router& router = terrain_.router(terrain_.size_for(tables_.traits[agent].radius));
  const Vec2 position = tables_.states[agent].position;
  const std::optional<Cell> anchor = anchor_of(router.passage(), position);
  if (!anchor || !goal.is_on(router.passage().island(*anchor))) return false;
  budget_ -= router.find_route(position, *anchor, goal, found_);
  return true;
}

bool Routes::search(Handle agent, Journey& journey) {
  constexpr float kWorthChanging = 0.85F;  // a margin, so that it does not swing between two ways
  journey.queued = false;
  if (!find(agent, *journey.goal)) return false;
  candidate_.assign({{found_.back(), 0}});
  prepend_found(candidate_);
  if (journey.must_change || cost_of(agent, candidate_) < kWorthChanging * cost_of(agent, journey.route)) {
    journey.route.swap(candidate_);
    aim(agent, journey.route);
  }
  journey.must_change = false;
  if (tables_.states[agent].status == Status::kPending) {
    const bool partial = tables_.plans[tables_.traits[agent].plan].partial;
    log_.set(agent, partial ? Status::kPartial : Status::kMoving, EventKind::kRouteFound);
  }
  return true;
}

// Finds a way to the corner aimed at, for an agent that the crowd has pushed behind something.
bool Routes::rejoin(Handle agent, Route& route) {
  const Passage& passage = terrain_.router(terrain_.size_for(tables_.traits[agent].radius)).passage();
  if (!find(agent, GoalCells(passage, {route.back().point}, GoalCells::Finish::kOnThePoint))) return false;
  prepend_found(route);
  return true;
}

void Routes::follow(Handle agent, Journey& journey, std::uint64_t tick, float tick_rate) {
  constexpr std::uint64_t kTicksBetweenLooks = 8;
  constexpr float kSecondsBetweenReviews = 2;
  const Ground& ground = terrain_.ground();
  const AgentState& state = tables_.states[agent];
  const AgentTraits& traits = tables_.traits[agent];
  Route& route = journey.route;
  const auto distance = [&] { return length(route.back().point - state.position); };

  if ((tick + traits.id) % static_cast<std::uint64_t>(kSecondsBetweenReviews * tick_rate) == 0) {
    const float length_left = distance() + route.back().left;
    if (cost_of(agent, route) > 1.25F * length_left + 8 * traits.radius) enqueue(agent, journey, false);
  }

  const bool its_turn = (tick + traits.id) % kTicksBetweenLooks == 0;
  if (!its_turn && distance() > traits.radius + 2 * traits.max_speed / tick_rate) return;
  const float radius = sweep_radius(agent);
  while (route.size() > 1 &&
         (distance() < 0.02F || ground.walls().is_clear(state.position, route[route.size() - 2].point, radius))) {
    route.pop_back();
  }
  if (route.size() > 1 && distance() < 2 * (traits.radius + ground.grid().cell_size)) slide_corner(agent, route);
  const bool held_up =
      its_turn && dot(state.velocity, unit(route.back().point - state.position)) < traits.max_speed / 2;
  if (held_up && !journey.queued && !ground.walls().is_clear(state.position, route.back().point, radius) &&
      (budget_ <= 0 || !rejoin(agent, route))) {
    enqueue(agent, journey, true);
  }
  if (!(traits.aim == route.back().point)) aim(agent, route);
}

// Moves the corner along the next leg as far as the agent can see. It then rounds the wall itself, and does not
// struggle toward a cell's centre that others are standing on.
void Routes::slide_corner(Handle agent, Route& route) const {
  constexpr int kHalvings = 4;
  Corner& corner = route.back();
  const Vec2 leg = route[route.size() - 2].point - corner.point;
  float stride = std::min(length(leg), 2 * (tables_.traits[agent].radius + terrain_.grid().cell_size));
  for (int halving = 0; halving < kHalvings; ++halving) {
    stride /= 2;
    const Vec2 further = corner.point + unit(leg) * stride;
    if (terrain_.ground().walls().is_clear(tables_.states[agent].position, further, sweep_radius(agent))) {
      corner = {further, corner.left - stride};
    }
  }
}

void Routes::prepend_found(Route& route) const {
  for (std::size_t index = found_.size() - 2; index > 0; --index) {
    route.push_back({found_[index], route.back().left + length(found_[index] - route.back().point)});
  }
}

void Routes::aim(Handle agent, const Route& route) {
  AgentTraits& traits = tables_.traits.edit(agent);
  traits.aim = route.back().point;
  traits.route_left = route.back().left;
}

float Routes::sweep_radius(Handle agent) const {
  return sweep_radius_of(terrain_.size_for(tables_.traits[agent].radius), terrain_.grid().cell_size);
}

bool Routes::is_blocked(Handle agent, const Route& route) const {
  Vec2 from = tables_.states[agent].position;
  for (auto corner = route.rbegin(); corner != route.rend(); from = (corner++)->point) {
    if (!terrain_.ground().walls().is_clear(from, corner->point, sweep_radius(agent))) return true;
  }
  return false;
}

float Routes::cost_of(Handle agent, const Route& route) const {
  float cost = 0;
  Vec2 from = tables_.states[agent].position;
  for (auto corner = route.rbegin(); corner != route.rend(); from = (corner++)->point) {
    cost += length(corner->point - from) + terrain_.ground().congestion().delay_along(from, corner->point);
  }
  return cost;
}

}  // namespace droveway
