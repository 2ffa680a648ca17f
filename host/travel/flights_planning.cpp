// When a flyer needs a new route.

#include <algorithm>
#include <utility>

#include "host/travel/flights.h"
#include "kernels/stages/walls.h"

namespace droveway {

bool Flights::plan(const Order& order) {
  using Duty = Flyer::Duty;
  for (const Handle agent : order.agents) {
    Flyer& flyer = edit(agent);
    const Duty duty = std::exchange(flyer.duty, Duty::kNone);
    if (duty == Duty::kNone && !order.goal_has_moved) continue;
    if (!order.offsets.empty()) flyer.place = place_in_formation(order, agent);
    // One that has been loaded without its plans has only its status to say this.
    const Status status = tables_.status_of(agent);
    if (duty == Duty::kSetOff && flyer.route.empty())
      flyer.is_partial = status == Status::kPartial || status == Status::kUnreachable;
    if (duty >= Duty::kSetOff && is_under_way(flyer)) {
      set_off(flyer, duty == Duty::kDisplaced ? EventKind::kDisplaced : EventKind::kOrdered);
    } else if (duty == Duty::kPursue || order.goal_has_moved) {
      pursue(flyer);
    } else if (status == Status::kUnreachable) {
      replan(flyer, Need::kReview);
    }
  }
  return true;
}

void Flights::hurry(const Order& order) {
  for (const Handle agent : orders_.members_of(order)) {
    if (flyer_of(agent).must_search) replan(edit(agent), Need::kOrdinary);
  }
}

Vec3 Flights::place_in_formation(const Order& order, Handle agent) {
  const Zone& goal = order.goals[0];
  const Vec3 offset = order.offsets.at(agent);
  const float z = goal.band == Band{} ? flight_of(agent).position.z : (goal.band.low + goal.band.high) / 2 + offset.z;
  const Vec3 place = raised(droveway::middle_of(goal.shape) + offset.ground(), z);
  const AgentTraits& traits = tables_.traits[agent];
  const std::shared_ptr<Octree> tree = sky_.bare_tree_for(traits.radius, traits.faction);
  // It stays on the middle's side of whatever stands between them.
  const Vec3 middle = place - offset;
  float clear = 0;
  if (!tree->is_clear(middle, middle) || tree->is_clear(middle, place))
    return tree->nearest_fit(place, kHuge).value_or(place);
  for (int halving = 1; halving <= 8; ++halving) {
    const float further = clear + 1 / static_cast<float>(1 << halving);
    if (tree->is_clear(middle, middle + offset * further)) clear = further;
  }
  return middle + offset * clear;
}

bool Flights::is_under_way(const Flyer& flyer) const {
  const Status status = tables_.status_of(flyer.agent);
  return droveway::is_under_way(status) || status == Status::kPending;
}

std::optional<Zone> Flights::own_goal(const Flyer& flyer) const {
  const Order& order = order_of(flyer);
  if (!order.offsets.empty()) return air_point(flyer.place);
  if (!order.target) return std::nullopt;
  const float beside = kBesideRadii * flyer.tree->radius() + tables_.traits[*order.target].radius;
  // A large flyer cannot get down to the feet of its target, so it makes for a place above them.
  Vec3 middle = middle_of(*order.target);
  const float floor = tables_.traits[*order.target].flies ? flyer.tree->bounds().min.z : middle.z;
  middle.z = std::max(middle.z, floor + flyer.tree->radius() + kWallSlop);
  return air_sphere(middle, beside);
}

Goals Flights::goals_of(const Flyer& flyer) const {
  const std::optional<Zone> own = own_goal(flyer);
  return own ? Goals{*own} : order_of(flyer).goals;
}

Vec3 Flights::goal_of(const Flyer& flyer, Vec3 from) const {
  const std::optional<Zone> own = own_goal(flyer);
  return own ? nearest_in(*own, from) : nearest_in(order_of(flyer).goals, from);
}

void Flights::set_off(Flyer& flyer, EventKind reason) {
  const Vec3 position = flight_of(flyer.agent).position;
  scheduler_.cancel(flyer.agent);  // a search that is under way started somewhere else
  flyer.waits = 0;
  flyer.is_on_its_ground = false;
  flyer.pressing_ticks = 0;
  if (has_settled(tables_.status_of(flyer.agent)))
    orders_.gatherings().note_setting_off(order_of(flyer), tables_.traits[flyer.agent].radius);
  if (const Vec3 goal = goal_of(flyer, position); flyer.tree->is_clear(position, goal)) {
    flyer.route.assign({goal});
    flyer.must_search = flyer.is_partial = false;
    flyer.retry_tick = flyer.retry_wait = 0;
    log_.set(flyer.agent, Status::kMoving, reason);
    return;
  }
  if (flyer.route.empty()) {
    log_.set(flyer.agent, Status::kPending, reason);
  } else if (tables_.status_of(flyer.agent) == Status::kPending) {
    log_.set(flyer.agent, Status::kMoving, reason);
  }
  replan(flyer, Need::kOrdinary);
}

void Flights::replan(Flyer& flyer, Need need) {
  flyer.must_search = true;
  flyer.retry_tick = 0;
  scheduler_.request(flyer.agent, need);
  if (order_of(flyer).is_urgent) scheduler_.request(flyer.agent, Need::kUrgent);
}

void Flights::retry_within(Flyer& flyer, std::uint32_t ticks) const {
  if (!flyer.must_search && (flyer.retry_tick == 0 || flyer.retry_tick > tick_ + ticks))
    flyer.retry_tick = tick_ + ticks;
}

// True if a solid of this tick's edits lies across what is left of its route.
bool Flights::is_cut(const Flyer& flyer) const {
  const std::set<std::uint32_t>& ignored = sky_.ignored_by(tables_.traits[flyer.agent].faction);
  Vec3 from = flight_of(flyer.agent).position;
  for (const Vec3 to : flyer.route) {
    const auto cuts = [&](const Solid& solid) {
      return sweep_hits(solid, from, to, flyer.tree->radius() - 4 * kWallSlop) && !ignored.contains(solid.kind);
    };
    if (std::ranges::any_of(sky_.airspace().added(), cuts)) return true;
    from = to;
  }
  return false;
}

void Flights::note_edits(std::uint64_t tick) {
  tick_ = tick;
  if (!sky_.is_built()) return;
  sky_.note_moving_obstacles();
  Airspace& airspace = sky_.airspace();
  if (airspace.has_removed()) shared_.clear();
  if (airspace.has_moved()) shared_.doubt(tick + ticks_in(kSoonestRetry));
  shared_.drop_ended(tick);
  for (int index = 0; index < SearchScheduler::kSearchers; ++index) {
    if (flyer_searching(index) == nullptr) wake_waiting(searchers_[index]);  // the search was called off
  }
  for (Flyer& flyer : flyers_) {
    if (!has_goal(flyer)) continue;
    const bool follows = order_of(flyer).target.has_value();
    if (is_under_way(flyer) && !airspace.added().empty() && is_cut(flyer)) replan(flyer, Need::kPressing);
    if (flyer.is_partial && airspace.has_removed()) retry_within(flyer, ticks_in(kSoonestRetry));
    if (flyer.is_partial && (airspace.has_moved() || follows)) retry_within(flyer, flyer.retry_wait);
    if (flyer.retry_tick != 0 && flyer.retry_tick <= tick) replan(flyer, Need::kReview);
    if (follows) pursue(flyer);
  }
  airspace.forget_edits();
}

// Keeps a route ending at a goal that moves, by mending the end where it can. A search that is under way goes on.
void Flights::pursue(Flyer& flyer) {
  constexpr float kLeadSeconds = 0.5F;
  const std::optional<Handle> target = order_of(flyer).target;
  const Vec3 position = flight_of(flyer.agent).position;
  const Vec3 goal = goal_of(flyer, position);
  const bool is_resting = !is_under_way(flyer);
  if (is_resting && !flyer.is_partial) {
    const float radius = tables_.traits[flyer.agent].radius;
    const float reach = crowd_reach(flyer);
    if (length(goal - position) <= (reach > 0 ? reach + kRadiiCarried * radius : radius)) return;
    if (target && length(middle_of(*target) - position) <= order_of(flyer).range + radius &&
        flyer.tree->is_clear(position, goal))
      return;
  }
  if (flyer.tree->is_clear(position, goal)) {
    if (is_resting || flyer.must_search || flyer.is_partial)
      set_off(flyer, is_resting ? EventKind::kGoalMoved : EventKind::kRouteFound);
    flyer.route.assign({goal});
    if (!target) return;
    // It heads for where the target will be, or it would only ever trail one that turns.
    const Vec3 velocity =
        tables_.traits[*target].flies ? flight_of(*target).velocity : raised(tables_.states[*target].velocity, 0);
    const float seconds = length(goal - position) / std::max(tables_.traits[flyer.agent].max_speed, kTiny);
    const Vec3 ahead = goal + velocity * std::min(seconds, kLeadSeconds);
    if (flyer.tree->is_clear(position, ahead)) flyer.route[0] = ahead;
    return;
  }
  if (flyer.is_partial) {
    if (!target && !flyer.must_search) replan(flyer, Need::kOrdinary);  // a follower tries again in its own time
  } else if (is_resting) {
    set_off(flyer, EventKind::kGoalMoved);
  } else if (!flyer.route.empty() && !mend_end(flyer) && !flyer.must_search) {
    replan(flyer, Need::kOrdinary);
  }
}

// Joins the earliest of the route's last few points that can see the goal to it.
bool Flights::mend_end(Flyer& flyer) {
  constexpr std::size_t kLooks = 4;
  constexpr std::size_t kMostPoints = 256;
  const std::optional<Handle> target = order_of(flyer).target;
  std::vector<Vec3>& route = flyer.route;
  for (std::size_t index = route.size() - std::min(route.size(), kLooks); index < std::min(route.size(), kMostPoints);
       ++index) {
    // A larger follower may not fit where its target is.
    const bool sees_target = target && flyer.tree->is_clear(route[index], middle_of(*target));
    const Vec3 to = sees_target ? middle_of(*target) : goal_of(flyer, route[index]);
    if (!sees_target && !flyer.tree->is_clear(route[index], to)) continue;
    route.resize(index + 1);
    if (!(to == route.back())) route.push_back(to);
    return true;
  }
  return false;
}

}  // namespace droveway
