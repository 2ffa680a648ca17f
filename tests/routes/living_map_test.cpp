#include <map>

#include "tests/routes/random_edit.h"

namespace droveway::test {
namespace {

TEST(LivingMap, AfterAnyEditsClearanceConnectivityAndRouteCostsEqualAFreshBuilds) {
  const Box bounds{{0, 0}, {64, 40}};
  std::map<bool, int> outcomes;
  for (int seed = 0; seed < 2; ++seed) {
    Random random(seed);
    Simulation edited(open_ground(bounds));
    std::map<int, Command> standing;
    for (int round = 0; round < 12; ++round) {
      for (int tick = 0; tick < 4; ++tick) {
        edited.step({random_edit(random, bounds, standing), random_edit(random, bounds, standing)});
        if (tick % 2 == 0) edited.world.ask(IsReachable{kWalker, {}, {}});
      }
      Simulation fresh(open_ground(bounds));
      Commands all;
      for (const auto& [key, command] : standing) all.push_back(command);
      fresh.step(all);
      for (int query = 0; query < 40; ++query) {
        const Asker asker = query % 2 == 0 ? kWalker : Asker{0.9F, 1};
        const Vec2 wanted = random.point_in(bounds);
        const FindPath path{asker, fresh.world.ask(NearestPoint{asker, wanted}).point.value_or(Spot(wanted, 0)),
                            random.point_in(bounds)};
        const Answer expected = fresh.world.ask(path);
        const Answer got = edited.world.ask(path);
        ASSERT_EQ(got.found, expected.found) << "seed " << seed << ", round " << round << ", query " << query;
        ASSERT_EQ(got.cost, expected.cost) << "seed " << seed << ", round " << round << ", query " << query;
        ++outcomes[got.found];
      }
      ASSERT_TRUE(edited.world.inspector().clearance().values == fresh.world.inspector().clearance().values);
    }
  }
  EXPECT_GT(outcomes[true], 200);
  EXPECT_GT(outcomes[false], 200);
}

TEST(LivingMap, TwoThousandObstaclesOfOneTickAreAllInForceAtItsRevision) {
  Simulation sim(open_ground({{0, 0}, {150, 120}}));
  sim.step({spawn_at(1, "", {{0.5F, 0.5F}})});
  EXPECT_EQ(sim.last.map_revision, 0U);
  Commands trees;
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 50; ++column) {
      trees.emplace_back(AddObstacle{
          trees.size(), Circle{{2 + 3 * static_cast<float>(column), 2 + 3 * static_cast<float>(row)}, 0.5F}});
    }
  }
  EXPECT_EQ(sim.step(trees).map_revision, 1U);
  EXPECT_LE(sim.last.tiles_rebuilt, 10U * 8);
  for (const Command& tree : trees) {
    const Vec2 trunk = std::get<Circle>(std::get<AddObstacle>(tree).shape).center;
    ASSERT_NEAR(sim.world.ask(Raycast{{}, trunk - Vec2{1.5F, 0}, trunk}).point->x, trunk.x - 0.5, 0.01);
    ASSERT_FALSE(sim.world.ask(IsReachable{kWalker, {0.5F, 0.5F}, trunk}).found);
  }
  EXPECT_EQ(sim.step().map_revision, 1U);
  EXPECT_EQ(sim.step({Hold{Ids{1}}}).map_revision, 1U);
  EXPECT_EQ(sim.step({RemoveObstacle{0}}).map_revision, 2U);
  EXPECT_EQ(sim.last.tiles_rebuilt, 1U);
}

class Edits : public BothPlanners {};
INSTANTIATE_TEST_SUITE_P(By, Edits, kBothPlanners, planner_name);

TEST_P(Edits, AShorterWayIsTakenAtOnceEvenFarFromTheOldOne) {
  Simulation sim(open_ground({{0, 0}, {160, 160}}));
  sim.step({AddObstacle{1, Box{{80, 0}, {81, 6}}}, AddObstacle{2, Box{{80, 6}, {81, 10}}},
            AddObstacle{3, Box{{80, 10}, {81, 150}}}, spawn_at(1, "", {{4, 8}}),
            move_to(Ids{1}, Vec2{156, 8}, GetParam())});
  sim.run(5);
  ASSERT_GT(velocity_of(sim, 1).y, 2);
  sim.step({RemoveObstacle{2}});
  EXPECT_LT(std::abs(velocity_of(sim, 1).y), 0.5);
}

