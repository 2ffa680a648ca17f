// When a flyer needs a new route, and how it gets one.

#include <algorithm>
#include <utility>

#include "host/air/curve.h"
#include "host/travel/flights.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// Rounding a corner takes about as long as this many nodes of search.
constexpr int kNodesPerCurve = 12;

// A failed search is dear, so it waits this many seconds before it is tried again.
constexpr float kSoonestRetry = 0.5F;
constexpr float kLatestRetry = 16;

}  // namespace

bool Flights::is_under_way(const Flyer& flyer) const {
  const Status status = tables_.states[flyer.agent].status;
  return flyer.order && (droveway::is_under_way(status) || status == Status::kPending);
}

AirGoal Flights::chase_goal(const Flyer& flyer) const {
  const Handle target = *flyer.order->target;
  const float beside = (flyer.tree->radius() + tables_.traits[target].radius) * 1.1F;
  return AirGoal::sphere(middle_of(target), std::max(flyer.order->range, beside));
}

Vec3 Flights::goal_of(const Flyer& flyer, Vec3 from) const {
  return flyer.order->target ? chase_goal(flyer).nearest_to(from) : nearest_in(flyer.order->goals, from);
}

void Flights::set_off(Flyer& flyer, EventKind reason) {
  const Vec3 position = flight_of(flyer.agent).position;
  scheduler_.cancel(flyer.agent);  // a search that is under way started somewhere else
  if (const Vec3 goal = goal_of(flyer, position); flyer.tree->is_clear(position, goal)) {
    flyer.route.assign({goal});
    flyer.must_search = flyer.is_partial = false;
    flyer.retry_tick = flyer.retry_wait = 0;
    log_.set(flyer.agent, Status::kMoving, reason);
    return;
  }
  if (!is_under_way(flyer) || flyer.route.empty()) log_.set(flyer.agent, Status::kPending, reason);
  replan(flyer, Need::kOrdinary);
}

void Flights::replan(Flyer& flyer, Need need) {
  flyer.must_search = true;
  flyer.retry_tick = 0;
  scheduler_.request(flyer.agent, need);
  if (flyer.order->is_urgent) scheduler_.request(flyer.agent, Need::kUrgent);
}

void Flights::retry_within(Flyer& flyer, std::uint32_t ticks) const {
  if (!flyer.must_search && (flyer.retry_tick == 0 || flyer.retry_tick > tick_ + ticks))
    flyer.retry_tick = tick_ + ticks;
}

// True if a solid of this tick's edits lies across what is left of its route.
bool Flights::is_cut(const Flyer& flyer) const {
  const std::set<std::uint32_t>& ignored = ignored_[tables_.traits[flyer.agent].faction];
  Vec3 from = flight_of(flyer.agent).position;
  for (const Vec3 to : flyer.route) {
    const auto cuts = [&](const Solid& solid) {
      return sweep_hits(solid, from, to, flyer.tree->radius() - 4 * kWallSlop) && !ignored.contains(solid.kind);
    };
    if (std::ranges::any_of(airspace_->added(), cuts)) return true;
    from = to;
  }
  return false;
}

void Flights::note_edits(std::uint64_t tick) {
  tick_ = tick;
  if (!airspace_) return;
  for (const ObstacleId id : moved_) update_obstacle(id);  // it may have settled
  moved_.clear();
  for (const auto& [id, obstacle] : moving_.all()) update_obstacle(moved_.emplace_back(id));
  has_followers_ = false;
  for (Flyer& flyer : flyers_) {
    if (!flyer.order) continue;
    has_followers_ = has_followers_ || flyer.order->target;
    if (is_under_way(flyer) && !airspace_->added().empty() && is_cut(flyer)) replan(flyer, Need::kPressing);
    if (flyer.is_partial && airspace_->has_removed())
      retry_within(flyer, static_cast<std::uint32_t>(kSoonestRetry * tick_rate_) + 1);
    if (flyer.is_partial && (airspace_->has_moved() || flyer.order->target)) retry_within(flyer, flyer.retry_wait);
    if (flyer.retry_tick != 0 && flyer.retry_tick <= tick) replan(flyer, Need::kReview);
    if (flyer.order->target) chase(flyer);
  }
  airspace_->forget_edits();
}

