// What a snapshot holds of agents and moving obstacles. Each keeps its handle, since ties are broken by handles.

#include <algorithm>

#include "host/ground/moving_obstacles.h"
#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/snapshot/archive.h"

namespace droveway {
namespace {

void transfer_state(Archive& io, AgentState& state, Facing& facing, Mark& mark) {
  io.bounded(state.position, 4 * limits::kCoordinate, "a position");
  io.bounded(state.velocity, Roster::kFastestBody, "a velocity");
  io.within(state.pace, -1, 2, "an agent's pace");
  io(state.still_ticks, state.homing_ticks, state.connection);
  io.floor(state.floor);
  io.within(state.notes, 0, kIsStray | kMeetsTraffic | kInQueue, "an agent's state");
  io.bounded(facing.direction, 2, "a facing");
  io.bounded(mark.position, 4 * limits::kCoordinate, "a position");
}

// The plans of orders, links and groups are filled in by those that hold them.
void transfer_traits(Archive& io, AgentTraits& traits) {
  io(traits.id, traits.route_left, traits.layers, traits.avoids, traits.priority, traits.flies);
  io.within(traits.radius, 0, 4 * limits::kCoordinate, "a radius");
  io.within(traits.max_speed, 0, Roster::kFastestBody, "a speed");
  io.bounded(traits.aim, Roster::kFastestBody, "an agent's aim");
  io.within(traits.max_acceleration, 0, limits::kAcceleration, "an acceleration");
  io.within(traits.faction, 0, kFactions - 1, "a faction");
  auto plan = static_cast<FixedPlan>(traits.plan <= kObstaclePlan ? traits.plan : std::uint32_t{kRestPlan});
  io.within(plan, kRestPlan, kObstaclePlan, "an agent's plan");
  traits.plan = plan;
}

}  // namespace

void Roster::transfer_row(Archive& io, Handle handle) {
  const bool is_new = io.is_loading();
  AgentState state = is_new ? AgentState{} : tables_.states[handle];
  Facing facing = is_new ? Facing{} : tables_.facings[handle];
  Mark mark = is_new ? Mark{} : tables_.marks[handle];
  AgentTraits traits = is_new ? AgentTraits{} : tables_.traits[handle];
  io.within(state.status, Status::kAbsent, Status::kStuck, "a status");
  if (state.status != Status::kAbsent) {
    transfer_state(io, state, facing, mark);
    transfer_traits(io, traits);
  }
  if (!is_new) return;
  rows_.take_one();
  tables_.states.edit(handle) = state;
  tables_.facings.edit(handle) = facing;
  tables_.marks.edit(handle) = mark;
  tables_.traits.edit(handle) = traits;
  if (is_agent(tables_, handle)) {
    by_id_.push_back(handle);
  } else if (is_present(handle)) {
    ++other_bodies_;
  }
}

void Roster::transfer(Archive& io) {
  std::uint32_t handle_count = tables_.states.size();
  io.within(handle_count, 0, 2 * limits::kAgents, "the number of agents");
  io.set_handle_count(handle_count);
  for (Handle handle = 0; handle < handle_count; ++handle) transfer_row(io, handle);
  const auto id = [&](Handle agent) { return id_of(agent); };
  if (!std::ranges::is_sorted(by_id_, {}, id)) std::ranges::sort(by_id_, {}, id);
  Archive::require(std::ranges::adjacent_find(by_id_, {}, id) == by_id_.end(), "an agent's id");
  Archive::require(by_id_.size() <= limits::kAgents, "the number of agents");
  count_ = static_cast<std::uint32_t>(by_id_.size());

  std::vector<Handle> spare = rows_.spare_rows();
  io.handles(spare);
  std::vector<bool> is_listed(handle_count);
  for (const Handle handle : spare) {
    Archive::require(!is_present(handle) && !is_listed[handle], "a spare row");
    is_listed[handle] = true;
    if (io.is_loading()) rows_.give_back(handle);
  }
  Archive::require(spare.size() + body_count() == handle_count, "a spare row");
  transfer_groups(io);
}

void Roster::transfer_groups(Archive& io) {
  auto count = static_cast<std::uint32_t>(groups_.size());
  io(count);
  for (std::uint32_t group = 1; group < count; ++group) {
    std::string name(io.is_loading() ? "" : groups_[group].name);
    io(name);
    Archive::require(name.size() <= limits::kGroupNameBytes && group_named(name) == group, "a group's name");
    io.handles(groups_[group].members);
    if (!io.is_loading()) continue;
    for (const Handle agent : groups_[group].members) {
      Archive::require(is_agent(tables_, agent) && tables_.traits[agent].group == 0, "a group");
      tables_.traits.edit(agent).group = group;
    }
  }
}

void MovingObstacles::transfer(Archive& io) {
  std::vector<std::pair<ObstacleId, Obstacle>> all(obstacles_.begin(), obstacles_.end());
  std::vector<Handle> bodies;
  io.list(all, [&](auto& entry) {
    auto& [id, obstacle] = entry;
    io(id, obstacle.climb, obstacle.kind, obstacle.ground_z);
    io.solid(obstacle.shape, obstacle.z);
    io.bounded(obstacle.velocity, Roster::kFastestBody, "a velocity");
    io.within(obstacle.still_ticks, 0, 1 << 30, "a moving obstacle");
    io.handles(obstacle.bodies);
    bodies.insert(bodies.end(), obstacle.bodies.begin(), obstacle.bodies.end());
    if (!io.is_loading()) return;
    Archive::require(!obstacles_.contains(id) && !ground_.has_obstacle(id), "a moving obstacle");
    add({id, obstacle.shape, obstacle.velocity, obstacle.z, obstacle.climb, obstacle.kind});
    if (obstacle.bodies.empty()) obstacles_[id].discs.clear();
    obstacles_[id].ground_z = obstacle.ground_z;
    obstacles_[id].still_ticks = obstacle.still_ticks;
    obstacles_[id].bodies = obstacle.bodies;
  });
  std::ranges::sort(bodies);
  const auto is_body = [&](Handle body) {
    return tables_.states[body].status != Status::kAbsent && !is_agent(tables_, body);
  };
  Archive::require(bodies.size() == roster_.body_count() - roster_.count() && std::ranges::all_of(bodies, is_body) &&
                       std::ranges::adjacent_find(bodies) == bodies.end(),
                   "a moving obstacle");
}

}  // namespace droveway
