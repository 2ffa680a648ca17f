#include <gtest/gtest.h>

#include <set>

#include "host/world/tick.h"
#include "tests/reference/geometry.h"
#include "tests/support/random.h"
#include "tests/support/simulation.h"

namespace droveway::test {
namespace {

using reference::distance;

class EitherPlanner : public testing::TestWithParam<Planner> {
 protected:
  // Sends one agent at the only gap in a wall that lies at a seeded angle and offset, near the corner of four
  // tiles. The gap is `diameters` of the agent plus `cells`. Returns whether it was routed, and checks that it
  // then does as it was told.
  static bool is_routed_through(float diameters, float cells, int seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const float radius = random.one_of({0.15F, 0.25F, 0.4F, 0.55F, 1.1F});
    const float half_gap = diameters * radius + cells * 0.25F;
    const Vec2 middle = random.point_in({{15, 15}, {17, 17}});
    const Vec2 along = seed % 8 == 0 ? Vec2{0, 1} : random.direction();
    const Vec2 across = left_of(along) * random.one_of({0.02F, 0.3F, 1.5F});
    const auto wing = [&](float side) {
      const Vec2 tip = middle + along * (side * half_gap);
      const Vec2 far = middle + along * (side * 30);
      return Polygon{{tip - across, far - across, far + across, tip + across}};
    };
    const Vec2 start = middle - left_of(along) * 5 + along * random.between(-4, 4);
    const Vec2 goal = middle + left_of(along) * 5 + along * random.between(-4, 4);

    Simulation sim(open_ground({{0, 0}, {26, 26}}));
    sim.step({AddObstacle{1, wing(1)}, AddObstacle{2, wing(-1)}, spawn_at(1, "a", {start}, radius),
              move_to("a", goal, GetParam())});
    const bool routed = sim.count(EventKind::kUnreachable) == 0;
    EXPECT_TRUE(sim.settle(450)) << "stuck " << distance(sim.position(1), middle) << " m from the gap";
    EXPECT_EQ(sim.status(1), routed ? Status::kArrived : Status::kUnreachable);
    EXPECT_EQ(distance(sim.position(1), goal) <= radius + 1e-4, routed);
    return routed;
  }
};

TEST_P(EitherPlanner, NeverRoutesAGapNarrowerThanTheAgent) {
  for (int seed = 0; seed < 80; ++seed) EXPECT_FALSE(is_routed_through(0.995F, 0, seed)) << "seed " << seed;
}

TEST_P(EitherPlanner, AlwaysRoutesAGapOneCellWiderThanTheAgent) {
  for (int seed = 0; seed < 160; ++seed) EXPECT_TRUE(is_routed_through(1, 1.01F, seed)) << "seed " << seed;
}

TEST_P(EitherPlanner, WalksEveryTightGapThatItRoutes) {
  int routed = 0;
  for (int seed = 0; seed < 160; ++seed) routed += is_routed_through(1, seed % 2 == 0 ? 0.2F : 0.6F, seed) ? 1 : 0;
  EXPECT_GT(routed, 30);
  EXPECT_TRUE(is_routed_through(1, 0.6F, 1333));  // a field points square at the wall's tip
}

TEST_P(EitherPlanner, FinishesEveryOrderAmongRandomObstacles) {
  const Box bounds{{0, 0}, {36, 36}};
  // In the first four the last steps cross cells that point away from the goal. In the fifth a field points at a wall.
  std::vector<int> seeds{347, 504, 778, 915, 1010};
  for (int seed = 0; seed < 60; ++seed) seeds.push_back(seed);
  int arrived = 0;
  for (const int seed : seeds) {
    Random random(seed);
    Commands commands;
    for (ObstacleId id = 0; id < 40; ++id) commands.emplace_back(AddObstacle{id, random.area(bounds, 3)});
    commands.emplace_back(spawn_in(1, "a", 1, bounds, random.one_of({0.2F, 0.4F, 0.8F})));
    commands.emplace_back(move_to("a", seed % 2 == 0 ? random.area(bounds, 1) : random.point_in(bounds), GetParam()));
    Simulation sim(open_ground(bounds));
    sim.step(commands);
    const bool routed = sim.count(EventKind::kUnreachable) == 0;
    EXPECT_TRUE(sim.settle(1500)) << "seed " << seed;
    EXPECT_EQ(sim.status(1), routed ? Status::kArrived : Status::kUnreachable) << "seed " << seed;
    arrived += sim.count(Status::kArrived);
  }
  EXPECT_GT(arrived, 20);
}

TEST_P(EitherPlanner, LeavesAConcaveTrapOfEitherWinding) {
  Polygon cup{{{8, 4}, {15, 4}, {15, 16}, {8, 16}, {8, 15}, {14, 15}, {14, 5}, {8, 5}}};
  for (int winding = 0; winding < 2; ++winding) {
    Simulation sim(open_ground({{0, 0}, {24, 20}}));
    sim.step({AddObstacle{1, cup}, spawn_at(1, "a", {{12, 10}}), move_to("a", Vec2{20, 10}, GetParam())});
    EXPECT_TRUE(sim.settle(400));
    EXPECT_LT(distance(sim.position(1), {20, 10}), 0.401);
    std::ranges::reverse(cup.points);
  }
}

TEST_P(EitherPlanner, WaitsAtTheNearestPlaceAndResumesWhenTheWallGoes) {
  Simulation sim(open_ground({{0, 0}, {40, 10}}));
  sim.step(
      {AddObstacle{1, Box{{20, -1}, {21, 11}}}, spawn_at(1, "a", {{3, 2}}), move_to("a", Vec2{35, 7}, GetParam())});
  ASSERT_EQ(sim.events.size(), 1U);
  EXPECT_EQ(sim.events[0].kind, EventKind::kUnreachable);
  EXPECT_LT(distance(sim.events[0].position, {19.6F, 7}), 0.71);  // within a cell of the very nearest
  EXPECT_EQ(sim.status(1), Status::kPartial);

  ASSERT_TRUE(sim.settle(300));
  EXPECT_EQ(sim.status(1), Status::kUnreachable);
  EXPECT_LT(distance(sim.position(1), sim.events[0].position), 0.401);

  sim.step({RemoveObstacle{1}});
  EXPECT_EQ(sim.status(1), Status::kMoving);
  ASSERT_TRUE(sim.settle(300));
  EXPECT_LT(distance(sim.position(1), {35, 7}), 0.401);
  EXPECT_EQ(sim.count(EventKind::kUnreachable), 1);
  EXPECT_EQ(sim.count(EventKind::kArrived), 1);
}

TEST_P(EitherPlanner, TakesTheFarDoorWhenTheNearOneShuts) {
  Simulation sim(open_ground({{0, 0}, {30, 80}}));
  sim.step({AddObstacle{1, Box{{15, 4}, {16, 76}}}, spawn_at(1, "a", {{3, 3}}), move_to("a", Vec2{27, 3}, GetParam())});
  sim.run(30);
  sim.step({AddObstacle{2, Box{{15, -1}, {16, 4}}}});
  EXPECT_TRUE(sim.settle(1800));
  EXPECT_EQ(sim.status(1), Status::kArrived);
  EXPECT_EQ(sim.count(EventKind::kUnreachable), 0);
}

TEST_P(EitherPlanner, AGroupThatStaysGathersRoundItsGoal) {
  Simulation sim(open_ground({{0, 0}, {30, 20}}));
  sim.step({spawn_in(1, "a", 40, Box{{1, 1}, {9, 19}}), move_to("a", Vec2{22, 10}, GetParam())});
  ASSERT_TRUE(sim.settle(600));
  EXPECT_EQ(sim.count(EventKind::kArrived), 40);
  // Packed tightly, they would fill a disc of 2.7 m.
  for (const AgentId id : sim.agents.id) EXPECT_LT(distance(sim.position(id), {22, 10}), 5);
}

INSTANTIATE_TEST_SUITE_P(Planners, EitherPlanner, testing::Values(Planner::kFlowField, Planner::kAStar),
                         [](const testing::TestParamInfo<Planner>& planner) {
                           return planner.param == Planner::kFlowField ? "FlowField" : "AStar";
                         });

// Orders with their tables in view, on open ground of 12 by 12 tiles, each 32 m across.
class FieldUse : public testing::Test {
 protected:
  Handle send(Vec2 from, float radius, Vec2 goal) {
    const AgentId id = world_.roster.count();
    tick({spawn_at(id, "", {from}, radius), move_to(Ids{id}, goal, Planner::kFlowField)});
    return world_.roster.find("agent", id);
  }

