#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "host/world/world.h"
#include "tests/support/backends.h"

// Short ways to write commands, and a world that keeps what tests ask about.
namespace droveway::test {

using Commands = std::vector<Command>;
using Ids = std::vector<AgentId>;

inline Spawn spawn_at(AgentId first_id, std::string group, std::vector<Vec2> positions, float radius = 0.4F,
                      float max_speed = 3) {
  return {.first_id = first_id,
          .group = std::move(group),
          .radius = radius,
          .max_speed = max_speed,
          .positions = std::move(positions)};
}

inline Spawn spawn_in(AgentId first_id, std::string group, std::uint32_t count, Shape area, float radius = 0.4F,
                      float max_speed = 3) {
  Spawn spawn = spawn_at(first_id, std::move(group), {}, radius, max_speed);
  spawn.scatter = Scatter{.count = count, .area = std::move(area), .seed = first_id};
  return spawn;
}

inline Move move_to(Agents agents, Shape goal, Planner planner = Planner::kChosen) {
  return {.agents = std::move(agents), .goal = std::move(goal), .planner = planner};
}

inline Move leave_by(Agents agents, Shape goal, Planner planner = Planner::kChosen) {
  return {.agents = std::move(agents), .goal = std::move(goal), .remove_on_arrival = true, .planner = planner};
}

inline WorldSettings open_ground(const Box& bounds, float cell_size = 0.5F, Avoidance avoidance = Avoidance::kCrowd) {
  return {.map = {.bounds = bounds, .cell_size = cell_size}, .avoidance = avoidance};
}

class Simulation {
 public:
  explicit Simulation(const WorldSettings& settings, const BackendOptions& backend = kOneThread)
      : world(settings, backend) {}

  const StepResult& try_step(const Commands& commands) {
    last = world.step(commands);
    events.insert(events.end(), last.events.begin(), last.events.end());
    world.read_agents(agents);
    return last;
  }

  // Fails the test if a command is refused.
  const StepResult& step(const Commands& commands = {}) {
    for (const CommandResult& result : try_step(commands).results) {
      EXPECT_EQ(result.refusal, Refusal::kNone) << result.message;
    }
    return last;
  }

  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) step();
  }

  // Steps until no agent is under way. False if that takes more than `ticks`.
  bool settle(int ticks) {
    const auto busy = [&] { return count(Status::kMoving) + count(Status::kPartial) > 0; };
    for (int tick = 0; tick < ticks && busy(); ++tick) step();
    return !busy();
  }

  [[nodiscard]] int count(Status status) const { return static_cast<int>(std::ranges::count(agents.status, status)); }
  [[nodiscard]] int count(EventKind kind) const {
    return static_cast<int>(std::ranges::count(events, kind, &Event::kind));
  }
  [[nodiscard]] Vec2 position_in_row(std::size_t row) const { return {agents.x[row], agents.y[row]}; }
  [[nodiscard]] Vec2 position(AgentId id) const { return position_in_row(row_of(id)); }
  [[nodiscard]] Status status(AgentId id) const { return agents.status[row_of(id)]; }
  [[nodiscard]] AgentId target(AgentId id) const { return agents.target_id.at(row_of(id)); }

  World world;
  StepResult last;
  AgentColumns agents;
  std::vector<Event> events;  // of every tick so far

 private:
  [[nodiscard]] std::size_t row_of(AgentId id) const {
    const auto found = std::ranges::find(agents.id, id);
    if (found == agents.id.end()) throw std::out_of_range("there is no agent " + std::to_string(id));
    return found - agents.id.begin();
  }
};

// Compares the agents, the events and the hash of the latest tick.
inline testing::AssertionResult same_tick(const Simulation& a, const Simulation& b) {
  const auto differ = [&](const char* what) {
    return testing::AssertionFailure() << what << " differ on tick " << a.last.tick << ", between "
                                       << a.world.backend_name() << " and " << b.world.backend_name();
  };
  const auto same_event = [](const Event& p, const Event& q) {
    return p.kind == q.kind && p.agent == q.agent && p.position == q.position && p.status == q.status &&
           p.link == q.link && p.waypoint == q.waypoint && p.obstacle == q.obstacle;
  };
  if (a.agents.id != b.agents.id) return differ("ids");
  if (a.agents.status != b.agents.status) return differ("statuses");
  if (a.agents.target_id != b.agents.target_id) return differ("targets");
  if (a.agents.x != b.agents.x || a.agents.y != b.agents.y || a.agents.z != b.agents.z) return differ("positions");
  if (a.agents.vx != b.agents.vx || a.agents.vy != b.agents.vy || a.agents.vz != b.agents.vz)
    return differ("velocities");
  if (a.agents.facing_x != b.agents.facing_x || a.agents.facing_y != b.agents.facing_y ||
      a.agents.facing_z != b.agents.facing_z) {
    return differ("facings");
  }
  if (!std::ranges::equal(a.last.events, b.last.events, same_event)) return differ("events");
  if (a.last.state_hash != b.last.state_hash) return differ("hashes");
  return testing::AssertionSuccess();
}

}  // namespace droveway::test
