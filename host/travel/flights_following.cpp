// Each flyer's course for a tick, and what its move then means.

#include <algorithm>

#include "host/model/agent_rows.h"
#include "host/travel/flights.h"
#include "kernels/core/hash.h"
#include "kernels/stages/progress.h"

namespace droveway {
namespace {

// The part of its acceleration that a flyer plans to use. The rest is for avoiding.
constexpr float kPlannedEffort = 0.7F;

// The speed from which it can still take every bend ahead, and stop at the end if it has to.
float safe_speed(const AgentTraits& traits, Vec3 position, std::span<const Vec3> route, bool stops) {
  const float effort = kPlannedEffort * traits.max_acceleration;
  float squared = traits.max_speed * traits.max_speed;
  float distance = 0;
  for (std::size_t index = 0; index < route.size() && effort > 0; position = route[index++]) {
    const Vec3 in = route[index] - position;
    distance += length(in);
    if (2 * effort * distance >= squared) break;
    if (index + 1 == route.size())
      return stops ? root(2 * effort * std::max(distance, traits.radius / 16)) : root(squared);
    const Vec3 out = route[index + 1] - route[index];
    const float bend_radius = std::max(std::min(length(out), 4 * traits.radius), traits.radius) /
                              std::max(length(unit(out) - unit(in)), kTiny);
    squared = std::min(squared, effort * (bend_radius + 2 * distance));
  }
  return root(squared);
}

std::uint64_t mix3(std::uint64_t hash, Vec3 vector) { return mix(mix(hash, vector.ground()), Vec2{vector.z, 0}); }

}  // namespace

// Returns false if it has lost sight of its route.
bool Flights::follow(Flyer& flyer, std::uint64_t tick, Course& course) const {
  constexpr std::uint64_t kTicksBetweenLooks = 4;
  constexpr float kSecondsAhead = 0.2F;
  const AgentTraits& traits = tables_.traits[flyer.agent];
  const Flight& flight = flight_of(flyer.agent);
  const Vec3 position = flight.position;
  std::vector<Vec3>& route = flyer.route;
  const bool its_turn = (tick + traits.id) % kTicksBetweenLooks == 0;

  // In a crowd few can fly along the very curve. Each steers for the farthest point near it that it can see.
  const float near =
      std::max(2 * traits.radius, length(flight.velocity) * kSecondsAhead) * (flight.waits_its_turn ? 3.0F : 1.0F);
  while (route.size() > 1) {
    const Vec3 offset = route[0] - position;
    const bool is_passed = its_turn && dot(offset, route[1] - route[0]) < 0;
    if (length(offset) > kWallSlop &&
        !((length(offset) < near || is_passed) && flyer.tree->is_clear(position, route[1])))
      break;
    route.erase(route.begin());
  }
  if (route.size() > 1 && length(route[0] - position) < near) {  // or it slides along the next leg
    const Vec3 further = route[0] + capped(route[1] - route[0], traits.radius / 2);
    if (flyer.tree->is_clear(position, further)) route[0] = further;
  }
  // An area is best entered where it is nearest now.
  if (route.size() == 1 && its_turn && !flyer.is_partial && !flyer.must_search && !order_of(flyer).target) {
    if (const Vec3 goal = goal_of(flyer, position); flyer.tree->is_clear(position, goal)) route[0] = goal;
  }

  const Vec3 offset = route[0] - position;
  course.to_go = length(offset);
  for (std::size_t leg = 1; leg < route.size(); ++leg) course.to_go += length(route[leg] - route[leg - 1]);
  const Order& order = order_of(flyer);
  const bool stops =
      flyer.is_partial || flyer.must_search || !(order.remove_on_arrival || order.target || order.is_to_waypoint());
  constexpr float kOvershoot = 0.01F;  // so that its centre gets inside an area
  const float speed = std::min({safe_speed(traits, position, route, stops), order_of(flyer).top_speed,
                                (length(offset) + (route.size() == 1 ? kOvershoot : 0)) * tick_rate_});
  course.wish = unit(offset) * speed;
  if (flies_on(flyer)) {
    const Vec3 onward = way_on(flyer).value_or(position) - position;
    course.wish = capped(onward * tick_rate_, safe_speed(traits, position, std::array{position + onward}, true));
    course.to_go = std::min(course.to_go, length(onward) / 64);
    return true;
  }
  const bool is_held_up = dot(flight.velocity, unit(offset)) < speed / 2;
  return !its_turn || !is_held_up || flyer.must_search || flyer.tree->is_clear(position, route[0]);
}

Flights::Trouble Flights::set_course(Flyer& flyer, std::uint64_t tick, Course& course) const {
  const AgentTraits& traits = tables_.traits[flyer.agent];
  const Status status = tables_.status_of(flyer.agent);
  const bool yields = status != Status::kDriven && !stands_fast(traits, status);
  const Order* order = orders_.order_of(flyer.agent);
  const std::int32_t seniority = order != nullptr ? order->seniority : 0;
  const bool is_moving = droveway::is_under_way(status);
  const Vec3 position = flight_of(flyer.agent).position;
  course = {.wish = yields ? capped(flyer.velocity, traits.max_speed) : flyer.velocity,
            .to_go = status == Status::kArrived || status == Status::kUnreachable ? -1 : -dot(position, flyer.velocity),
            .rank = yields
                        ? traits.priority * kPriorityUnit | seniority << kSeniorityShift | (is_moving ? kUnderWay : 0)
                        : kUnyielding,
            .max_speed = yields ? traits.max_speed : length(flyer.velocity)};
  // One at rest stands firm, or its followers would drive it before them.
  if (yields && !is_moving && orders_.follows().contains(flyer.agent)) course.rank = kUnyielding;
  Trouble trouble;
  const bool fights = tables_.phase_of(flyer.agent) != Phase::kNone;
  if (is_moving && yields && !fights && !flyer.route.empty()) trouble.is_lost = !follow(flyer, tick, course);
  if (status == Status::kArrived && order != nullptr && order->homes &&
      (order->crowd == nullptr || order->crowd->members == 1))
    course.wish = way_home(flyer);
  if (tables_.has_conducts()) apply_conduct(flyer, course);
  trouble.depth = flyer.tree->fence(position, course.max_speed * std::max(0.1F, 1 / tick_rate_) + kWallSlop, course);
  return trouble;
}

// It gives up in the end, so that two flyers sent to one point come to rest.
Vec3 Flights::way_home(Flyer& flyer) const {
  constexpr float kEasePerSecond = 6;
  constexpr float kHomingSeconds = 4;
  const AgentTraits& traits = tables_.traits[flyer.agent];
  const Vec3 position = flight_of(flyer.agent).position;
  const Vec3 offset = goal_of(flyer, position) - position;
  if (static_cast<float>(flyer.still_ticks) >= kHomingSeconds * tick_rate_) return {};
  flyer.still_ticks = length(offset) < traits.radius / 4 ? 0 : flyer.still_ticks + 1;
  if (flyer.still_ticks == 0) return {};
  const float braking = traits.max_acceleration > 0 ? root(traits.max_acceleration * length(offset)) : kHuge;
  return capped(offset * std::min(kEasePerSecond, tick_rate_), std::min(traits.max_speed, braking));
}

void Flights::push_out(Handle agent) {
  Flyer& flyer = edit(agent);
  const Vec3 position = flight_of(flyer.agent).position;
  const AgentTraits& traits = tables_.traits[flyer.agent];
  const std::shared_ptr<Octree> tree = sky_.bare_tree_for(traits.radius, traits.faction);
  if (tree->is_clear(position, position)) return;
  std::optional<Vec3> place = tree->nearest_fit(position, kHuge, Octree::Beyond::kLastResort);
  if (!place) place = tree->nearest_fit(raised(position.ground(), tree->bounds().max.z), kHuge);
  flyer.is_buried = !place;
  if (!place) return;
  put(flyer, *place);
  if (stands_fast(tables_, agent)) set_holder(flyer.agent, true);
  log_.report_push(flyer.agent);
}

void Flights::set_courses(std::uint64_t tick, std::int64_t spare_nodes) {
  constexpr std::uint64_t kTicksBuried = 256;
  constexpr int kFlyersPerJob = 64;
  constexpr std::int64_t kPartOfSpareNodes = 16;  // so that an idle tick stays short
  if (flyers_.empty()) return;
  sky_.airspace().build_ahead(spare_nodes / kPartOfSpareNodes);
  const auto count = static_cast<int>(flyers_.size());
  const std::span<Course> courses = tables_.courses.edit({0, static_cast<std::uint32_t>(count)});
  troubles_.resize(count);
  fetch_regarded();
  routers_.workers().for_each((count + kFlyersPerJob - 1) / kFlyersPerJob, [&](int job) {
    for (int row = job * kFlyersPerJob; row < std::min(count, (job + 1) * kFlyersPerJob); ++row)
      troubles_[row] = set_course(flyers_[row], tick, courses[row]);
  });
  for (int row = 0; row < count; ++row) {
    Flyer& flyer = flyers_[row];
    const bool may_try = !flyer.is_buried || (tick + row) % kTicksBuried == 0;
    // The fences ease it out of a solid that has come no farther than it can fly in a tick.
    if (may_try && troubles_[row].depth > 4 * kWallSlop + std::min(courses[row].max_speed / tick_rate_,
                                                                   tables_.traits[flyer.agent].radius / 2)) {
      push_out(flyer.agent);
      troubles_[row] = set_course(flyer, tick, courses[row]);
    }
    if (troubles_[row].is_lost) replan(flyer, Need::kPressing);
  }
  sky_.airspace().forget_edits();
}

void Flights::track(Flyer& flyer) {
  const Flight& flight = flight_of(flyer.agent);
  const AgentTraits& traits = tables_.traits[flyer.agent];
  const bool has_moved_on = length(flight.position - flyer.mark) > std::min(traits.radius, traits.max_speed / 2);
  if (has_moved_on) flyer.mark = flight.position;
  flyer.still_ticks = has_moved_on ? 0 : flyer.still_ticks + 1;
  Status status = flyer.is_partial ? Status::kPartial : Status::kMoving;
  if (static_cast<float>(flyer.still_ticks) / tick_rate_ >=
      (flight.waits_its_turn ? kStuckInQueueSeconds : kStuckSeconds))
    status = Status::kStuck;
  if (order_of(flyer).is_to_waypoint()) {
    if (has_passed(flyer)) orders_.note_passed(flyer.agent);
  } else if (has_arrived(flyer)) {
    status = flyer.is_partial ? Status::kUnreachable : Status::kArrived;
    flyer.route.clear();
    flyer.still_ticks = 0;
    flyer.must_search = flyer.must_search && flyer.is_partial;
    if (!flyer.must_search) scheduler_.cancel(flyer.agent);
  }
  if (status == tables_.status_of(flyer.agent)) return;
  tables_.states.edit(flyer.agent).status = status;
  log_.report_step(flyer.agent);
  orders_.note_ended(flyer.agent);
}

std::uint64_t Flights::look_back(std::vector<Handle>& leaving) {
  std::uint64_t hash = 0;
  fetch_regarded();
  for (Flyer& flyer : flyers_) {
    const Handle agent = flyer.agent;
    if (tables_.has_conducts()) react(flyer);
    if (!flyer.route.empty() && tables_.phase_of(agent) == Phase::kNone &&
        droveway::is_under_way(tables_.status_of(agent))) {
      track(flyer);
      if (orders_.is_leaving(agent)) leaving.push_back(agent);
    }
    const Flight& flight = flight_of(agent);
    const std::uint64_t who =
        mix(tables_.traits[agent].id, std::uint64_t{static_cast<std::uint8_t>(tables_.status_of(agent))} << 56U);
    hash += mix3(mix3(mix3(who, flight.position), flight.velocity), flight.facing);
  }
  return hash;
}

}  // namespace droveway
