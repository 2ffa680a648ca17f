#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "host/fields/field_cache.h"
#include "host/model/agent_rows.h"
#include "host/model/step_result.h"

namespace droveway {

// The part of an order for agents of one size and faction that are bound for one place.
struct Branch {
  std::shared_ptr<const Destination> destination;
  std::uint32_t plan = 0;
  bool is_partial = false;
  FieldCache::Field* field = nullptr;
};

// One move, follow or steer command, for as long as any agent has it.
struct Order {
  std::uint64_t number = 0;  // counts up, so a lower one is older
  std::int32_t seniority = 0;
  std::vector<Handle> agents;  // may list some that have since had another order
  std::uint32_t members = 0;
  std::uint32_t own_plan = 0;  // for those that are steered, pending or at rest

  Goals goals;  // empty for a steer. For a follow, where the target was when last planned for
  bool remove_on_arrival = false;
  Planner planner = Planner::kChosen;  // as asked for
  bool by_field = false;
  bool is_urgent = false;
  std::unordered_map<Handle, Vec2> offsets;  // for a formation
  std::optional<Handle> target;
  float range = 0;

  std::vector<Branch> branches;
  bool outdated = false;  // it is in line to be planned
  bool is_new = true;
  bool ground_opened = false;       // since it was last planned
  std::optional<EventKind> recall;  // why agents at rest may have to set off again
  bool has_trapped = false;         // some agent of it can reach no cell
};

}  // namespace droveway
