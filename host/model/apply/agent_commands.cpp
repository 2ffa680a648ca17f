#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/ground/places.h"
#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/model/apply/apply.h"
#include "host/model/apply/scatter.h"
#include "host/model/apply/snap.h"
#include "host/model/checks.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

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

// Of a spawn's one value, or of the list that takes its place. Returns the greatest.
template <class Check>
float check_values(const Spawn& spawn, std::string_view field, float value, std::string_view list_field,
                   const std::vector<float>& list, const Check& check) {
  if (list.empty()) {
    check(field, value);
    return value;
  }
  if (list.size() != spawn.positions.size()) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("{} has {} entries, and needs one for each of the {} positions", list_field,
                                 list.size(), spawn.positions.size()));
  }
  for (const float each : list) check(list_field, each);
  return std::ranges::max(list);
}

void check_room(WorldParts& world, std::string_view field, Vec2 point, float radius) {
  world.ground.update_walls();
  const Box& bounds = world.ground.bounds();
  if (!nearest_standing_place(world.ground, {point}, radius, length(bounds.max - bounds.min))) {
    throw InputError(Refusal::kNoRoom, fmt::format("{}: nowhere on the map fits {}", field, radius));
  }
}

void check_air_room(WorldParts& world, std::string_view field, Vec3 point, float radius, Faction faction) {
  const std::shared_ptr<Octree> tree = world.sky.bare_tree_for(radius, faction);
  if (!tree->nearest_fit(point, kHuge) && !tree->nearest_fit(raised(point.ground(), tree->bounds().max.z), kHuge))
    throw InputError(Refusal::kNoRoom, fmt::format("{}: no place in the air near ({}, {}, {}) fits {}", field, point.x,
                                                   point.y, point.z, radius));
}

void spawn_flyers(WorldParts& world, const Spawn& command, std::uint32_t count, float largest) {
  const auto faction = static_cast<Faction>(command.manner.faction.value_or(0));
  std::vector<Vec3> places;
  if (command.scatter) {
    places = scatter_in_air(*command.scatter, *world.sky.tree_for(largest, faction), world.tables, world.flights.all());
  } else {
    for (std::uint32_t index = 0; index < count; ++index) {
      const float radius = world.sky.tree_for(command.radius_at(index), faction)->radius();
      places.push_back(in_air(world.heights(), command.positions[index], height_at(command.z, index), radius));
    }
    check_air_room(world, "spawn.radius", places[0], largest, faction);
  }
  const std::vector<Handle>& agents = world.roster.add(command, count);
  for (std::uint32_t index = 0; index < count; ++index) {
    world.flights.add(agents[index], {places[index]});
    world.conducts.set_manner(agents[index], command.manner);
    world.flights.push_out(agents[index]);
    world.orders.welcome(agents[index]);
  }
}

void teleport_flyers(WorldParts& world, std::span<const Handle> flyers, Vec2 position, std::optional<float> z) {
  const Vec3 middle = middle_in_air(world.tables, flyers);
  const Vec3 shift =
      in_air(world.heights(), position, z.value_or(middle.z), world.flights.flyer_of(flyers[0]).tree->radius()) -
      middle;
  for (const Handle agent : flyers) world.flights.teleport(agent, world.flights.middle_of(agent) + shift);
}

}  // namespace

void apply_command(WorldParts& world, const Spawn& command) {
  Ground& ground = world.ground;
  const float largest =
      check_values(command, "spawn.radius", command.radius, "spawn.radii", command.radii,
                   [&](std::string_view field, float radius) { check_radius(field, radius, world.cell_size()); });
  check_values(command, "spawn.max_speed", command.max_speed, "spawn.max_speeds", command.max_speeds,
               [&](std::string_view field, float speed) {
                 check_speed(field, speed, world.cell_size(), world.settings.tick_rate);
               });
  check_manner("spawn", command.manner);
  if (command.group.size() > limits::kGroupNameBytes) {
    throw InputError(Refusal::kOverLimit, fmt::format("spawn.group is over {} bytes long", limits::kGroupNameBytes));
  }
  world.roster.check_room_for_group(command.group);
  const std::uint32_t count = check_places(command, ground.bounds(), world.roster.count());
  world.roster.check_ids_free(command.first_id, count);
  if (command.flies) {
    spawn_flyers(world, command, count, largest);
    return;
  }

  std::vector<Spot> scattered;
  if (command.scatter) {
    ground.update_walls();
    const float reach = 2 * (world.stages.largest_body() + command.radius);
    scattered = scatter_places(*command.scatter, command.radius,
                               faction_bit(static_cast<int>(command.manner.faction.value_or(0))), ground, world.tables,
                               bodies_in(*world.backend, {widened(bounds_of(command.scatter->area), reach)}));
  } else {
    check_room(world, "spawn.radius", command.positions[0], largest);
  }

  const std::vector<Handle>& agents = world.roster.add(command, count);
  for (std::uint32_t index = 0; index < count; ++index) {
    const Handle agent = agents[index];
    ground.heights().put(world.tables.states.edit(agent),
                         command.scatter
                             ? scattered[index]
                             : ground.heights().land(command.positions[index], height_at(command.z, index)));
    world.census.count(world.tables.traits[agent], 1);
    world.conducts.set_manner(agent, command.manner);
    world.orders.welcome(agent);
    world.placement.check(agent);
  }
}

