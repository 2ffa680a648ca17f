// Obstacles that move, and obstacles that appear on top of agents.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/crowd/trial.h"

namespace droveway::test {
namespace {

float deepest_in(const Shape& shape, const Trial& trial) {
  float deepest = 0;
  for (const Vec2 at : trial.positions()) deepest = std::max(deepest, kRadius - signed_distance(shape, at));
  return deepest;
}

ObstacleInfo last_obstacle(const Trial& trial) { return trial.inspector().obstacles().back(); }

TEST(MovingObstacles, TwentyBarrelsRollThroughACrowdForAMinuteAndRebuildNoTile) {
  Trial trial;
  trial.step({spawn(1, "crowd", scattered(60, box(-44, -8, -34, 8))), Move{"crowd", Vec2{38, 0}}});
  trial.wait(1);
  const std::uint64_t tiles = trial.tiles_rebuilt();
  Points barrels = block(20, 1, 2.8F);
  Points velocities;
  Commands commands;
  for (ObstacleId id = 0; id < 20; ++id) {
    velocities.push_back({0, id % 2 == 0 ? 2.0F : -2.0F});
    barrels[id] = barrels[id] - velocities[id] * (2 + static_cast<float>(id % 7));
    commands.emplace_back(AddObstacle{id, Circle{barrels[id], 0.6F}, velocities[id]});
  }
  float deepest = 0;
  for (int tick = 1; tick <= 1800; ++tick) {
    trial.step(commands);
    commands.clear();
    for (const ObstacleInfo& barrel : trial.inspector().obstacles()) {
      deepest = std::max(deepest, deepest_in(barrel.shape, trial));
      if (tick % 300 != 0) continue;
      velocities[barrel.id] = -velocities[barrel.id];
      commands.emplace_back(MoveObstacle{barrel.id, {}, velocities[barrel.id]});
    }
  }
  EXPECT_EQ(trial.tiles_rebuilt(), tiles);
  EXPECT_EQ(trial.count(Status::kArrived), 60);
  EXPECT_LT(deepest, 0.15);
}

TEST(MovingObstacles, ABarrelThatStopsInADoorwayReroutesTheCrowd) {
  Trial trial;
  trial.step(wall_with({{0, 2}, {20, 4}}) + Commands{AddObstacle{9, Circle{{6.5F, 0}, 0.8F}, {-2, 0}},
                                                     spawn(1, "crowd", scattered(40, box(-35, -6, -22, 6))),
                                                     leave("crowd", box(8, -3, 12, 3)), spawn(41, "named", {{-20, 0}}),
                                                     leave("named", Vec2{10, 0}, Planner::kAStar)});
  trial.wait(3);
  trial.step({MoveObstacle{9}});
  const auto crossed = crossings(trial, 35);
  EXPECT_EQ(trial.size(), 0U);
  EXPECT_EQ(std::ranges::count_if(crossed, [](auto agent) { return agent.second > 17; }), 41);
}

TEST(MovingObstacles, OneJoinsTheGroundWhenStillAndLeavesItWhenItMoves) {
  Trial trial({.map = {kArena}, .settle_seconds = 2});
  trial.step(wall_with({{0, 2}}) + Commands{AddObstacle{9, Circle{{2.5F, 0}, 0.8F}, {-2, 0}}, spawn(1, "a", {{-40, 0}}),
                                            Move{"a", Vec2{10, 10}}});
  trial.wait(1 - trial.now());
  const std::uint64_t tiles = trial.tiles_rebuilt();
  trial.step({MoveObstacle{9}});
  trial.wait(1.8);
  EXPECT_TRUE(last_obstacle(trial).moving);
  EXPECT_EQ(trial.tiles_rebuilt(), tiles);
  EXPECT_EQ(trial.status(1), Status::kMoving);

  trial.wait(0.5);
  EXPECT_FALSE(last_obstacle(trial).moving);
  EXPECT_NEAR(signed_distance(last_obstacle(trial).shape, {0.5F, 0}), -0.8, 0.07);
  EXPECT_GT(trial.tiles_rebuilt(), tiles);
  EXPECT_EQ(trial.status(1), Status::kPartial);

  trial.step({MoveObstacle{9, {}, {1, 0}}});
  EXPECT_TRUE(last_obstacle(trial).moving);
  EXPECT_TRUE(trial.until_status(0.2, 1, Status::kMoving));
  EXPECT_TRUE(trial.until_status(15, 1, Status::kArrived));
}

TEST(MovingObstacles, RepeatingAPoseIsBeingStill) {
  Trial trial;
  const Box crate = box(0, 0, 2, 2);
  trial.step({AddObstacle{1, box(-1, 0, 1, 2)}, spawn(1, "a", {{-10, 0}}), Move{"a", Vec2{10, 10}}});
  for (int tick = 0; tick < 40; ++tick) trial.step({MoveObstacle{1, crate}});
  EXPECT_FALSE(last_obstacle(trial).moving);
  const std::uint64_t tiles = trial.tiles_rebuilt();
  for (int tick = 0; tick < 90; ++tick) trial.step({MoveObstacle{1, crate}});
  EXPECT_EQ(trial.tiles_rebuilt(), tiles);
}

Box cart_at(int tick) {
  const float x = -15 + 2 * static_cast<float>(tick) / 30;
  return box(x - 2, -1, x + 2, 1);
}

// A cart crosses a crowd that has long been at rest. `command` gives each tick's word on it.
void expect_crowd_to_clear_the_cart(const std::function<Commands(int)>& command) {
  Trial trial;
  trial.step({AddObstacle{1, cart_at(0)}, spawn(1, "idle", block(6, 6, 1.5F, {0, 0.2F}))});
  trial.wait(5);
  float deepest = 0;
  for (int tick = 1; tick <= 600; ++tick) {
    trial.step(command(tick));
    deepest = std::max(deepest, deepest_in(cart_at(tick), trial));
  }
  EXPECT_NEAR(signed_distance(last_obstacle(trial).shape, {25, 0}), -1, 0.01);
  EXPECT_LT(deepest, 0.05);
  EXPECT_LT(trial.quality().overlap_worst, 0.15);
  EXPECT_TRUE(trial.events(EventKind::kPushedOut).empty());
  EXPECT_LT(std::ranges::max(trial.agents().x), 20) << "an agent was carried off";
}

TEST(MovingObstacles, SleepersMakeWayForACartWithAVelocity) {
  expect_crowd_to_clear_the_cart(
      [](int tick) { return tick == 1 ? Commands{MoveObstacle{1, {}, {2, 0}}} : Commands{}; });
}

TEST(MovingObstacles, SleepersMakeWayForACartSentAsPoses) {
  expect_crowd_to_clear_the_cart([](int tick) { return Commands{MoveObstacle{1, cart_at(tick)}}; });
}

TEST(MovingObstacles, ARollingCartThatIsPutElsewhereDisturbsNoOneOnTheWay) {
  Trial trial;
  trial.step({AddObstacle{1, box(14, -1, 18, 1), {2, 0}}, spawn(1, "a", {{12, 0.2F}})});
  trial.step({MoveObstacle{1, box(-24, -1, -20, 1), {2, 0}}});
  trial.wait(1);
  EXPECT_EQ(trial.at(1), (Vec2{12, 0.2F}));
}

TEST(MovingObstacles, AWalkerGetsRoundAnOncomingCart) {
  Trial trial;
  trial.step({AddObstacle{1, cart_at(0), {2, 0}}, spawn(1, "a", {{10, 0.2F}}), Move{"a", Vec2{-25, 0}}});
  float deepest = 0;
  trial.wait(15, [&] { deepest = std::max(deepest, deepest_in(last_obstacle(trial).shape, trial)); });
  EXPECT_EQ(trial.status(1), Status::kArrived);
  EXPECT_LT(deepest, 0.05);
}

TEST(MovingObstacles, ACartCannotPressAnAgentIntoAWall) {
  Trial trial;
  trial.step(wall_with({}, 0.1F) + Commands{AddObstacle{9, box(-8, -4, -6, 4), {2, 0}}, spawn(1, "a", {{-1, 0}})});
  trial.wait(2.9);
  EXPECT_LT(trial.at(1).x, 0);
  EXPECT_LT(trial.quality().wall_penetration, 0.01);
}

TEST(MovingObstacles, OneThatIsRemovedIsNoLongerAvoided) {
  Trial trial;
  trial.step({AddObstacle{1, Circle{{0, 0}, 2}, {0.1F, 0}}, spawn(1, "a", {{-10, 0}})});
  trial.step({RemoveObstacle{1}, Steer{"a", {2, 0}}});
  trial.wait(10);
  EXPECT_LT(distance(trial.at(1), {10, 0}), 0.1);
  EXPECT_TRUE(trial.inspector().obstacles().empty());
}

void expect_pushed_out(const Trial& trial, AgentId agent, Vec2 nearest) {
  const auto events = trial.events(EventKind::kPushedOut, agent);
  ASSERT_EQ(events.size(), 1U) << "agent " << agent;
  EXPECT_LT(distance(events[0].position, nearest), 0.5) << "agent " << agent;
  EXPECT_LT(distance(trial.at(agent), events[0].position), 0.15) << "agent " << agent;
  EXPECT_EQ(events[0].status, trial.status(agent));
}

TEST(PushOut, AgentsUnderANewBuildingGoToItsNearestSide) {
  Trial trial;
  trial.step({spawn(1, "all", {{-3, 0}, {0, 4}, {2, -1}, {9, 9}}), Hold{ids({2})}});
  trial.wait(5);
  trial.step({AddObstacle{1, box(-5, -5, 5, 5)}});
  expect_pushed_out(trial, 1, {-5.5F, 0});
  expect_pushed_out(trial, 2, {0, 5.5F});
  expect_pushed_out(trial, 3, {5.5F, -1});
  EXPECT_TRUE(trial.events(EventKind::kPushedOut, 4).empty());
  EXPECT_LT(deepest_in(box(-5, -5, 5, 5), trial), 0.01);
}

TEST(PushOut, ASideWithNoRoomIsPassedOver) {
  Trial trial;
  trial.step({AddObstacle{1, box(0, -10, 6, 10)}, AddObstacle{2, box(-20, -10, -0.6F, 10)}, spawn(1, "a", {{1, 0}})});
  expect_pushed_out(trial, 1, {6.5F, 0});
}

TEST(PushOut, FollowsATeleportIntoAWallAndGrowthBesideOne) {
  Trial trial;
  trial.step({AddObstacle{1, Circle{{0, 0}, 5}}, spawn(1, "all", {{-20, 0}, {5.6F, 0}})});
  trial.step({Teleport{ids({1}), {0, 3}}, Change{.agents = ids({2}), .radius = 2.0F}});
  expect_pushed_out(trial, 1, {0, 5.5F});
  EXPECT_GE(norm(trial.at(2)), 6.99);
}

}  // namespace
}  // namespace droveway::test
