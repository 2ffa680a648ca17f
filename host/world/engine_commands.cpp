#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/checks.h"
#include "host/ground/places.h"
#include "host/limits.h"
#include "host/shape_math.h"
#include "host/world/engine.h"
#include "host/world/scatter.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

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
    const Vec2 position = spawn.positions[index];
    if (contains(bounds, position)) continue;
    const std::string field = fmt::format("spawn.positions[{}]", index);
    check_point(field, position);
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("{} is off the map, at ({}, {})", field, position.x, position.y));
  }
  return static_cast<std::uint32_t>(count);
}

}  // namespace

void World::Engine::apply(const AddObstacle& command) {
  check_area("add_obstacle.shape", command.shape);
  if (terrain_.ground().has_obstacle(command.id)) {
    throw InputError(Refusal::kDuplicateId, fmt::format("add_obstacle.id: obstacle {} already exists", command.id));
  }
  terrain_.ground().add_obstacle(command.id, command.shape);
}

void World::Engine::apply(const RemoveObstacle& command) {
  if (!terrain_.ground().has_obstacle(command.id)) {
    throw InputError(Refusal::kUnknownId, fmt::format("remove_obstacle.id: there is no obstacle {}", command.id));
  }
  terrain_.ground().remove_obstacle(command.id);
}

void World::Engine::apply(const Spawn& command) {
  Ground& ground = terrain_.ground();
  check_radius("spawn.radius", command.radius, ground.grid().cell_size);
  check_speed("spawn.max_speed", command.max_speed);
  if (command.group.size() > limits::kGroupNameBytes) {
    throw InputError(Refusal::kOverLimit, fmt::format("spawn.group is over {} bytes long", limits::kGroupNameBytes));
  }
  const std::uint32_t count = check_places(command, ground.bounds(), roster_.count());
  roster_.check_ids_free(command.first_id, count);

  const Size size = terrain_.size_for(command.radius);
  ground.serve(command.radius, 0);
  ground.update_walls();
  std::vector<Vec2> scattered;
  if (command.scatter) {
    scattered = scatter_places(*command.scatter, command.radius, ground, tables_);
  } else if (!has_room(ground, command.positions[0], command.radius)) {
    throw InputError(Refusal::kNoRoom, fmt::format("spawn.radius: nowhere on the map fits {}", command.radius));
  }

  allow_for(command.radius, command.max_speed);
  const std::vector<Handle>& added = roster_.add(command, command.scatter ? scattered : command.positions);
  unplaced_.insert(unplaced_.end(), added.begin(), added.end());
  size_sum_ += std::uint64_t{size} * count;
}

void World::Engine::apply(const Despawn& command) {
  for (const Handle agent : roster_.select("despawn.agents", command.agents)) remove(agent);
}

void World::Engine::apply(const Move& command) {
  check_shape("move.goal", command.goal);
  orders_.move(roster_.select("move.agents", command.agents), command);
}

void World::Engine::apply(const Stop& command) { orders_.stop(roster_.select("stop.agents", command.agents)); }

void World::Engine::apply(const Hold& command) { orders_.hold(roster_.select("hold.agents", command.agents)); }

void World::Engine::apply(const Drive& command) {
  check_velocity("drive.velocity", command.velocity);
  const std::vector<Handle>& agents = roster_.select("drive.agents", command.agents);
  if (!agents.empty()) allow_for(settings_.largest_radius, length(command.velocity));
  orders_.drive(agents, command.velocity);
}

void World::Engine::apply(const Steer& command) {
  check_velocity("steer.preferred_velocity", command.preferred_velocity);
  orders_.steer(roster_.select("steer.agents", command.agents), command.preferred_velocity);
}

void World::Engine::check_speed(std::string_view field, float speed) const {
  check_range(field, speed, 0, limits::kCellsPerTick * settings_.grid.cell_size * settings_.tick_rate);
}

void World::Engine::check_velocity(std::string_view field, Vec2 velocity) const {
  check_point(field, velocity);
  check_speed(fmt::format("{}'s length", field), length(velocity));
}

void World::Engine::allow_for(float radius, float speed) {
  TickSettings& settings = settings_;
  settings.largest_radius = std::max(settings.largest_radius, radius);
  settings.top_speed = std::max(settings.top_speed, speed);
  if (settings.crowd_rules) {
    settings.sight = std::max(2 * settings.top_speed * settings.agent_horizon, settings.largest_radius);
  }
  static_assert(limits::kCellsPerTick <= kWallSightCells);
  terrain_.ground().serve(settings.largest_radius, std::min(settings.top_speed * settings.wall_horizon,
                                                            kWallSightCells * settings.grid.cell_size));
}

void World::Engine::remove(Handle agent) {
  size_sum_ -= terrain_.size_for(tables_.traits[agent].radius);
  orders_.forget(agent);
  roster_.remove(agent);
}

}  // namespace droveway
