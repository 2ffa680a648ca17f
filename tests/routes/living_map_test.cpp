#include <map>

#include "tests/routes/random_edit.h"
#include "tests/support/environment.h"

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

// A wall of this thickness, at any angle, with one door in it.
struct Doorway {
  Doorway(Random& random, float width, float thickness)
      : middle(random.point_in({{15, 15}, {17, 17}})),
        along(at_angle(random.chance(0.3F) ? 0 : random.between(0, 6.3F))),
        start(middle - left_of(along) * 3 + along * random.between(-2, 2)),
        goal(middle + left_of(along) * (thickness + 2) + along * random.between(-2, 2)) {
    for (const float side : {-1.0F, 1.0F}) {
      const Vec2 tip = middle + along * (side * width / 2);
      const Vec2 far = middle + along * (side * 40);
      const Vec2 across = left_of(along) * thickness;
      walls.emplace_back(AddObstacle{walls.size(), Polygon{{tip, far, far + across, tip + across}}});
    }
  }

  // The status that a lone agent ends with.
  [[nodiscard]] Status walk(float radius, Planner planner) const {
    Simulation sim(open_ground({{8, 8}, {25, 25}}));
    sim.step(walls);
    sim.step({spawn_at(1, "", {start}, radius), move_to(Ids{1}, goal, planner)});
    play_out(sim, 400);
    return sim.status(1);
  }

  Vec2 middle;
  Vec2 along;
  Vec2 start;
  Vec2 goal;
  Commands walls;
};

TEST(Gaps, ADoorTwiceAsWideAsABodyIsAlwaysPassed) {
  for (int seed = 0; seed < count_from_environment("DROVEWAY_SEEDS", 150); ++seed) {
    Random random(seed);
    const float radius = random.one_of({0.1F, 0.1F, 0.13F, 0.17F, 0.2F, 0.25F, 0.4F});
    const Doorway door(random, 4 * radius, random.one_of({0.02F, 0.2F, 0.6F, 3.0F}));
    EXPECT_EQ(door.walk(radius, Planner::kFlowField), Status::kArrived) << "seed " << seed;
    EXPECT_EQ(door.walk(radius, Planner::kAStar), Status::kArrived) << "seed " << seed;
  }
}

TEST(Gaps, ATighterDoorIsPassedOrUnreachable) {
  for (int seed = 0; seed < count_from_environment("DROVEWAY_SEEDS", 150); ++seed) {
    Random random(seed);
    const float radius = random.one_of({0.1F, 0.25F, 0.4F, 0.5F, 0.75F});
    const float fit = random.one_of({0.98F, 1.0F, 1.0F, 1.02F, 1.1F, 1.2F, 1.33F});
    const Doorway door(random, 2 * radius * fit, random.one_of({0.02F, 0.2F, 0.6F, 3.0F}));
    for (const Planner planner : {Planner::kFlowField, Planner::kAStar}) {
      const Status status = door.walk(radius, planner);
      EXPECT_TRUE((status == Status::kArrived && fit >= 1) ||
                  (status == Status::kUnreachable && (fit < 1.2F || radius < 0.25F)))
          << "seed " << seed << ", radius " << radius << ", fit " << fit << ", planner " << static_cast<int>(planner)
          << ", status " << static_cast<int>(status);
    }
  }
}

TEST_P(Edits, ACorridorExactlyAsWideAsTheAgentIsWalkedRoundItsBends) {
  WorldSettings settings{.map = {.bounds = {{0, 0}, {12, 8}}, .cell_size = 1, .cells = {12, 8}}};
  for (const char cell : std::string_view("@@@@@@@@@@@@"
                                          "@...@@@@@@@@"
                                          "@......@@@@@"
                                          "@...@@.@@@@@"
                                          "@@@@@@.@...@"
                                          "@@@@@@.....@"
                                          "@@@@@@@@...@"
                                          "@@@@@@@@@@@@"))
    settings.map.cells.blocked.push_back(cell == '@' ? 1 : 0);
  Simulation sim(settings);
  sim.step({spawn_at(1, "", {{2, 2}}, 0.5F), move_to(Ids{1}, Vec2{9.5F, 5.5F}, GetParam())});
  ASSERT_TRUE(play_out(sim, 300));
  EXPECT_EQ(sim.status(1), Status::kArrived);
}

TEST_P(Edits, NoRouteLeadsOutThroughASlitThatTheAgentCanOnlySeeThrough) {
  Simulation sim({.map = {.bounds = {{0, 0}, {20, 20}}, .cell_size = 0.25F}});
  sim.step({AddObstacle{1, Box{{0, 10}, {10, 20}}}, AddObstacle{2, Box{{10.5F, 10}, {20, 10.25F}}},
            AddObstacle{3, Box{{10, 11.25F}, {20, 20}}}, AddObstacle{4, Box{{14, 10}, {20, 20}}},
            spawn_at(1, "", {{11, 10.75F}}, 0.4F), move_to(Ids{1}, Vec2{10, 3}, GetParam())});
  ASSERT_TRUE(play_out(sim, 300));
  EXPECT_EQ(sim.status(1), Status::kUnreachable);
}

}  // namespace
}  // namespace droveway::test