TEST_P(Edits, ADoorThatShutsFarAheadTurnsTheAgentAtOnce) {
  Simulation sim(open_ground({{0, 0}, {160, 160}}));
  sim.step({AddObstacle{1, Box{{120, 0}, {121, 6}}}, AddObstacle{3, Box{{120, 10}, {121, 150}}},
            AddObstacle{4, Box{{20, 0}, {21, 9}}}, spawn_at(1, "", {{4, 8}}),
            move_to(Ids{1}, Vec2{156, 8}, GetParam())});
  sim.run(5);
  ASSERT_LT(velocity_of(sim, 1).y, 1);
  sim.step({AddObstacle{2, Box{{120, 6}, {121, 10}}}});
  EXPECT_GT(velocity_of(sim, 1).y, 1.5);
  sim.step({AddObstacle{5, Box{{120, 150}, {121, 160}}}});
  EXPECT_EQ(sim.count(EventKind::kUnreachable), 1);
}

TEST_P(Edits, TreesPlantedInTheWayOnEveryTickStopNobody) {
  const Box bounds{{0, 0}, {100, 30}};
  Random random(1);
  Simulation sim(open_ground(bounds));
  sim.step({spawn_in(1, "all", 20, Box{{1, 1}, {8, 29}}), leave_by("all", Box{{96, 0}, {100, 30}}, GetParam())});
  for (ObstacleId tree = 0; tree < 1400 && !sim.agents.id.empty(); ++tree) {
    Commands commands{AddObstacle{tree, Circle{random.point_in({{10, 0}, {94, 30}}), 0.5F}}};
    if (tree >= 150) commands.emplace_back(RemoveObstacle{tree - 150});
    sim.step(commands);
  }
  EXPECT_EQ(sim.count(EventKind::kArrived), 20) << "the walk alone takes 950 ticks";
}

TEST(Gaps, BothPlannersAndTheQueryAgreeAndWhatIsCalledReachableIsWalked) {
  constexpr float kRadius = 0.4F;
  int disputed = 0;  // between the diameter and a cell more, where either answer is allowed
  for (int placing = 0; placing < 6; ++placing) {
    Random random(placing);
    const Vec2 middle = random.point_in({{15, 15}, {17, 17}});
    const Vec2 along = at_angle(static_cast<float>(placing) * 0.39F);
    const Vec2 across = left_of(along);
    for (const float gap : {0.6F, 0.79F, 0.85F, 0.95F, 1.05F, 1.15F, 1.25F, 1.31F, 2.0F}) {
      SCOPED_TRACE(testing::Message() << "placing " << placing << ", gap " << gap);
      const auto wing = [&](float side) {
        const Vec2 tip = middle + along * (side * gap / 2);
        const Vec2 far = middle + along * (side * 40);
        return Polygon{{tip, far, far + across, tip + across}};
      };
      const Vec2 start = middle - across * 3 + along * 2;
      const Vec2 goal = middle + across * 4 - along;
      for (const Planner planner : {Planner::kFlowField, Planner::kAStar}) {
        Simulation sim(open_ground({{8, 8}, {25, 25}}));
        sim.step({AddObstacle{1, wing(1)}, AddObstacle{2, wing(-1)}, spawn_at(1, "", {start}, kRadius),
                  move_to(Ids{1}, goal, planner)});
        const bool reachable = sim.world.ask(IsReachable{{kRadius}, start, goal}).found;
        EXPECT_TRUE(reachable ? gap > 2 * kRadius : gap < 2 * kRadius + 0.5F);
        EXPECT_EQ(sim.count(EventKind::kUnreachable) == 0, reachable);
        EXPECT_TRUE(play_out(sim, 300));
        EXPECT_EQ(sim.status(1), reachable ? Status::kArrived : Status::kUnreachable);
        disputed += reachable && gap < 1.3F ? 1 : 0;
      }
    }
  }
  EXPECT_GT(disputed, 20);
}

}  // namespace
}  // namespace droveway::test
