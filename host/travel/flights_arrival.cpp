// Where a flyer stops. It shares the room round its goal as a walker does, but shoves in where a walker goes round.

#include <algorithm>
#include <utility>

#include "host/air/air_goal.h"
#include "host/travel/flights.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

constexpr float kPatienceSeconds = 2;
constexpr float kRadiiShort = 6;  // of a point that others have taken

// A goal that reaches from the bottom of the air to the top has no height to make for.
Vec3 offset_to_heart(const Gathering& gathering, const Zone& goal, Vec3 position) {
  return raised(gathering.heart, goal.band == Band{} ? position.z : gathering.heart_height) - position;
}

}  // namespace

std::uint32_t Flights::goal_index(const Flyer& flyer) const {
  const Goals& goals = order_of(flyer).goals;
  if (goals.size() <= 1) return 0;
  const Vec3 position = flight_of(flyer.agent).position;
  const auto off = [&](const Zone& goal) { return length_squared(nearest_in(goal, position) - position); };
  return static_cast<std::uint32_t>(std::ranges::min_element(goals, {}, off) - goals.begin());
}

float Flights::crowd_reach(const Flyer& flyer) const {
  const Order& order = order_of(flyer);
  if (order.crowd == nullptr) return 0;
  const Gathering& gathering = orders_.gatherings().of(order, goal_index(flyer));
  if (flyer.is_partial) return gathering.spread;
  if (gathering.is_restless) return 0;
  return order.target ? std::max(gathering.reach - tables_.traits[*order.target].radius - flyer.tree->radius(), 0.0F)
                      : gathering.reach;
}

float Flights::way_left(const Flyer& flyer) const {
  float left = 0;
  for (Vec3 from = flight_of(flyer.agent).position; const Vec3 to : flyer.route)
    left += length(to - std::exchange(from, to));
  return left;
}

// A route that has been mended may lead ahead of the target, or stop short of it.
bool Flights::is_in_range(const Flyer& flyer, float range) const {
  const Vec3 position = flight_of(flyer.agent).position;
  const Vec3 target = middle_of(*order_of(flyer).target);
  if (length(target - position) > range) return false;
  return (!flyer.must_search && way_left(flyer) + length(target - flyer.route.back()) <= range) ||
         flyer.tree->is_clear(position, goal_of(flyer, position));
}

bool Flights::flies_on(const Flyer& flyer) const {
  const Order& order = order_of(flyer);
  return flyer.is_on_its_ground && !flyer.is_partial && !order.target && order.crowd != nullptr &&
         order.crowd->members > 1 && !orders_.gatherings().of(order, goal_index(flyer)).is_restless;
}

std::optional<Vec3> Flights::way_on(const Flyer& flyer) const {
  const Order& order = order_of(flyer);
  const std::uint32_t index = goal_index(flyer);
  const Gathering& gathering = orders_.gatherings().of(order, index);
  const Site& site = orders_.gatherings().site_of(order, index);
  const Zone& goal = order.goals[index];
  const Vec3 position = flight_of(flyer.agent).position;
  const float radius = tables_.traits[flyer.agent].radius;
  const auto distance_from = [&](Vec3 point) { return length(nearest_in(goal, point) - point); };

  const Vec3 to_heart = offset_to_heart(gathering, goal, position);
  const Vec3 way = unit(unit(site.lean) * (1 - gathering.pull) + unit(to_heart) * gathering.pull);
  const Vec3 next = position + way * radius;
  const float distance = distance_from(position);
  const bool is_deep = distance <= kWallSlop && distance_from(position - way * gathering.depth) <= kWallSlop;
  if (gathering.is_passed || length(to_heart) < radius || is_deep ||
      distance_from(next) > std::max(gathering.reach + radius, distance))
    return std::nullopt;
  if (flyer.tree->is_clear(position, next)) return position + way * length(to_heart);
  // Something solid is in the way, so the goal itself will do.
  const Vec3 nearest = nearest_in(goal, position);
  return distance > radius && dot(nearest - position, site.lean) > 0 ? std::optional(flyer.route[0]) : std::nullopt;
}

