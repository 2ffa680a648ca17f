#include <fmt/core.h>

#include <algorithm>

#include "host/air/air_goal.h"
#include "host/limits.h"
#include "host/model/apply/apply.h"
#include "host/model/apply/snap.h"
#include "host/model/checks.h"

namespace droveway {
namespace {

constexpr float kDefaultSnapDistance = 5;

std::string goal_field(std::size_t index) {
  return index == 0 ? "move.goal" : fmt::format("move.other_goals[{}]", index - 1);
}

const AgentTraits& largest_of(const Tables& tables, std::span<const Handle> agents) {
  return tables.traits[std::ranges::max(agents, {}, [&](Handle agent) { return tables.traits[agent].radius; })];
}

// Both of these give the move's goals, put where the agents fit. If the first is moved, `snapped` says where.
Goals goals_on_ground(WorldParts& world, std::span<const Handle> walkers, const Move& command, float snap_distance,
                      std::optional<Spot>& snapped) {
  if (walkers.empty()) return {};
  world.ground.update_walls();
  const float radius = largest_of(world.tables, walkers).radius;
  Goals goals;
  for (std::size_t index = 0; index <= command.other_goals.size(); ++index) {
    goals.push_back(world.heights().zone_of(goal_at(command, index), height_at(command.z, index).base));
    const std::optional<Spot> place = snap_goal(world.ground, goal_field(index), goals[index], radius, snap_distance);
    if (place) goals[index] = world.heights().zone_at(*place);
    if (place && index == 0) snapped = world.heights().shown(*place);
  }
  return goals;
}

Goals goals_in_air(WorldParts& world, std::span<const Handle> flyers, const Move& command, float snap_distance,
                   std::optional<Spot>& snapped) {
  constexpr float kTouchRadii = 1.25F;
  if (flyers.empty()) return {};
  const AgentTraits& largest = largest_of(world.tables, flyers);
  const std::shared_ptr<Octree> tree = world.sky.bare_tree_for(largest.radius, largest.faction);
  Goals goals;
  for (std::size_t index = 0; index <= command.other_goals.size(); ++index) {
    Zone& goal = goals.emplace_back(air_zone(goal_at(command, index), height_at(command.z, index)));
    Band& band = goal.band;
    if (goal.is_sphere || band.low < band.high) continue;
    if (!std::holds_alternative<Vec2>(goal.shape)) {  // a flat area is touched, and may lie on a floor
      band = {band.low - kTouchRadii * tree->radius(), band.high + kTouchRadii * tree->radius()};
      continue;
    }
    const Vec3 point = in_air(world.heights(), std::get<Vec2>(goal.shape), band.low, tree->radius());
    const std::optional<Vec3> place = tree->nearest_fit(point, std::max(snap_distance, tree->radius()));
    if (!place) {
      throw InputError(
          Refusal::kNoRoom,
          fmt::format("{} is in a solid or out of the air: no place within its snap_distance of {} fits a radius of {}",
                      goal_field(index), snap_distance, largest.radius));
    }
    goal = air_point(*place);
    if (index == 0 && length(*place - point) > tree->radius()) snapped = {place->ground(), place->z};
  }
  return goals;
}

// The agents of the entries that have one. `take(entry, agent)` may refuse one, and the message then names it.
template <class Entry, class Take>
std::vector<Handle> read_entries(Roster& roster, std::string_view command, const std::vector<Entry>& entries,
                                 const Take& take) {
  std::vector<Handle> agents;
  agents.reserve(entries.size());
  for (std::size_t place = 0; const Entry& entry : entries) {
    const std::optional<Handle> agent = roster.find_next(entry.id, place);
    if (!agent) continue;
    agents.push_back(*agent);
    try {
      take(entry, *agent);
    } catch (const InputError& error) {
      throw InputError(error.refusal(), fmt::format("{}, for agent {}: {}", command, entry.id, error.what()));
    }
  }
  return agents;
}

std::vector<Handle> read_velocities(WorldParts& world, std::string_view command,
                                    const std::vector<AgentVelocity>& entries) {
  return read_entries(world.roster, command, entries, [&](const AgentVelocity& entry, Handle /*agent*/) {
    check_velocity("velocity", entry.velocity, world.cell_size(), world.settings.tick_rate);
  });
}

// `agents` are what read_velocities gave.
void set_velocities(WorldParts& world, std::span<const Handle> agents, const std::vector<AgentVelocity>& entries) {
  auto entry = entries.begin();
  for (const Handle agent : agents) {
    entry = std::ranges::find(entry, entries.end(), world.tables.traits[agent].id, &AgentVelocity::id);
    world.orders.set_velocity(agent, (entry++)->velocity);
  }
}

}  // namespace

void apply_command(WorldParts& world, const Move& command) {
  if (command.other_goals.size() >= limits::kGoals) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("move.other_goals: a move takes at most {} goals", limits::kGoals));
  }
  if (command.keep_formation && (!command.other_goals.empty() || command.planner == Planner::kFlowField)) {
    throw InputError(Refusal::kInvalidValue,
                     "move.keep_formation needs one goal, and a route for each agent, not a field");
  }
  for (std::size_t index = 0; index <= command.other_goals.size(); ++index) {
    check_shape(goal_field(index), goal_at(command, index), height_at(command.z, index));
  }
  const float snap_distance = command.snap_distance.value_or(kDefaultSnapDistance);
  check_range("move.snap_distance", snap_distance, 0, 4 * limits::kCoordinate);
  Move terms{.remove_on_arrival = command.remove_on_arrival,
             .planner = command.planner,
             .keep_formation = command.keep_formation,
             .urgent = command.urgent};
  if (command.facing) terms.facing = checked_direction("move.facing", *command.facing);
  const auto [all, walkers, flyers] = world.roster.select("move.agents", command.agents);
  std::optional<Spot>& snapped = world.result.results.back().snapped_goal;
  Goals in_the_air = goals_in_air(world, flyers, command, snap_distance, snapped);
  world.orders.move(walkers, terms, goals_on_ground(world, walkers, command, snap_distance, snapped));
  world.orders.move(flyers, terms, std::move(in_the_air));
}

