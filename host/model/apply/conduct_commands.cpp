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

}  // namespace droveway
