#include <gmock/gmock.h>

#include "tests/routes/support.h"

namespace droveway::test {
namespace {

// A pillar in the west, and a sealed room in the east.
class Queries : public testing::Test {
 protected:
  Queries() {
    const Commands walls{AddObstacle{1, Box{{10, 8}, {14, 22}}}, AddObstacle{2, Box{{40, 0}, {41, 30}}}};
    sim_.step(walls);
    for (const Command& wall : walls) scenery_.add(std::get<AddObstacle>(wall).id, std::get<AddObstacle>(wall).shape);
  }

  Answer ask(const Query& query) { return sim_.world.ask(query); }

  WorldSettings settings_ = open_ground({{0, 0}, {50, 30}});
  Simulation sim_{settings_};
  reference::Scenery scenery_{settings_.map};
};

TEST(PathOfAWideBody, RoundsAPillarInNearlyTheShortestArc) {
  Simulation sim(open_ground({{0, 0}, {20, 20}}, 0.25F));
  sim.step({AddObstacle{1, Circle{{10, 10}, 2}}});
  const Answer answer = sim.world.ask(FindPath{{1}, {5, 10}, {15, 10}});
  // Two tangents of 4 m to a circle of 3 m, and the arc between them.
  const float shortest = 2 * 4 + 3 * 2 * std::asin(0.6F);
  EXPECT_GE(answer.cost, shortest - 0.01F);
  EXPECT_LE(answer.cost, shortest * 1.003F);
}

TEST_F(Queries, APathKeepsItsClearanceAndCanHaveRoundedCorners) {
  const auto sharpest_turn = [&](const Answer& answer) {
    float sharpest = 0;
    for (std::size_t leg = 1; leg < answer.path.size(); ++leg) {
      const Vec2 out = answer.path[leg].point - answer.path[leg - 1].point;
      EXPECT_GT(scenery_.clearance(answer.path[leg - 1].point, answer.path[leg].point), 0.39);
      const Vec2 in = leg > 1 ? answer.path[leg - 1].point - answer.path[leg - 2].point : out;
      sharpest = std::max(sharpest, std::abs(std::atan2(cross(in, out), dot(in, out))));
    }
    return sharpest;
  };
  const Answer sharp = ask(FindPath{kWalker, {4, 14}, {20, 14}});
  ASSERT_TRUE(sharp.found);
  EXPECT_NEAR(sharp.cost, 2 * std::hypot(6, 6.4) + 4, 0.8);
  EXPECT_GT(sharpest_turn(sharp), 0.7);
  const Answer rounded = ask(FindPath{kWalker, {4, 14}, {20, 14}, 2});
  EXPECT_LT(sharpest_turn(rounded), 0.4);
  EXPECT_LT(rounded.cost, 1.02 * sharp.cost);
  EXPECT_TRUE(rounded.path.front().point == (Vec2{4, 14}) && rounded.path.back().point == (Vec2{20, 14}));
}

TEST_F(Queries, WithNoWayThePathLeadsToTheNearestPlace) {
  const Answer answer = ask(FindPath{kWalker, {4, 14}, {45, 10}});
  EXPECT_FALSE(answer.found);
  EXPECT_LT(distance(answer.path.back().point, {39.6F, 10}), 0.6);
  EXPECT_FALSE(ask(IsReachable{kWalker, {4, 14}, {45, 10}}).found);
  EXPECT_TRUE(ask(IsReachable{kWalker, {48, 28}, {45, 10}}).found);
}

TEST_F(Queries, TheNearestPointIsThePointItselfOrJustOffTheWall) {
  EXPECT_TRUE(ask(NearestPoint{kWalker, {5, 5}}).point == (Vec2{5, 5}));
  EXPECT_LT(distance(*ask(NearestPoint{kWalker, {11, 15}}).point, {9.6F, 15}), 0.3);
  EXPECT_LT(distance(*ask(NearestPoint{kWalker, {-20, 15}}).point, {0.4F, 15}), 0.3);
  sim_.step({SetArea{1, {.shape = settings_.map.bounds, .open_to = 2}}});
  EXPECT_FALSE(ask(NearestPoint{kWalker, {5, 5}}).found);
}

TEST_F(Queries, ARaycastStopsWhereItsDiscFirstTouches) {
  Random random(1);
  int hits = 0;
  for (int ray = 0; ray < 500; ++ray) {
    const Raycast cast{{random.one_of({0.0F, 0.4F, 1.5F})},
                       random.point_in(settings_.map.bounds),
                       random.point_in({{-5, -5}, {55, 35}})};
    if (scenery_.clearance(cast.from) <= cast.asker.radius) continue;
    const Answer answer = ask(cast);
    ASSERT_GT(scenery_.clearance(cast.from, *answer.point), cast.asker.radius - 0.005) << ray;
    if (!answer.found) {
      ASSERT_TRUE(answer.point == cast.to) << ray;
      continue;
    }
    ++hits;
    ASSERT_NEAR(scenery_.clearance(*answer.point), cast.asker.radius, 0.005) << ray;
    ASSERT_GT(scenery_.clearance(*answer.point + *answer.normal * 0.05F), cast.asker.radius) << ray;
  }
  EXPECT_GT(hits, 100);
  EXPECT_TRUE(ask(Raycast{{}, {12, 12}, {12, 13}}).found);
}

TEST_F(Queries, RandomPointsAreSeededReachableAndSpreadEvenly) {
  int in_the_north = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const Vec2 point = *ask(RandomPoint{kWalker, {45, 2}, seed}).point;
    ASSERT_TRUE(point.x > 41 && scenery_.clearance(point) > 0.39) << seed;
    ASSERT_TRUE(ask(RandomPoint{kWalker, {45, 2}, seed}).point == point);
    in_the_north += point.y > 15 ? 1 : 0;
    const Vec2 near = *ask(RandomPoint{kWalker, {38, 15}, seed, 6}).point;
    ASSERT_TRUE(near.x < 40 && distance(near, {38, 15}) <= 6 && !(near == Vec2{38, 15})) << seed;
  }
  EXPECT_NEAR(in_the_north, 200, 40);
}

TEST_F(Queries, AgentsAreListedByTheirCentres) {
  sim_.step({spawn_at(5, "", {{20, 5}, {22.2F, 5}}), spawn_at(1, "", {{20, 6.5F}})});
  EXPECT_THAT(ask(AgentsIn{Circle{{20, 5}, 2}}).agents, testing::ElementsAre(1, 5));
  EXPECT_FALSE(ask(AgentsIn{Box{{0, 0}, {5, 5}}}).found);
}

TEST_F(Queries, BadOnesNameTheField) {
  using testing::StartsWith;
  EXPECT_THAT(ask(FindPath{kWalker, {NAN, 0}, {}}).message, StartsWith("path.from.x"));
  EXPECT_THAT(ask(FindPath{kWalker, {}, {}, -1}).message, StartsWith("path.corner_rounding"));
  EXPECT_THAT(ask(IsReachable{{0.4F, 16}, {}, {}}).message, StartsWith("reachable.asker.faction"));
  EXPECT_THAT(ask(NearestPoint{{2.5F}, {}}).message, StartsWith("nearest_point.asker.radius"));
  sim_.step({spawn_at(1, "", {{25, 15}}, 2.5F)});
  EXPECT_TRUE(ask(NearestPoint{{2.5F}, {}}).found);
  EXPECT_THAT(ask(Raycast{{-1}, {}, {}}).message, StartsWith("raycast.asker.radius"));
  EXPECT_THAT(ask(RandomPoint{kWalker, {}, 0, NAN}).message, StartsWith("random_point.within"));
  EXPECT_THAT(ask(AgentsIn{Vec2{}}).message, StartsWith("agents_in.area"));
}

TEST(Querying, AHundredTimesATickChangesNoStateHash) {
  const Box bounds{{0, 0}, {48, 32}};
  WorldSettings settings = open_ground(bounds);
  settings.tick_rate = 10;
  settings.budgets.search_nodes = 300;
  Simulation asked(settings);
  Simulation left_alone(settings);
  Random random(1);
  for (ObstacleId tick = 0; tick < 60; ++tick) {
    for (int count = 0; count < 100; count += 5) {
      // Ever larger, so that the ground has to be measured farther.
      const Asker asker{random.one_of({0.4F, tick < 30 ? 0.2F : 2.0F}), static_cast<std::uint32_t>(random.below(2))};
      const Vec2 from = random.point_in(bounds);
      const Vec2 to = random.point_in(bounds);
      for (const Query& query :
           std::initializer_list<Query>{FindPath{asker, from, to, 1}, NearestPoint{asker, to}, Raycast{asker, from, to},
                                        RandomPoint{asker, from, tick}, AgentsIn{Circle{from, 5}}}) {
        ASSERT_EQ(asked.world.ask(query).message, "");
      }
    }
    Commands commands{AddObstacle{tick, random.area({{14, 0}, {40, 32}}, 2)}};
    if (tick >= 20) commands.emplace_back(RemoveObstacle{tick - 20});
    if (tick == 0) {
      commands.insert(commands.end(), {spawn_in(1, "field", 60, Box{{0, 0}, {12, 32}}),
                                       spawn_in(101, "named", 20, Box{{0, 0}, {12, 32}}),
                                       move_to("field", Vec2{46, 16}), move_to("named", Vec2{46, 3}, Planner::kAStar)});
    }
    asked.step(commands);
    left_alone.step(commands);
    ASSERT_TRUE(same_tick(asked, left_alone));
  }
}

}  // namespace
}  // namespace droveway::test
