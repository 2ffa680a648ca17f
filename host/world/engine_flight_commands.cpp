// The part of each command that is for flyers.

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "host/model/apply/scatter.h"
#include "host/world/engine.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

constexpr float kTouchRadii = 1.25F;

// By Newton's method, since a library's may differ in the last bit between machines.
float cube_root(float value) {
  float guess = std::max(root(value), 1.0F);
  for (int step = 0; step < 64; ++step) guess = (2 * guess + value / (guess * guess)) / 3;
  return guess;
}

// How far beyond the goal's edge these flyers reach, once they have packed round it.
float gather_distance(const Tables& tables, std::span<const Handle> flyers, const AirGoals& goals) {
  constexpr float kSettledDensity = 0.3F;
  float cubes = 0;
  for (const Handle agent : flyers)
    cubes += tables.traits[agent].radius * tables.traits[agent].radius * tables.traits[agent].radius;
  float room = goals.empty() ? 0 : kHuge;  // the radius of a sphere as large as the smallest goal
  for (const AirGoal& goal : goals) {
    const float volume = area_of(goal.zone.shape) * std::min(goal.zone.band.high - goal.zone.band.low, 1e4F);
    room = std::min(room, goal.is_sphere ? std::get<Circle>(goal.zone.shape).radius
                                         : cube_root(volume * 0.75F * std::numbers::inv_pi_v<float>));
  }
  return flyers.size() > 1 ? std::max(cube_root(cubes / kSettledDensity) - room, 0.0F) : 0;
}

Vec3 middle_of(const Flights& flights, std::span<const Handle> flyers) {
  const Vec3 first = flights.middle_of(flyers[0]);
  Vec3 sum;
  for (const Handle agent : flyers) sum = sum + (flights.middle_of(agent) - first);
  return first + sum * (1 / static_cast<float>(flyers.size()));
}

}  // namespace

// A mesh's floor has no thickness, so the nearest fit to a point on it could as well be under it.
Vec3 World::Engine::in_air(Vec2 point, std::optional<float> z, float radius) const {
  const FloorHeights& heights = routers_.heights();
  const float ground = heights.land(point, z).z;
  const bool is_on_ground =
      !z || (heights.has_heights() && *z >= ground - heights.grid().step_height && *z < ground + radius);
  return raised(point, is_on_ground ? ground + radius + kWallSlop : *z);
}

void World::Engine::check_air_room(std::string_view field, Vec3 point, float radius, Faction faction) {
  const std::shared_ptr<Octree> tree = flights_.bare_tree_for(radius, faction);
  if (!tree->nearest_fit(point, kHuge) && !tree->nearest_fit(raised(point.ground(), tree->bounds().max.z), kHuge))
    throw InputError(Refusal::kNoRoom, fmt::format("{}: no place in the air near ({}, {}, {}) fits {}", field, point.x,
                                                   point.y, point.z, radius));
}

void World::Engine::spawn_flyers(const Spawn& command, std::uint32_t count) {
  const auto faction = static_cast<Faction>(command.manner.faction.value_or(0));
  const std::shared_ptr<Octree> tree = flights_.tree_for(command.radius, faction);
  std::vector<Vec3> places;
  if (command.scatter) {
    places = scatter_in_air(*command.scatter, *tree, tables_, flights_.all());
  } else {
    for (std::uint32_t index = 0; index < count; ++index)
      places.push_back(in_air(command.positions[index], height_at(command.z, index), tree->radius()));
    check_air_room("spawn.radius", places[0], command.radius, faction);
  }
  const std::vector<Handle>& agents = roster_.add(command, count);
  for (std::uint32_t index = 0; index < count; ++index) flights_.add(agents[index], places[index]);
}

void World::Engine::teleport_flyers(std::span<const Handle> flyers, Vec2 position, std::optional<float> z) {
  const Vec3 middle = middle_of(flights_, flyers);
  const Vec3 shift = in_air(position, z.value_or(middle.z), flights_.flyer_of(flyers[0]).tree->radius()) - middle;
  for (const Handle agent : flyers) flights_.teleport(agent, flights_.middle_of(agent) + shift);
}

std::vector<FlightOrder> World::Engine::flight_orders(std::span<const Handle> flyers, const Move& command,
                                                      float snap_distance, std::optional<Spot>& snapped) {
  if (flyers.empty()) return {};
  const Handle largest = std::ranges::max(flyers, {}, [&](Handle agent) { return tables_.traits[agent].radius; });
  const auto bare_tree = [&](Handle agent) {
    return flights_.bare_tree_for(tables_.traits[agent].radius, tables_.traits[agent].faction);
  };
  const std::shared_ptr<Octree> held = bare_tree(largest);
  const Octree& tree = *held;
  const Vec3 middle = middle_of(flights_, flyers);
  FlightOrder order{.remove_on_arrival = command.remove_on_arrival,
                    .is_urgent = command.urgent,
                    .gathers = !command.remove_on_arrival && !command.keep_formation};
  for (std::size_t index = 0; index <= command.other_goals.size(); ++index) {
    AirGoal& goal = order.goals.emplace_back(AirGoal::of(goal_at(command, index), height_at(command.z, index)));
    Band& band = goal.zone.band;
    if (goal.is_sphere || band.low < band.high) continue;
    if (!std::holds_alternative<Vec2>(goal.zone.shape)) {  // a flat area is touched, and may lie on a floor
      band = {band.low - kTouchRadii * tree.radius(), band.high + kTouchRadii * tree.radius()};
      continue;
    }
    const Vec3 point = in_air(std::get<Vec2>(goal.zone.shape), band.low, tree.radius());
    const std::optional<Vec3> place = tree.nearest_fit(point, std::max(snap_distance, tree.radius()));
    if (!place) {
      throw InputError(
          Refusal::kNoRoom,
          fmt::format("{} is in a solid or out of the air: no place within its snap_distance of {} fits a radius of {}",
                      goal_field(index), snap_distance, tables_.traits[largest].radius));
    }
    goal = AirGoal::point(*place);
    if (index == 0 && length(*place - point) > tree.radius()) snapped = {place->ground(), place->z};
  }
  order.gather_distance = gather_distance(tables_, flyers, order.goals);
  order.homes = command.keep_formation || (flyers.size() == 1 && std::holds_alternative<Vec2>(command.goal));
  if (!command.keep_formation) return {order};

  const Band band = order.goals[0].zone.band;
  const Vec3 centre =
      raised(droveway::middle_of(order.goals[0].zone.shape), band == Band{} ? middle.z : (band.low + band.high) / 2);
  std::vector<FlightOrder> orders(flyers.size(), order);
  for (std::size_t index = 0; index < flyers.size(); ++index) {
    const Vec3 place = centre + (flights_.middle_of(flyers[index]) - middle);
    orders[index].goals = {AirGoal::point(bare_tree(flyers[index])->nearest_fit(place, kHuge).value_or(place))};
  }
  return orders;
}

void World::Engine::send_flyers(std::span<const Handle> flyers, std::span<const FlightOrder> orders) {
  for (std::size_t index = 0; index < orders.size(); ++index)
    flights_.send(orders.size() == 1 ? flyers : flyers.subspan(index, 1), orders[index]);
}

void World::Engine::follow_in_air(std::span<const Handle> flyers, Handle target, float range) {
  flights_.send(
      flyers,
      {.target = target, .range = range, .gathers = true, .gather_distance = gather_distance(tables_, flyers, {})});
}

}  // namespace droveway