  void tick(const Commands& commands = {}) { run_tick(world_, queries_, commands, {}); }

  [[nodiscard]] std::uint32_t field_of(Handle agent) const { return tables_.plans[tables_.traits[agent].plan].field; }

  [[nodiscard]] std::set<int> tiles_of(std::uint32_t field) const {
    std::set<int> tiles;
    for (int tile = 0; tile < 144; ++tile) {
      if (tables_.field_directory[field + tile] >= 0) tiles.insert(tile);
    }
    return tiles;
  }

  WorldParts world_{open_ground({{0, 0}, {384, 384}}, 1), kOneThread};
  Tables& tables_ = world_.tables;
  QueryDesk queries_{world_.routers, *world_.backend};
};

TEST_F(FieldUse, OrdersWithOneGoalAndSizeShareAField) {
  const Handle first = send({10, 10}, 0.4F, {50, 10});
  tick();
  const Handle alike = send({10, 20}, 0.4F, {50, 10});
  const Handle larger = send({10, 15}, 0.9F, {50, 10});
  const Handle elsewhere = send({10, 25}, 0.4F, {50, 11});
  tick();
  EXPECT_EQ(field_of(alike), field_of(first));
  EXPECT_NE(field_of(larger), field_of(first));
  EXPECT_NE(field_of(elsewhere), field_of(first));
}

TEST_F(FieldUse, AFieldCoversItsRouteAndLittleElse) {
  const Handle agent = send({16, 16}, 0.4F, {368, 16});
  tick();
  const std::set<int> tiles = tiles_of(field_of(agent));
  for (int tile = 0; tile < 12; ++tile) EXPECT_TRUE(tiles.contains(tile)) << tile;
  EXPECT_LE(tiles.size(), 3U * 12);
}

TEST_F(FieldUse, AFieldGrowsForAnAgentThatStraysOffIt) {
  const Handle agent = send({16, 16}, 0.4F, {80, 16});
  tick();
  ASSERT_FALSE(tiles_of(field_of(agent)).contains(122));
  tables_.states.edit(agent).position = {80, 336};
  tick();
  tick();
  EXPECT_TRUE(tiles_of(field_of(agent)).contains(122));
  EXPECT_FALSE((tables_.states[agent].notes & kIsStray) != 0);
  EXPECT_LT(tables_.states[agent].velocity.y, -2.9F);
}

TEST_F(FieldUse, AFieldOutlivesItsLastOrderButNotTheLastWalkerOfItsSize) {
  const std::vector<Handle> agents{send({16, 16}, 0.4F, {80, 16}), send({16, 20}, 0.4F, {80, 16})};
  tick();
  const std::uint32_t field = field_of(agents[0]);
  world_.orders.stop(agents);
  tick();
  EXPECT_FALSE(tiles_of(field).empty());
  for (const Handle agent : agents) world_.remove(agent);
  world_.roster.sweep();
  tick();
  EXPECT_TRUE(world_.walkers.planning().fields().all().empty());
  EXPECT_EQ(tables_.field_tiles.capacity(), 0U);
}

}  // namespace
}  // namespace droveway::test
