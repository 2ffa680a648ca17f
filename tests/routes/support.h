#pragma once

#include <functional>

#include "tests/reference/geometry.h"
#include "tests/support/random.h"
#include "tests/support/simulation.h"

namespace droveway::test {

using reference::distance;

inline constexpr Asker kWalker{0.4F};

class BothPlanners : public testing::TestWithParam<Planner> {};

inline const auto kBothPlanners = testing::Values(Planner::kFlowField, Planner::kAStar);

inline std::string planner_name(const testing::TestParamInfo<Planner>& planner) {
  return planner.param == Planner::kAStar ? "AStar" : "FlowField";
}

inline Spawn of_faction(Spawn spawn, std::uint32_t faction) {
  spawn.manner.faction = faction;
  return spawn;
}

// Steps until no agent is under way or pending, calling `watch` after each tick. False if that takes too long.
inline bool play_out(Simulation& sim, int ticks, const std::function<void()>& watch = [] {}) {
  const auto busy = [&] {
    return sim.count(Status::kMoving) + sim.count(Status::kPartial) + sim.count(Status::kPending) +
               sim.count(Status::kStuck) >
           0;
  };
  for (int tick = 0; tick < ticks && busy(); ++tick) {
    sim.step();
    watch();
  }
  return !busy();
}

inline Vec2 velocity_of(const Simulation& sim, AgentId id) {
  const auto row = std::ranges::find(sim.agents.id, id) - sim.agents.id.begin();
  return {sim.agents.vx.at(row), sim.agents.vy.at(row)};
}

// Walls across a square map, open at the bottom and the top in turn, with 16 m between them.
inline Commands switchbacks(float side) {
  Commands walls;
  for (ObstacleId id = 1; static_cast<float>(16 * id) < side; ++id) {
    const auto x = static_cast<float>(16 * id);
    walls.emplace_back(AddObstacle{id, id % 2 == 0 ? Box{{x, 4}, {x + 1, side}} : Box{{x, 0}, {x + 1, side - 4}}});
  }
  return walls;
}

}  // namespace droveway::test