void apply_command(WorldParts& world, const Change& command) {
  if (command.radius) check_radius("change.radius", *command.radius, world.cell_size());
  if (command.max_speed)
    check_speed("change.max_speed", *command.max_speed, world.cell_size(), world.settings.tick_rate);
  check_manner("change", command.manner);
  const auto [all, agents, flyers] = world.roster.select("change.agents", command.agents);
  const Manner& manner = command.manner;
  if (command.radius || command.max_speed == 0.0F || manner.layers || manner.avoids || manner.faction)
    world.tables.mirror.need(agents);
  if (command.radius && !agents.empty())
    check_room(world, "change.radius", world.tables.states[agents[0]].position, *command.radius);
  if (command.radius && !flyers.empty()) {
    check_air_room(world, "change.radius", world.flights.middle_of(flyers[0]), *command.radius,
                   static_cast<Faction>(command.manner.faction.value_or(world.tables.traits[flyers[0]].faction)));
  }

  const auto change = [&](Handle agent) -> const AgentTraits& {
    world.hunts().count(agent, -1);
    AgentTraits& traits = world.tables.traits.edit(agent);
    const AgentTraits before = traits;
    traits.radius = command.radius.value_or(traits.radius);
    traits.max_speed = command.max_speed.value_or(traits.max_speed);
    set_manner(traits, command.manner);
    world.conducts.set_manner(agent, command.manner);
    world.orders.changed(agent, before);
    world.hunts().count(agent, 1);
    return traits;
  };
  for (const Handle agent : flyers) {
    change(agent);
    world.flights.refit(agent);
  }
  for (const Handle agent : agents) {
    const AgentTraits before = world.tables.traits[agent];
    const AgentTraits& traits = change(agent);
    world.census.count(traits, 1);
    world.census.count(before, -1);
    if (traits.radius == before.radius && traits.layers == before.layers && traits.avoids == before.avoids &&
        traits.faction == before.faction)
      continue;
    world.placement.check(agent);
    world.orders.displaced(agent);
  }
}

void apply_command(WorldParts& world, const Teleport& command) {
  const Box& bounds = world.ground.bounds();
  if (!contains(bounds, command.position)) refuse_off_map("teleport.position", command.position);
  check_height("teleport.position", command.z);
  const auto [all, agents, flyers] = world.roster.select("teleport.agents", command.agents);
  if (agents.empty()) {
    if (!flyers.empty()) teleport_flyers(world, flyers, command.position, command.z);
    return;
  }
  const FloorHeights& heights = world.heights();
  const Vec2 middle = middle_of(world.tables, agents);
  const Spot landing = heights.land(command.position, command.z);
  // Flyers that go with walkers keep their offsets from those, in height too.
  const Vec3 shift = raised(command.position - middle, landing.z - world.spot_of(agents[0]).z);
  for (const Handle agent : flyers) world.flights.teleport(agent, world.flights.middle_of(agent) + shift);
  for (const Handle agent : agents) {
    world.crossings.abandon(agent);
    AgentState& state = world.tables.states.edit(agent);
    heights.put(state, heights.walked(landing, nearest_in(bounds, command.position + (state.position - middle))));
    state.velocity = {};
    world.placement.check(agent);
    world.orders.displaced(agent);
  }
}

void apply_command(WorldParts& world, const Despawn& command) {
  const std::span<const Handle> agents = world.roster.select("despawn.agents", command.agents).all;
  world.tables.mirror.need(agents);
  for (const Handle agent : agents) world.remove(agent);
}

}  // namespace droveway
