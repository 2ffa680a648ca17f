#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/ground/places.h"
#include "host/limits.h"
#include "host/model/apply/scatter.h"
#include "host/model/apply/snap.h"
#include "host/model/checks.h"
#include "host/shape_math.h"
#include "host/world/engine.h"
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
  if (spawn.scatter) check_area("spawn.scatter.area", spawn.scatter->area, spawn.scatter->z);
  for (const std::optional<float> z : spawn.z) check_height("spawn.positions", z);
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

}  // namespace

World::Engine::Selection World::Engine::select(std::string_view field, const Agents& agents) {
  const std::vector<Handle>& all = roster_.select(field, agents);
  if (flights_.all().empty()) return {all, {}};
  selection_ = all;
  const auto flyers =
      std::ranges::stable_partition(selection_, [&](Handle agent) { return !tables_.traits[agent].flies; });
  return {{selection_.begin(), flyers.begin()}, flyers};
}

void World::Engine::apply(const Spawn& command) {
  Ground& ground = routers_.ground();
  check_radius("spawn.radius", command.radius, ground.grid().cell_size);
  check_speed("spawn.max_speed", command.max_speed);
  check_manner("spawn", command.manner);
  if (command.group.size() > limits::kGroupNameBytes) {
    throw InputError(Refusal::kOverLimit, fmt::format("spawn.group is over {} bytes long", limits::kGroupNameBytes));
  }
  roster_.check_room_for_group(command.group);
  const std::uint32_t count = check_places(command, ground.bounds(), roster_.count());
  roster_.check_ids_free(command.first_id, count);
  if (command.flies) {
    spawn_flyers(command, count);
    return;
  }

  std::vector<Spot> scattered;
  if (command.scatter) {
    ground.serve(command.radius, 0);
    ground.update_walls();
    scattered = scatter_places(*command.scatter, command.radius,
                               faction_bit(static_cast<int>(command.manner.faction.value_or(0))), ground, tables_);
  } else {
    check_room("spawn.radius", command.positions[0], command.radius);
  }

  allow_for(command.radius, command.max_speed);
  const std::vector<Handle>& agents = roster_.add(command, count);
  for (std::uint32_t index = 0; index < count; ++index) {
    const Handle agent = agents[index];
    ground.heights().put(tables_.states.edit(agent),
                         command.scatter
                             ? scattered[index]
                             : ground.heights().land(command.positions[index], height_at(command.z, index)));
    unplaced_.push_back(agent);
  }
  routers_.expect({routers_.size_for(command.radius), static_cast<Faction>(command.manner.faction.value_or(0))});
  size_sum_ += std::uint64_t{routers_.size_for(command.radius)} * count;
}

void World::Engine::apply(const Change& command) {
  if (command.radius) check_radius("change.radius", *command.radius, settings_.grid.cell_size);
  if (command.max_speed) check_speed("change.max_speed", *command.max_speed);
  check_manner("change", command.manner);
  const auto [agents, flyers] = select("change.agents", command.agents);
  if (command.radius && !agents.empty())
    check_room("change.radius", tables_.states[agents[0]].position, *command.radius);
  if (command.radius && !flyers.empty()) {
    check_air_room("change.radius", flights_.middle_of(flyers[0]), *command.radius,
                   static_cast<Faction>(command.manner.faction.value_or(tables_.traits[flyers[0]].faction)));
  }

  const auto change = [&](Handle agent) -> const AgentTraits& {
    AgentTraits& traits = tables_.traits.edit(agent);
    traits.radius = command.radius.value_or(traits.radius);
    traits.max_speed = command.max_speed.value_or(traits.max_speed);
    set_manner(traits, command.manner);
    return traits;
  };
  for (const Handle agent : flyers) {
    change(agent);
    flights_.changed(agent);
  }
  if (!agents.empty()) allow_for(command.radius.value_or(0), command.max_speed.value_or(0));
  for (const Handle agent : agents) {
    const AgentTraits before = tables_.traits[agent];
    const AgentTraits& traits = change(agent);
    if (traits.radius == before.radius && traits.layers == before.layers && traits.avoids == before.avoids &&
        traits.faction == before.faction)
      continue;
    size_sum_ = size_sum_ - routers_.size_for(before.radius) + routers_.size_for(traits.radius);
    unplaced_.push_back(agent);
    orders_.displaced(agent);
  }
}

void World::Engine::apply(const Teleport& command) {
  const Box& bounds = routers_.ground().bounds();
  if (!contains(bounds, command.position)) refuse_off_map("teleport.position", command.position);
  check_height("teleport.position", command.z);
  const auto [agents, flyers] = select("teleport.agents", command.agents);
  if (agents.empty()) {
    if (!flyers.empty()) teleport_flyers(flyers, command.position, command.z);
    return;
  }
  const FloorHeights& heights = routers_.heights();
  const Vec2 middle = middle_of(tables_, agents);
  const Spot landing = heights.land(command.position, command.z);
  // Flyers that go with walkers keep their offsets from those, in height too.
  const Vec3 shift = raised(command.position - middle, landing.z - spot_of(agents[0]).z);
  for (const Handle agent : flyers) flights_.teleport(agent, flights_.middle_of(agent) + shift);
  for (const Handle agent : agents) {
    orders_.crossings().abandon(agent);
    AgentState& state = tables_.states.edit(agent);
    heights.put(state, heights.walked(landing, nearest_in(bounds, command.position + (state.position - middle))));
    state.velocity = {};
    unplaced_.push_back(agent);
    orders_.displaced(agent);
  }
}