// Keeps a follower's route ending at its target, by mending the end where it can.
void Flights::chase(Flyer& flyer) {
  constexpr float kLeadSeconds = 0.5F;
  const Vec3 position = flight_of(flyer.agent).position;
  const Vec3 goal = goal_of(flyer, position);
  const bool is_resting = !is_under_way(flyer);
  const float slack = flyer.is_partial ? 0 : flyer.order->gather_distance + tables_.traits[flyer.agent].radius;
  if (is_resting && length(goal - position) <= slack) return;
  if (flyer.tree->is_clear(position, goal)) {
    if (is_resting || flyer.must_search || flyer.is_partial)
      set_off(flyer, is_resting ? EventKind::kGoalMoved : EventKind::kRouteFound);
    // It heads for where the target will be, or it would only ever trail one that turns.
    const Handle target = *flyer.order->target;
    const Vec3 velocity =
        tables_.traits[target].flies ? flight_of(target).velocity : raised(tables_.states[target].velocity, 0);
    const float seconds = length(goal - position) / std::max(tables_.traits[flyer.agent].max_speed, kTiny);
    const Vec3 ahead = goal + velocity * std::min(seconds, kLeadSeconds);
    flyer.route.assign({flyer.tree->is_clear(position, ahead) ? ahead : goal});
    return;
  }
  if (flyer.is_partial) return;
  if (is_resting) {
    set_off(flyer, EventKind::kGoalMoved);
  } else if (!flyer.route.empty() && !mend_end(flyer, middle_of(*flyer.order->target)) && !flyer.must_search) {
    replan(flyer, Need::kOrdinary);
  }
}

// Joins the earliest of the route's last few points that can see the target to it.
bool Flights::mend_end(Flyer& flyer, Vec3 end) {
  constexpr std::size_t kLooks = 4;
  constexpr std::size_t kMostPoints = 256;
  std::vector<Vec3>& route = flyer.route;
  for (std::size_t index = route.size() - std::min(route.size(), kLooks); index < std::min(route.size(), kMostPoints);
       ++index) {
    // A larger follower may not fit where its target is.
    for (const Vec3 to : {end, goal_of(flyer, route[index])}) {
      if (!flyer.tree->is_clear(route[index], to)) continue;
      route.resize(index + 1);
      if (!(to == route.back())) route.push_back(to);
      return true;
    }
  }
  return false;
}

Flights::Readiness Flights::prepare(int index, Handle agent, bool is_new) {
  Searcher& searcher = searchers_[index];
  const Flyer& flyer = flyer_of(agent);
  if (!is_new && searcher.tree == flyer.tree && searcher.revision == flyer.tree->revision()) return Readiness::kResumed;
  const AgentTraits& traits = tables_.traits[agent];
  searcher.tree = flyer.tree;
  searcher.revision = flyer.tree->revision();
  searcher.goals = flyer.order->target ? AirGoals{chase_goal(flyer)} : flyer.order->goals;
  // It may be pressed into a flyer that holds.
  const Vec3 position = flight_of(agent).position;
  searcher.from = flyer.tree->nearest_fit(position, 2 * (traits.radius + flyer.tree->grain())).value_or(position);
  const float turning_circle =
      traits.max_acceleration > 0 ? traits.max_speed * traits.max_speed / traits.max_acceleration : 0;
  searcher.turn_reach = std::clamp(turning_circle, kTurnRadii * traits.radius, kHuge);
  // One that has to begin again is run to its end in this tick.
  searcher.search.begin(*searcher.tree, searcher.from, searcher.goals,
                        is_new ? limits::kAirSearchOctants : limits::kRushedSearchOctants);
  return Readiness::kBegun;
}

bool Flights::advance(int index, int& nodes) {
  Searcher& searcher = searchers_[index];
  if (!searcher.search.advance(nodes)) return false;
  searcher.route = searcher.search.corners();
  nodes -= kNodesPerCurve * static_cast<int>(searcher.route.size());
  round_corners(*searcher.tree, searcher.turn_reach, searcher.route);
  return true;
}

void Flights::finish(int index, Handle agent) {
  Searcher& searcher = searchers_[index];
  searcher.tree.reset();
  Flyer& flyer = edit(agent);
  const Vec3 position = flight_of(agent).position;
  const Vec3 end = searcher.route.back();
  const bool was_partial = std::exchange(flyer.is_partial, !searcher.search.is_found());
  flyer.must_search = false;
  const auto ticks = [&](float seconds) { return static_cast<std::uint32_t>(seconds * tick_rate_) + 1; };
  flyer.retry_wait = flyer.is_partial ? std::clamp(2 * flyer.retry_wait, ticks(kSoonestRetry), ticks(kLatestRetry)) : 0;
  // One that gave up may do better from where its route leads.
  flyer.retry_tick = searcher.search.gave_up() ? tick_ + flyer.retry_wait : 0;
  const Status status = tables_.states[agent].status;
  if (flyer.is_partial && !was_partial) log_.set_unreachable(agent, {end.ground(), end.z});
  // One that rests in a crowd at the nearest place sets off again only for somewhere nearer.
  const float crowd = flyer.order->gather_distance + flyer.tree->radius() + flyer.tree->grain();
  if (flyer.is_partial && status == Status::kUnreachable && length(end - position) <= crowd) return;

  flyer.route.swap(searcher.route);
  if (flyer.route.size() > 1 && flyer.tree->is_clear(position, flyer.route[1])) flyer.route.erase(flyer.route.begin());
  if (status != Status::kStuck)
    log_.set(agent, flyer.is_partial ? Status::kPartial : Status::kMoving, EventKind::kRouteFound);
}

}  // namespace droveway
