// The commands that leave an agent's order as it is.

#include <fmt/core.h>

#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/model/apply/apply.h"
#include "host/model/checks.h"
#include "host/shape_math.h"

namespace droveway {

void apply_command(WorldParts& world, const SetRelation& command) {
  check_faction("set_relation.faction", command.faction);
  check_faction("set_relation.other_faction", command.other_faction);
  if (command.is_hostile && command.faction == command.other_faction) {
    throw InputError(Refusal::kInvalidValue,
                     "set_relation.other_faction: a faction cannot be hostile to itself; give each side its own");
  }
  world.relations.set(static_cast<int>(command.faction), static_cast<int>(command.other_faction), command.is_hostile);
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

}  // namespace droveway