bool Flights::has_passed(const Flyer& flyer) const {
  constexpr float kWhenHeldUp = 3;  // times as far off will do
  const bool is_held_up = flyer.still_ticks > ticks_in(1);
  return !flyer.must_search && way_left(flyer) <= order_of(flyer).passes_within * (is_held_up ? kWhenHeldUp : 1);
}

bool Flights::has_arrived(Flyer& flyer) {
  const Order& order = order_of(flyer);
  const Flight& flight = flight_of(flyer.agent);
  const float radius = tables_.traits[flyer.agent].radius;
  const std::uint32_t index = goal_index(flyer);
  const Vec3 goal = flyer.is_partial ? flyer.route.back() : goal_of(flyer, flight.position);
  const float distance = length(goal - flight.position);
  // It covers a point. Its centre is inside anything else.
  const bool is_point =
      flyer.is_partial ||
      (!order.target && (!order.offsets.empty() || std::holds_alternative<Vec2>(order.goals[index].shape)));
  const float own = is_point ? radius : kWallSlop;
  const bool stays = flyer.is_partial || !order.remove_on_arrival;
  const bool gives_up = stays && static_cast<float>(flyer.still_ticks) > kPatienceSeconds * tick_rate_;
  const bool is_kept_off =
      gives_up && flyer.route.size() == 1 && distance < kRadiiShort * radius && (is_point || flyer.is_on_its_ground);
  if (order.crowd == nullptr)
    return distance <= own || is_kept_off || (gives_up && flyer.is_partial && flight.touches_arrived);
  return joins_crowd(flyer, goal, own, is_kept_off);
}

bool Flights::joins_crowd(Flyer& flyer, Vec3 goal, float own, bool is_kept_off) {
  const Order& order = order_of(flyer);
  const Flight& flight = flight_of(flyer.agent);
  const float radius = tables_.traits[flyer.agent].radius;
  const std::uint32_t index = goal_index(flyer);
  const float distance = length(goal - flight.position);
  Gatherings& gatherings = orders_.gatherings();
  const Gathering& gathering = gatherings.of(order, index);
  const float reach = own + crowd_reach(flyer);
  const bool was_on = flyer.is_on_its_ground;
  flyer.is_on_its_ground = distance <= reach && (was_on || distance <= own || way_left(flyer) <= reach + 2 * radius ||
                                                 flyer.tree->is_clear(flight.position, goal));
  if (flyer.is_on_its_ground && !was_on && gathering.spread > 0) {
    const Vec3 outside = flight.position - unit(flight.velocity) * radius;
    gatherings.note_entry(order, index, flyer.is_partial ? Vec3{} : goal_of(flyer, outside) - outside);
  }
  bool has_come = flies_on(flyer) ? was_on && !way_on(flyer) : distance <= own;
  if (order.target && !flyer.is_partial)
    has_come = has_come || is_in_range(flyer, order.range - std::min(kMostInsideRange * order.range, gathering.depth));

  const bool is_near = distance <= reach + gathering.spread + kRadiiShort * radius;
  if (flight.touches_arrived && is_near && !gathering.is_restless)
    flyer.pressing_ticks = std::min(flyer.pressing_ticks + 1, 0xffff);
  const bool has_pressed = flyer.pressing_ticks > ticks_in(kPatienceSeconds);
  const bool joins_pile = flight.touches_arrived && (flyer.is_on_its_ground || (is_near && has_pressed));
  if (!has_come && (gathering.is_restless || !(joins_pile || is_kept_off))) return false;
  gatherings.note_rest(order, index, radius, has_come || flyer.is_on_its_ground);
  return true;
}

}  // namespace droveway
