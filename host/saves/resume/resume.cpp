// The order of the parts, and what is kept of agents and moving obstacles.

#include "host/saves/resume/resume.h"

#include <algorithm>

#include "host/limits.h"
#include "host/model/agent_rows.h"

namespace droveway {

namespace {

void transfer_agents(Archive& io, const Bulk& bulk) {
  for (const Handle agent : bulk.by_id) {
    if (!bulk.conducts.empty() && bulk.conducts[agent].sight > 0) {
      Reaction& reaction = bulk.reactions[agent];
      io(reaction.senses);
      require_saved(reaction.target != kNobody || (reaction.senses & (kCanStrike | kHasClearRun)) == 0, "a target");
    }
    if (bulk.traits[agent].flies) continue;
    AgentState& state = bulk.states[agent];
    io.within(state.pace, -1, 2, "an agent's pace");
    io(state.still_ticks, state.trying_ticks, state.connection, state.notes);
    io.bounded(bulk.marks[agent].position, limits::kSavedCoordinate, "a position");
    // A driven one's is a fact, which the census has counted.
    if (state.status != Status::kDriven) io.bounded(bulk.traits[agent].aim, Roster::kFastestBody, "an agent's aim");
  }
}

}  // namespace

std::function<std::string(const Bulk&)> Resume::write(WorldParts& world) {
  Resume resume(world);
  std::uint32_t row_count = world.tables.states.size();
  resume.io_(row_count);
  resume.io_.set_handle_count(row_count);
  resume.with_bulk([](Archive& io, const Bulk& bulk) {
    std::vector<Handle> agents(bulk.by_id.begin(), bulk.by_id.end());
    io.handles(agents);
  });
  std::vector<Handle> spare = world.roster.rows_.spare_rows();
  resume.io_.handles(spare);
  resume.transfer_plans();
  resume.with_bulk([](Archive& /*io*/, const Bulk& /*bulk*/) {});

  return [parts = std::move(resume.parts_), row_count](const Bulk& bulk) {
    constexpr std::size_t kBytesPerAgent =
        48;  // a little over, so that a large crowd's bytes are not moved as they grow
    Archive io;
    io.set_handle_count(row_count);
    io.reserve(kBytesPerAgent * row_count + bulk.field_tiles.size_bytes() / 4);
    for (const auto& [before, part] : parts) {
      io.append(before);
      part(io, bulk);
    }
    return io.take_written();
  };
}

void Resume::with_bulk(BulkPart part) {
  if (!io_.is_loading()) {
    parts_.emplace_back(io_.take_written(), std::move(part));
    return;
  }
  world_.roster.publish();
  Bulk bulk;
  bulk.for_each(tables_, [](auto& rows, auto& table) { rows = {table.results(), table.size()}; });
  const auto edit_all = [](auto&... table) { (table.edit(Range{0, table.size()}), ...); };
  edit_all(tables_.states, tables_.marks, tables_.traits, tables_.waypoints, tables_.reactions);
  part(io_, bulk);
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
  with_bulk(transfer_agents);
  transfer(world_.moving);
  transfer(world_.placement);
  transfer(world_.crossings);
  transfer(world_.ground);
  transfer(world_.routers);
  transfer(world_.orders);
  transfer(world_.walkers);
  transfer(world_.flights);
}

void Resume::transfer(StageSettings& self) {
  io_.within(self.discs_.radius, 0, limits::kSavedCoordinate, "a radius");
  io_.within(self.shove_speed_, 0, Roster::kFastestBody, "a shove");
  io_.within(self.shove_ticks_left_, 0, self.shove_ticks(), "a shove");
}

// The next tick writes a disc's whole row again. Until then, spawns keep clear of it.
void Resume::transfer(MovingObstacles& self) {
  std::vector<Handle> discs;
  for (auto& [id, obstacle] : self.obstacles_) {
    io_.handles(obstacle.bodies);
    discs.insert(discs.end(), obstacle.bodies.begin(), obstacle.bodies.end());
    bool has_discs = !obstacle.discs.empty();  // which then follow from its shape
    io_(has_discs);
    if (!has_discs) obstacle.discs.clear();
  }
  for (const Handle body : io_.is_loading() ? std::span(discs) : std::span<Handle>()) {
    require_saved(!is_row_taken_[body], "a moving obstacle");
    is_row_taken_[body] = true;
    ++world_.roster.other_bodies_;
    tables_.states.edit(body).status = Status::kDriven;
    tables_.traits.edit(body).plan = kObstaclePlan;
  }
  with_bulk(
      [discs, top_floor = static_cast<std::uint8_t>(world_.ground.grid().floors - 1)](Archive& io, const Bulk& bulk) {
        for (const Handle body : discs) {
          io.bounded(bulk.states[body].position, limits::kSavedCoordinate, "a position");
          io.within(bulk.states[body].floor, 0, top_floor, "a floor");
          io.within(bulk.traits[body].radius, 0, limits::kSavedCoordinate, "a radius");
        }
      });
}

void Resume::transfer(Crossings& self) {
  std::vector<std::pair<Handle, Crossings::Wait>> waits(self.waits_.begin(), self.waits_.end());
  io_.list(waits, [&](auto& entry) {
    io_.handle(entry.first);
    io_(entry.second.obstacle, entry.second.ticks_left);
  });
  self.waits_ = {waits.begin(), waits.end()};
}

// Agents are yet to be checked only in a world that was loaded without its plans, and has not stepped since.
void Resume::transfer(Placement& self) {
  for (std::vector<Handle>* agents : {&self.unplaced_, &self.buried_}) {
    io_.handles(*agents);
    for (const Handle agent : *agents) require_saved(is_agent(tables_, agent), "an agent's row");
  }
}

}  // namespace droveway
