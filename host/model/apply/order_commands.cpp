#include <fmt/core.h>

#include <algorithm>

#include "host/limits.h"
#include "host/model/apply/apply.h"
#include "host/model/apply/goal_fitter.h"
#include "host/model/checks.h"

namespace droveway {
namespace {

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
  const float snap_distance = checked_snap_distance("move_each.snap_distance", command.snap_distance);
  const Move move{.remove_on_arrival = command.remove_on_arrival, .urgent = command.urgent};
  std::vector<Goals> goals;
  const std::vector<Handle> agents =
      read_entries(world.roster, "move_each", command.entries, [&](const MoveEach::Entry& entry, Handle agent) {
        check_point("point", entry.point, entry.z);
        goals.push_back({GoalFitter(world, {&agent, 1}, snap_distance).fit("move.goal", entry.point, entry.z).zone});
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