void World::Engine::apply(const Despawn& command) {
  for (const Handle agent : roster_.select("despawn.agents", command.agents)) remove(agent);
}

std::string World::Engine::goal_field(std::size_t index) {
  return index == 0 ? "move.goal" : fmt::format("move.other_goals[{}]", index - 1);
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
  for (std::size_t index = 0; index <= command.other_goals.size(); ++index) {
    check_shape(goal_field(index), goal_at(command, index), height_at(command.z, index));
  }
  const float snap_distance = command.snap_distance.value_or(kDefaultSnapDistance);
  check_range("move.snap_distance", snap_distance, 0, 4 * limits::kCoordinate);
  const auto [agents, flyers] = select("move.agents", command.agents);
  std::optional<Spot>& snapped = result_.results.back().snapped_goal;
  const std::vector<FlightOrder> flights = flight_orders(flyers, command, snap_distance, snapped);

  routers_.ground().update_walls();
  float radius = 0;
  for (const Handle agent : agents) radius = std::max(radius, tables_.traits[agent].radius);
  Goals goals;
  for (std::size_t index = 0; index <= command.other_goals.size() && !agents.empty(); ++index) {
    goals.push_back(routers_.heights().zone_of(goal_at(command, index), height_at(command.z, index).base));
    const std::optional<Spot> place =
        snap_goal(routers_.ground(), goal_field(index), goals[index], radius, snap_distance);
    if (place) goals[index] = routers_.heights().zone_at(*place);
    if (place && index == 0) snapped = routers_.heights().shown(*place);
  }
  orders_.move(agents, command, std::move(goals));
  send_flyers(flyers, flights);
}

void World::Engine::apply(const Follow& command) {
  check_range("follow.range", command.range, 0, limits::kCoordinate);
  const Handle target = roster_.find("follow.target_id", command.target_id);
  const Selection all = select("follow.agents", command.agents);
  std::vector<Handle> agents(all.walkers.begin(), all.walkers.end());
  std::vector<Handle> flyers(all.flyers.begin(), all.flyers.end());
  // A group may follow one of its own, who keeps its order.
  if (std::erase(agents, target) + std::erase(flyers, target) > 0 && agents.empty() && flyers.empty() &&
      !std::holds_alternative<std::string>(command.agents)) {
    throw InputError(Refusal::kInvalidValue, "follow.target_id: an agent cannot follow itself");
  }
  orders_.follow(agents, target, command.range);
  follow_in_air(flyers, target, command.range);
}

void World::Engine::apply(const Stop& command) {
  const auto [agents, flyers] = select("stop.agents", command.agents);
  orders_.stop(agents);
  flights_.order(flyers, Mode::kRest);
}

void World::Engine::apply(const Hold& command) {
  const auto [agents, flyers] = select("hold.agents", command.agents);
  orders_.hold(agents);
  flights_.order(flyers, Mode::kHold);
}

void World::Engine::apply(const Drive& command) {
  check_velocity("drive.velocity", command.velocity, command.climb);
  const auto [agents, flyers] = select("drive.agents", command.agents);
  if (!agents.empty()) allow_for(0, length(command.velocity));
  orders_.drive(agents, command.velocity);
  flights_.order(flyers, Mode::kDrive, raised(command.velocity, command.climb));
}

void World::Engine::apply(const Steer& command) {
  check_velocity("steer.preferred_velocity", command.preferred_velocity, command.climb);
  const auto [agents, flyers] = select("steer.agents", command.agents);
  orders_.steer(agents, command.preferred_velocity);
  flights_.order(flyers, Mode::kSteer, raised(command.preferred_velocity, command.climb));
}

void World::Engine::check_room(std::string_view field, Vec2 point, float radius) {
  routers_.ground().serve(radius, 0);
  routers_.ground().update_walls();
  const Box& bounds = routers_.ground().bounds();
  if (!nearest_standing_place(routers_.ground(), {point}, radius, length(bounds.max - bounds.min))) {
    throw InputError(Refusal::kNoRoom, fmt::format("{}: nowhere on the map fits {}", field, radius));
  }
}

void World::Engine::check_speed(std::string_view field, float speed) const {
  check_range(field, speed, 0, limits::kCellsPerTick * settings_.grid.cell_size * settings_.tick_rate);
}

void World::Engine::check_velocity(std::string_view field, Vec2 velocity, float climb) const {
  check_point(field, velocity, climb);
  check_speed(fmt::format("{}'s length", field), length(raised(velocity, climb)));
}

void World::Engine::allow_for(float radius, float speed) {
  static_assert(limits::kCellsPerTick <= kWallSightCells);
  allow_for_body(radius, speed);
  largest_agent_ = std::max(largest_agent_, radius);
  routers_.ground().serve(largest_agent_, std::min(settings_.top_speed * settings_.wall_horizon,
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
  if (!tables_.traits[agent].flies) size_sum_ -= routers_.size_for(tables_.traits[agent].radius);
  orders_.forget(agent);
  roster_.remove(agent);
}

}  // namespace droveway
