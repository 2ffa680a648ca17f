#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/checks.h"
#include "host/ground/places.h"
#include "host/limits.h"
#include "host/shape_math.h"
#include "host/world/engine.h"
#include "host/world/scatter.h"
#include "host/world/snap.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

constexpr float kDefaultSnapDistance = 5;

[[noreturn]] void refuse_off_map(std::string_view field, Vec2 point) {
  check_point(field, point);
  throw InputError(Refusal::kInvalidValue, fmt::format("{} is off the map, at ({}, {})", field, point.x, point.y));
}

// Returns how many agents it makes.
std::uint32_t check_places(const Spawn& spawn, const Box& bounds, std::uint32_t present) {
  if (spawn.scatter.has_value() != spawn.positions.empty()) {
    throw InputError(Refusal::kInvalidValue, "spawn needs either positions or scatter");
  }
  const std::size_t count = spawn.scatter ? spawn.scatter->count : spawn.positions.size();
  if (count == 0) throw InputError(Refusal::kInvalidValue, "spawn.scatter.count must be at least 1");
  if (count > limits::kAgents - present) {
    throw InputError(Refusal::kOverLimit, fmt::format("spawn would make {} agents in this world; the limit is {}",
                                                      count + present, limits::kAgents));
  }
  if (spawn.first_id > std::numeric_limits<AgentId>::max() - (count - 1)) {
    throw InputError(Refusal::kInvalidValue, fmt::format("spawn.first_id leaves no room for {} ids", count));
  }
  if (spawn.scatter) check_area("spawn.scatter.area", spawn.scatter->area);
  for (std::size_t index = 0; index < spawn.positions.size(); ++index) {
    if (!contains(bounds, spawn.positions[index]))
      refuse_off_map(fmt::format("spawn.positions[{}]", index), spawn.positions[index]);
  }
  return static_cast<std::uint32_t>(count);
}

void check_manner(std::string_view command, const Manner& manner) {
  const auto check = [&](std::string_view field, const auto& value, float most) {
    if (value) check_range(fmt::format("{}.{}", command, field), static_cast<float>(*value), 0, most);
  };
  check("priority", manner.priority, 255);
  check("max_acceleration", manner.max_acceleration, limits::kAcceleration);
  check("layers", manner.layers, kAllLayers);
  check("avoids", manner.avoids, kAllLayers);
  check("faction", manner.faction, kFactions - 1);
}

void set_manner(AgentTraits& traits, const Manner& manner) {
  traits.priority = static_cast<std::uint8_t>(manner.priority.value_or(traits.priority));
  traits.max_acceleration = manner.max_acceleration.value_or(traits.max_acceleration);
  traits.layers = static_cast<std::uint16_t>(manner.layers.value_or(traits.layers));
  traits.avoids = static_cast<std::uint16_t>(manner.avoids.value_or(traits.avoids));
  traits.faction = static_cast<Faction>(manner.faction.value_or(traits.faction));
}

}  // namespace

void World::Engine::apply(const Spawn& command) {
  Ground& ground = terrain_.ground();
  check_radius("spawn.radius", command.radius, ground.grid().cell_size);
  check_speed("spawn.max_speed", command.max_speed);
  check_manner("spawn", command.manner);
  if (command.group.size() > limits::kGroupNameBytes) {
    throw InputError(Refusal::kOverLimit, fmt::format("spawn.group is over {} bytes long", limits::kGroupNameBytes));
  }
  const std::uint32_t count = check_places(command, ground.bounds(), roster_.count());
  roster_.check_ids_free(command.first_id, count);

  std::vector<Vec2> scattered;
  if (command.scatter) {
    ground.serve(command.radius, 0);
    ground.update_walls();
    scattered = scatter_places(*command.scatter, command.radius,
                               faction_bit(static_cast<int>(command.manner.faction.value_or(0))), ground, tables_);
  } else {
    check_room("spawn.radius", command.positions[0], command.radius);
  }

  allow_for(command.radius, command.max_speed);
  for (const Handle agent : roster_.add(command, command.scatter ? scattered : command.positions)) {
    set_manner(tables_.traits.edit(agent), command.manner);
    unplaced_.push_back(agent);
  }
  terrain_.expect({terrain_.size_for(command.radius), static_cast<Faction>(command.manner.faction.value_or(0))});
  size_sum_ += std::uint64_t{terrain_.size_for(command.radius)} * count;
}

void World::Engine::apply(const Change& command) {
  if (command.radius) check_radius("change.radius", *command.radius, settings_.grid.cell_size);
  if (command.max_speed) check_speed("change.max_speed", *command.max_speed);
  check_manner("change", command.manner);
  const std::vector<Handle>& agents = roster_.select("change.agents", command.agents);
  if (agents.empty()) return;
  if (command.radius) check_room("change.radius", tables_.states[agents[0]].position, *command.radius);

  allow_for(command.radius.value_or(0), command.max_speed.value_or(0));
  for (const Handle agent : agents) {
    AgentTraits& traits = tables_.traits.edit(agent);
    const AgentTraits before = traits;
    traits.radius = command.radius.value_or(traits.radius);
    traits.max_speed = command.max_speed.value_or(traits.max_speed);
    set_manner(traits, command.manner);
    if (traits.radius == before.radius && traits.layers == before.layers && traits.avoids == before.avoids &&
        traits.faction == before.faction)
      continue;
    size_sum_ = size_sum_ - terrain_.size_for(before.radius) + terrain_.size_for(traits.radius);
    unplaced_.push_back(agent);
    orders_.displaced(agent);
  }
}

