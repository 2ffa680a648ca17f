// The commands that leave an agent's order as it is.

#include <fmt/core.h>

#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/model/apply/apply.h"
#include "host/model/checks.h"
#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// It adds to what is left of an earlier one. The agent's rows should be fresh.
void shove(WorldParts& world, Handle agent, Vec3 velocity) {
  const Tables& tables = world.tables;
  const AgentTraits& traits = tables.traits[agent];
  if (!traits.flies) velocity.z = 0;
  if (stands_fast(tables, agent) || traits.on_link || velocity == Vec3{}) return;
  if (tables.has_conducts()) {
    const Reaction& before = tables.reactions[agent];
    const float up = traits.flies ? world.flights.flyer_of(agent).shove_up : 0;
    velocity = velocity + raised(before.shove, up) * static_cast<float>(before.shove_ticks);
  }
  velocity = capped(velocity, limits::kCellsPerTick * world.cell_size() * world.settings.tick_rate);
  const int ticks = world.stages.shove_ticks();
  const Vec3 step = velocity * (1 / static_cast<float>(ticks));
  world.conducts.set_shove(agent, step.ground(), ticks);
  if (traits.flies) world.flights.set_shove_up(agent, step.z);
  world.stages.note_shove(length(velocity));
}

// From a blast to an agent; nothing if that is sheltered.
std::optional<Vec3> offset_from_blast(const WorldParts& world, Vec3 center, Spot ground, Handle agent) {
  if (world.tables.traits[agent].flies) return place_in_air(world.tables, agent) - center;
  const Spot feet = world.spot_of(agent);
  // One that goes off inside a wall reaches both sides of it.
  const bool is_open = world.ground.is_solid(ground) ? world.heights().is_same_floor(ground.z, feet.z)
                                                     : world.ground.is_clear(ground, feet, kWallSlop, 0);
  return is_open ? std::optional(raised(feet - ground, center.z - ground.z)) : std::nullopt;
}

}  // namespace

void apply_command(WorldParts& world, const SetRelation& command) {
  check_faction("set_relation.faction", command.faction);
  check_faction("set_relation.other_faction", command.other_faction);
  if (command.is_hostile && command.faction == command.other_faction) {
    throw InputError(Refusal::kInvalidValue,
                     "set_relation.other_faction: a faction cannot be hostile to itself; give each side its own");
  }
  world.relations.set(static_cast<int>(command.faction), static_cast<int>(command.other_faction), command.is_hostile);
}

void apply_command(WorldParts& world, const Engage& command) {
  check_rule("engage", command.sight, command.range);
  const std::span<const Handle> agents = world.roster.select("engage.agents", command.agents).all;
  const auto differs = [&](Handle agent) {
    const Conduct conduct = world.conducts.of(agent);
    return conduct.sight != command.sight ||
           (command.sight > 0 &&
            (conduct.range != command.range || conduct.needs_line_of_sight != command.needs_line_of_sight));
  };
  world.tables.mirror.need_if(agents, differs);
  for (const Handle agent : agents) {
    if (!differs(agent)) continue;
    world.hunts().count(agent, -1);
    world.conducts.set_rule(agent, command.sight, command.range, command.needs_line_of_sight);
    world.hunts().count(agent, 1);
    if (command.sight == 0) world.log.end_fight(agent);
  }
}

void apply_command(WorldParts& world, const Face& command) {
  if (command.direction.has_value() == command.target_id.has_value())
    throw InputError(Refusal::kInvalidValue, "face needs either a direction or a target_id");
  const Vec2 direction = command.direction ? checked_direction("face.direction", *command.direction) : Vec2{};
  const Handle target = command.target_id ? world.roster.find("face.target_id", *command.target_id) : kNobody;
  const std::span<const Handle> agents = world.roster.select("face.agents", command.agents).all;
  world.tables.mirror.need_if(agents, [&](Handle agent) { return !is_under_way(world.tables.status_of(agent)); });
  for (const Handle agent : agents) {
    if (target == kNobody) {
      world.conducts.face(agent, direction, true);
    } else if (agent != target) {  // a group may face one of its own
      world.conducts.face(agent, target);
    }
  }
}

void apply_command(WorldParts& world, const Push& command) {
  check_velocity("push.velocity", command.velocity, world.cell_size(), world.settings.tick_rate);
  const std::span<const Handle> agents = world.roster.select("push.agents", command.agents).all;
  world.tables.mirror.need(agents);
  for (const Handle agent : agents) shove(world, agent, command.velocity);
}

void apply_command(WorldParts& world, const Blast& command) {
  check_point("blast.center", command.center, command.z);
  check_range("blast.radius", command.radius, limits::kMinRadius, limits::kCoordinate);
  check_speed("blast.speed", command.speed, world.cell_size(), world.settings.tick_rate);
  world.ground.update_walls();
  const Spot ground = world.heights().land(command.center, command.z);
  const Vec3 center = raised(command.center, command.z.value_or(ground.z));
  for (const Handle agent : bodies_in(*world.backend, {bounds_of(Circle{command.center, command.radius})})) {
    if (!is_agent(world.tables, agent)) continue;
    const std::optional<Vec3> offset = offset_from_blast(world, center, ground, agent);
    if (!offset || length(*offset) >= command.radius) continue;
    Vec3 way = world.tables.traits[agent].flies ? *offset : raised(offset->ground(), 0);
    if (length(way) < kWallSlop) way = raised(-world.tables.facings[agent].direction, 0);
    shove(world, agent, unit(way) * (command.speed * (1 - length(*offset) / command.radius)));
  }
}

}  // namespace droveway
