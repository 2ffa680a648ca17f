// The order of the parts, and what is kept of agents and moving obstacles.

#include "host/saves/resume/resume.h"

#include <algorithm>

#include "host/limits.h"
#include "host/model/agent_rows.h"

namespace droveway {

std::string Resume::write(WorldParts& world) {
  Resume resume(world);
  Archive& io = resume.io_;
  std::uint32_t row_count = world.tables.states.size();
  constexpr std::size_t kBytesPerAgent = 48;  // a little over, so that a large crowd's bytes are not moved as they grow
  io.reserve(kBytesPerAgent * row_count + sizeof(FieldTile) / 4 * world.tables.field_tiles.size());
  io(row_count);
  io.set_handle_count(row_count);
  std::vector<Handle> agents = world.roster.handles();
  std::vector<Handle> spare = world.roster.rows_.spare_rows();
  io.handles(agents);
  io.handles(spare);
  resume.transfer_plans();
  return std::move(io).written();
}

std::vector<Handle> Resume::read_rows(std::uint32_t agent_count) {
  std::uint32_t row_count = 0;
  io_.within(row_count, 0, 2 * limits::kAgents, "the number of agents");
  io_.set_handle_count(row_count);
  std::vector<Handle> agents;
  std::vector<Handle> spare;
  io_.handles(agents);
  io_.handles(spare);
  require_saved(agents.size() == agent_count, "the number of agents");
  is_row_taken_.resize(row_count);
  for (const std::vector<Handle>* rows : {&agents, &spare}) {
    for (const Handle row : *rows) {
      require_saved(!is_row_taken_[row], "an agent's row");
      is_row_taken_[row] = true;
    }
  }
  // The rest are discs, which are yet to be read.
  require_saved(row_count - agents.size() - spare.size() <= io_.unread_bytes(), "its length");
  world_.roster.restore_rows(row_count, spare);
  return agents;
}

void Resume::read_plans() {
  transfer_plans();
  require_saved(io_.unread_bytes() == 0, "its length");
  require_saved(std::ranges::count(is_row_taken_, false) == 0, "a spare row");
}

void Resume::transfer_plans() {
  io_.set_grid(world_.ground.grid());
  transfer(world_.stages);
  for (const Handle agent : world_.roster.handles()) transfer_agent(agent);
  transfer(world_.moving);
  transfer(world_.placement);
  transfer(world_.ground);
  transfer(world_.routers);
  transfer(world_.orders);
  transfer(world_.walkers);
  transfer(world_.flights);
}

// Each is at least what the facts have called for.
void Resume::transfer(StageSettings& self) {
  io_.within(self.largest_agent_, self.largest_agent_, limits::kRadiusCells * world_.cell_size(), "a radius");
  io_.within(self.settings_.largest_radius, self.largest_agent_, limits::kSavedCoordinate, "a radius");
  io_.within(self.settings_.top_speed, self.settings_.top_speed, Roster::kFastestBody, "a speed");
  if (io_.is_loading()) self.allow_for(0, 0);
}

// Saving works on copies, since to edit a row sends it to the GPU.
void Resume::transfer_agent(Handle agent) {
  if (tables_.traits[agent].flies) return;
  AgentState state = tables_.states[agent];
  AgentTraits traits = tables_.traits[agent];
  Mark mark = tables_.marks[agent];
  io_.within(state.pace, -1, 2, "an agent's pace");
  io_(state.still_ticks, state.homing_ticks, state.connection);
  io_.within(state.notes, 0, kIsStray | kMeetsTraffic | kInQueue, "an agent's state");
  io_.bounded(mark.position, limits::kSavedCoordinate, "a position");
  io_.bounded(traits.aim, Roster::kFastestBody, "an agent's aim");
  if (!io_.is_loading()) return;
  tables_.states.edit(agent) = state;
  tables_.traits.edit(agent) = traits;
  tables_.marks.edit(agent) = mark;
}

// The next tick writes the whole row again. Until then, spawns keep clear of it.
void Resume::transfer_disc(Handle body) {
  AgentState state = tables_.states[body];
  float radius = tables_.traits[body].radius;
  io_.bounded(state.position, limits::kSavedCoordinate, "a position");
  io_.within(state.floor, 0, static_cast<std::uint8_t>(world_.ground.grid().floors - 1), "a floor");
  io_.within(radius, 0, limits::kSavedCoordinate, "a radius");
  if (!io_.is_loading()) return;
  require_saved(!is_row_taken_[body], "a moving obstacle");
  is_row_taken_[body] = true;
  ++world_.roster.other_bodies_;
  state.status = Status::kDriven;
  tables_.states.edit(body) = state;
  tables_.traits.edit(body) = {.radius = radius, .plan = kObstaclePlan};
}

void Resume::transfer(MovingObstacles& self) {
  for (auto& [id, obstacle] : self.obstacles_) {
    io_.handles(obstacle.bodies);
    for (const Handle body : obstacle.bodies) transfer_disc(body);
    bool has_discs = !obstacle.discs.empty();  // which then follow from its shape
    io_(has_discs);
    if (!has_discs) obstacle.discs.clear();
  }
}

// Agents are yet to be checked only in a world that was loaded without its plans, and has not stepped since.
void Resume::transfer(Placement& self) {
  for (std::vector<Handle>* agents : {&self.unplaced_, &self.buried_}) {
    io_.handles(*agents);
    for (const Handle agent : *agents) require_saved(is_agent(tables_, agent), "an agent's row");
  }
}

}  // namespace droveway