void World::Engine::apply(const Teleport& command) {
  const Box& bounds = terrain_.ground().bounds();
  if (!contains(bounds, command.position)) refuse_off_map("teleport.position", command.position);
  const std::vector<Handle>& agents = roster_.select("teleport.agents", command.agents);
  if (agents.empty()) return;
  const Vec2 middle = middle_of(tables_, agents);
  for (const Handle agent : agents) {
    orders_.crossings().abandon(agent);
    AgentState& state = tables_.states.edit(agent);
    state.position = nearest_in(bounds, command.position + (state.position - middle)) + Vec2{};
    state.velocity = {};
    unplaced_.push_back(agent);
    orders_.displaced(agent);
  }
}

void World::Engine::apply(const Despawn& command) {
  for (const Handle agent : roster_.select("despawn.agents", command.agents)) remove(agent);
}

void World::Engine::apply(const Move& command) {
  if (command.other_goals.size() >= limits::kGoals) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("move.other_goals: a move takes at most {} goals", limits::kGoals));
  }
  if (command.keep_formation && (!command.other_goals.empty() || command.planner == Planner::kFlowField)) {
    throw InputError(Refusal::kInvalidValue,
                     "move.keep_formation needs one goal, and a route for each agent, not a field");
  }
  Goals goals{command.goal};
  goals.insert(goals.end(), command.other_goals.begin(), command.other_goals.end());
  const auto field_of = [](std::size_t index) {
    return index == 0 ? "move.goal" : fmt::format("move.other_goals[{}]", index - 1);
  };
  for (std::size_t index = 0; index < goals.size(); ++index) check_shape(field_of(index), goals[index]);
  const float snap_distance = command.snap_distance.value_or(kDefaultSnapDistance);
  check_range("move.snap_distance", snap_distance, 0, 4 * limits::kCoordinate);
  const std::vector<Handle>& agents = roster_.select("move.agents", command.agents);

  terrain_.ground().update_walls();
  float radius = 0;
  for (const Handle agent : agents) radius = std::max(radius, tables_.traits[agent].radius);
  for (std::size_t index = 0; index < goals.size() && !agents.empty(); ++index) {
    const std::optional<Vec2> place =
        snap_goal(terrain_.ground(), field_of(index), goals[index], radius, snap_distance);
    if (place) goals[index] = *place;
    if (index == 0) result_.results.back().snapped_goal = place;
  }
  orders_.move(agents, command, std::move(goals));
}

void World::Engine::apply(const Follow& command) {
  check_range("follow.range", command.range, 0, limits::kCoordinate);
  const Handle target = roster_.find("follow.target_id", command.target_id);
  std::vector<Handle> agents = roster_.select("follow.agents", command.agents);
  // A group may follow one of its own, who keeps its order.
  if (std::erase(agents, target) > 0 && agents.empty() && !std::holds_alternative<std::string>(command.agents)) {
    throw InputError(Refusal::kInvalidValue, "follow.target_id: an agent cannot follow itself");
  }
  orders_.follow(agents, target, command.range);
}

void World::Engine::apply(const Stop& command) { orders_.stop(roster_.select("stop.agents", command.agents)); }

void World::Engine::apply(const Hold& command) { orders_.hold(roster_.select("hold.agents", command.agents)); }

void World::Engine::apply(const Drive& command) {
  check_velocity("drive.velocity", command.velocity);
  const std::vector<Handle>& agents = roster_.select("drive.agents", command.agents);
  if (!agents.empty()) allow_for(0, length(command.velocity));
  orders_.drive(agents, command.velocity);
}

void World::Engine::apply(const Steer& command) {
  check_velocity("steer.preferred_velocity", command.preferred_velocity);
  orders_.steer(roster_.select("steer.agents", command.agents), command.preferred_velocity);
}

void World::Engine::check_room(std::string_view field, Vec2 point, float radius) {
  terrain_.ground().serve(radius, 0);
  terrain_.ground().update_walls();
  const Box& bounds = terrain_.ground().bounds();
  if (!nearest_standing_place(terrain_.ground(), point, radius, length(bounds.max - bounds.min))) {
    throw InputError(Refusal::kNoRoom, fmt::format("{}: nowhere on the map fits {}", field, radius));
  }
}

void World::Engine::check_speed(std::string_view field, float speed) const {
  check_range(field, speed, 0, limits::kCellsPerTick * settings_.grid.cell_size * settings_.tick_rate);
}

void World::Engine::check_velocity(std::string_view field, Vec2 velocity) const {
  check_point(field, velocity);
  check_speed(fmt::format("{}'s length", field), length(velocity));
}

void World::Engine::allow_for(float radius, float speed) {
  static_assert(limits::kCellsPerTick <= kWallSightCells);
  allow_for_body(radius, speed);
  largest_agent_ = std::max(largest_agent_, radius);
  terrain_.ground().serve(largest_agent_, std::min(settings_.top_speed * settings_.wall_horizon,
                                                   kWallSightCells * settings_.grid.cell_size));
}

void World::Engine::allow_for_body(float radius, float speed) {
  settings_.largest_radius = std::max(settings_.largest_radius, radius);
  settings_.top_speed = std::max(settings_.top_speed, speed);
  if (settings_.crowd_rules) {
    settings_.sight = std::max(2 * settings_.top_speed * settings_.agent_horizon, settings_.largest_radius);
  }
}

void World::Engine::remove(Handle agent) {
  size_sum_ -= terrain_.size_for(tables_.traits[agent].radius);
  orders_.forget(agent);
  roster_.remove(agent);
}

}  // namespace droveway