void apply_command(WorldParts& world, const Follow& command) {
  check_range("follow.range", command.range, 0, limits::kCoordinate);
  const Handle target = world.roster.find("follow.target_id", command.target_id);
  const auto [all, walkers, flyers] = world.roster.select("follow.agents", command.agents);
  if (all.size() == 1 && all[0] == target && !std::holds_alternative<std::string>(command.agents)) {
    throw InputError(Refusal::kInvalidValue, "follow.target_id: an agent cannot follow itself");
  }
  for (const std::span<const Handle> kind : {walkers, flyers}) {
    std::vector<Handle> agents(kind.begin(), kind.end());
    std::erase(agents, target);  // a group may follow one of its own, who keeps its order
    world.orders.follow(agents, target, command.range);
  }
}

void apply_command(WorldParts& world, const Stop& command) {
  world.orders.stop(world.roster.select("stop.agents", command.agents).all);
}

void apply_command(WorldParts& world, const Hold& command) {
  world.orders.hold(world.roster.select("hold.agents", command.agents).all);
}

void apply_command(WorldParts& world, const Drive& command) {
  const Vec3 velocity = raised(command.velocity, command.climb);
  check_velocity("drive.velocity", velocity, world.cell_size(), world.settings.tick_rate);
  const std::span<const Handle> all = world.roster.select("drive.agents", command.agents).all;
  world.orders.drive(all);
  for (const Handle agent : all) world.orders.set_velocity(agent, velocity);
}

void apply_command(WorldParts& world, const Steer& command) {
  const Vec3 velocity = raised(command.preferred_velocity, command.climb);
  check_velocity("steer.preferred_velocity", velocity, world.cell_size(), world.settings.tick_rate);
  const auto [all, walkers, flyers] = world.roster.select("steer.agents", command.agents);
  for (const std::span<const Handle> kind : {walkers, flyers}) world.orders.steer(kind);
  for (const Handle agent : all) world.orders.set_velocity(agent, velocity);
}

void apply_command(WorldParts& world, const MoveEach& command) {
  const float snap_distance = command.snap_distance.value_or(kDefaultSnapDistance);
  check_range("move_each.snap_distance", snap_distance, 0, 4 * limits::kCoordinate);
  Move move{.remove_on_arrival = command.remove_on_arrival, .urgent = command.urgent, .z = {{}}};
  std::vector<Goals> goals;
  const std::vector<Handle> agents =
      read_entries(world.roster, "move_each", command.entries, [&](const MoveEach::Entry& entry, Handle agent) {
        check_point("point", entry.point, entry.z);
        move.goal = entry.point;
        move.z[0].base = entry.z;
        std::optional<Spot> snapped;
        goals.push_back((world.tables.traits[agent].flies ? goals_in_air : goals_on_ground)(world, {&agent, 1}, move,
                                                                                            snap_distance, snapped));
      });
  world.tables.mirror.need(agents);
  for (std::size_t index = 0; index < agents.size(); ++index)
    world.orders.move({&agents[index], 1}, move, std::move(goals[index]));
}

void apply_command(WorldParts& world, const DriveEach& command) {
  const std::vector<Handle> agents = read_velocities(world, "drive_each", command.entries);
  world.orders.drive(agents);
  set_velocities(world, agents, command.entries);
}

void apply_command(WorldParts& world, const SteerEach& command) {
  const std::vector<Handle> agents = read_velocities(world, "steer_each", command.entries);
  const auto [all, walkers, flyers] = world.roster.select(agents);
  for (const std::span<const Handle> kind : {walkers, flyers}) world.orders.steer(kind);
  set_velocities(world, agents, command.entries);
}

}  // namespace droveway
