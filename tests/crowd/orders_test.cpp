// What each order does, and how agents come to rest.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/crowd/trial.h"

namespace droveway::test {
namespace {

class Moves : public testing::TestWithParam<Planner> {};
INSTANTIATE_TEST_SUITE_P(Each, Moves, testing::ValuesIn(kPlanners), testing::PrintToStringParamName());

TEST_P(Moves, EachAgentTakesTheGoalThatIsNearestByItsRoute) {
  const Vec2 over_the_wall{3, -10};
  const Vec2 far_west{-25, -10};
  Trial trial;
  trial.step(wall_with({{20, 4}}) + Commands{spawn(1, "pair", {{-3, -10}, {-3, 20}}),
                                             Move{"pair", over_the_wall, false, GetParam(), {far_west}}});
  ASSERT_TRUE(trial.until(14, [&] { return trial.count(Status::kArrived) == 2; }));
  EXPECT_LT(distance(trial.at(1), far_west), 0.6) << "22 m, against 60 m";
  EXPECT_LT(distance(trial.at(2), over_the_wall), 0.6) << "33 m, against 37 m";
}

TEST_P(Moves, AnUnreachableGoalAmongSeveralIsPassedOver) {
  Trial trial;
  trial.step(wall_with({}) +
             Commands{spawn(1, "a", {{-3, 0}}), Move{"a", Vec2{3, 0}, false, GetParam(), {box(-30, -2, -26, 2)}}});
  ASSERT_TRUE(trial.until_status(10, 1, Status::kArrived));
  EXPECT_LE(trial.at(1).x, -26);
  EXPECT_TRUE(trial.events(EventKind::kUnreachable).empty());
}

// How long 30 agents take to get round a wall, if they are told again on every tick.
double time_when_nagged(Planner planner, std::optional<float> nudge) {
  Trial trial;
  trial.step(wall_with({{10, 3}}) + Commands{spawn(1, "crowd", scattered(30, box(-15, -15, -5, -5)))});
  for (int tick = 0; trial.size() > 0 && trial.now() < 60; ++tick) {
    const Vec2 wobble = turned({nudge.value_or(0), 0}, static_cast<float>(tick));
    trial.step(tick == 0 || nudge ? Commands{leave("crowd", Circle{Vec2{10, -10} + wobble, 3}, planner)} : Commands{});
  }
  EXPECT_EQ(trial.size(), 0U);
  return trial.now();
}

TEST_P(Moves, RepeatingOrNudgingAnOrderCostsNoProgress) {
  const double left_alone = time_when_nagged(GetParam(), {});
  EXPECT_LE(time_when_nagged(GetParam(), 0.0F), left_alone + 0.1);
  EXPECT_LE(time_when_nagged(GetParam(), 0.2F), left_alone * 1.05);
}

TEST_P(Moves, AGoalThatCreepsAwayIsFollowedToWhereItEnds) {
  Trial trial;
  trial.step({spawn(1, "a", {{-30, 0}})});
  for (int tick = 0; tick <= 200; ++tick) {
    trial.step({Move{"a", Vec2{0, 0.05F * static_cast<float>(tick)}, false, GetParam()}});
  }
  ASSERT_TRUE(trial.until_status(5, 1, Status::kArrived));
  EXPECT_LT(distance(trial.at(1), {0, 10}), 0.6);
}

TEST_P(Moves, ATeleportKeepsOffsetsAndOrders) {
  Trial trial;
  trial.step(wall_with({{20, 4}}) +
             Commands{spawn(1, "pair", {{10, -2}, {10, 2}}), leave("pair", box(20, -3, 24, 3), GetParam())});
  trial.wait(1);
  const Vec2 offset = trial.at(2) - trial.at(1);
  trial.step({Teleport{"pair", {-10, 0}}});
  EXPECT_LT(distance(trial.at(1), Vec2{-10, 0} - offset * 0.5F), 0.15);
  EXPECT_LT(distance(trial.at(2), Vec2{-10, 0} + offset * 0.5F), 0.15);
  EXPECT_TRUE(trial.until_only(18, 0));
  EXPECT_EQ(trial.quality().reached, 2U);
}

TEST_P(Moves, AnAgentTeleportedPastTheWallThatStoppedItGoesOn) {
  Trial trial;
  trial.step(wall_with({}) + Commands{spawn(1, "a", {{-5, 0}}), Move{"a", Vec2{5, 0}, false, GetParam()}});
  ASSERT_TRUE(trial.until_status(3, 1, Status::kUnreachable));
  trial.step({Teleport{"a", {15, 5}}});
  ASSERT_TRUE(trial.until_status(5, 1, Status::kArrived));
  EXPECT_LT(distance(trial.at(1), {5, 0}), 0.6);
  EXPECT_EQ(trial.events(EventKind::kDisplaced).size(), 1U);
}

TEST_P(Moves, AnAgentThatGrowsTakesTheWiderGate) {
  Trial trial;
  trial.step(wall_with({{0, 1.6F}, {20, 4}}) +
             Commands{spawn(1, "a", {{-15, 0}}), leave("a", Vec2{10, 0}, GetParam())});
  trial.wait(1);
  trial.step({Change{.agents = "a", .radius = 1.2F}});
  EXPECT_GT(crossings(trial, 20)[1], 18);
  EXPECT_EQ(trial.size(), 0U);
  EXPECT_LT(trial.quality().wall_penetration, 0.01);
}

TEST(Orders, AFormationIsTakenUpAgainBeyondAGate) {
  Trial trial;
  trial.step(wall_with({{5, 3}}) + Commands{spawn(1, "squad", block(3, 4, 2.5F, {-15, -5})),
                                            Move{.agents = "squad", .goal = Vec2{20, 3}, .keep_formation = true}});
  trial.wait(25);
  EXPECT_EQ(trial.count(Status::kArrived), 12);
  const Points places = block(3, 4, 2.5F, {20, 3});
  for (AgentId id = 1; id <= 12; ++id) EXPECT_LT(distance(trial.at(id), places[id - 1]), 0.6) << "agent " << id;
}

// Agent 1 is a second into a long walk east.
void set_off(Trial& trial) {
  trial.step({spawn(1, "a", {{-40, 0}}), Move{"a", Vec2{40, 0}}});
  trial.wait(1);
}

TEST(Orders, AChangeOfSpeedKeepsTheOrder) {
  Trial trial;
  set_off(trial);
  for (const float speed : {1.0F, 0.0F, 8.0F}) {
    trial.step({Change{.agents = "a", .max_speed = speed}});
    trial.wait(1);
    EXPECT_NEAR(trial.velocity(1).x, speed, 0.05);
  }
  EXPECT_TRUE(trial.until_status(10, 1, Status::kArrived));
}

TEST(Orders, StopLeavesAnAgentIdleWhereItIs) {
  Trial trial;
  set_off(trial);
  const Vec2 place = trial.at(1);
  trial.step({Stop{"a"}});
  EXPECT_EQ(trial.status(1), Status::kIdle);
  trial.wait(2);
  EXPECT_LT(distance(trial.at(1), place), 0.2);
}

TEST(Orders, DespawnRemovesAnAgentAndFreesItsId) {
  Trial trial;
  set_off(trial);
  trial.step({Despawn{"a"}});
  EXPECT_EQ(trial.size(), 0U);
  trial.step({spawn(1, "b", {{3, 4}})});
  trial.wait(1);
  EXPECT_EQ(trial.status(1), Status::kIdle);
  EXPECT_EQ(trial.at(1), (Vec2{3, 4}));
}

TEST(Orders, ASteeredAgentAvoidsAndThenTakesUpItsWishAgain) {
  Trial trial;
  trial.step({spawn(1, "a", {{-8, 0.1F}}), Steer{"a", {2, 0}}, spawn(2, "post", {{0, 0}}), Hold{"post"}});
  trial.wait(8);
  EXPECT_GT(trial.at(1).x, 6);
  EXPECT_LT(distance(trial.velocity(1), {2, 0}), 0.01);
  EXPECT_EQ(trial.status(1), Status::kMoving);
  EXPECT_LT(trial.quality().overlap_worst, 0.05);
}

TEST(Orders, ADrivenAgentYieldsOnlyToWalls) {
  Trial trial;
  trial.step(wall_with({}) + Commands{spawn(1, "player", {{-30, 0}}), Drive{"player", {6, 0}},
                                      spawn(2, "noble", {{-20, 0.2F}}, {.priority = 255})});
  trial.wait(4);
  EXPECT_LT(trial.quality().drift, 0.01);
  trial.wait(2);
  EXPECT_NEAR(trial.at(1).x, -kRadius, 0.02);
  EXPECT_EQ(trial.status(1), Status::kDriven);
}

TEST(Follow, WaitsAtItsRangeAndSetsOffWhenTheTargetMoves) {
  Trial trial;
  trial.step({spawn(1, "prey", {{0, 0}}), spawn(2, "hunter", {{-15, 0}}), Follow{"hunter", 1, 4}});
  ASSERT_TRUE(trial.until_status(5, 2, Status::kArrived));
  EXPECT_NEAR(distance(trial.at(1), trial.at(2)), 4, 0.5);
  trial.step({Move{"prey", Vec2{20, 10}}});
  trial.wait(12);
  EXPECT_FALSE(trial.events(EventKind::kGoalMoved, 2).empty());
  EXPECT_EQ(trial.status(2), Status::kArrived);
  EXPECT_NEAR(distance(trial.at(1), trial.at(2)), 4, 1);
}

TEST(Follow, WithNoRangeWaitsBesideTheTargetAndDoesNotShoveIt) {
  Trial trial;
  trial.step({sized(spawn(1, "prey", {{0, 0}}), 1.5F), spawn(2, "hunter", {{-15, 0}}), Follow{"hunter", 1, 0}});
  trial.wait(8);
  EXPECT_EQ(trial.status(2), Status::kArrived);
  EXPECT_NEAR(distance(trial.at(1), trial.at(2)), 2.2, 0.3);
  EXPECT_LT(norm(trial.at(1)), 0.5);
}

TEST(Follow, LosingTheTargetLeavesFollowersIdle) {
  Trial trial;
  trial.step({spawn(1, "prey", {{20, 0}}), spawn(2, "pack", block(2, 2, 2)), Follow{"pack", 1, 2}});
  trial.wait(1);
  trial.step({Despawn{"prey"}, spawn(9, "bystander", {{-20, 0}})});
  trial.wait(1);
  EXPECT_EQ(trial.events(EventKind::kTargetLost).size(), 4U);
  EXPECT_EQ(trial.count(Status::kIdle), 5);
}

TEST(Follow, AHordeChasesRoundAWallThroughOneField) {
  Trial trial;
  trial.step(wall_with({{15, 5}}) + Commands{spawn(1, "prey", {{10, -20}}), Drive{"prey", {1, 0.5F}},
                                             spawn(2, "horde", scattered(100, box(-25, -10, -5, 10))),
                                             Follow{"horde", 1, 2}});
  for (int second = 0; second < 25; ++second) {
    trial.wait(1);
    ASSERT_LE(trial.inspector().fields(64).size(), 1U);
    ASSERT_TRUE(trial.inspector().routes().empty());
  }
  trial.step({Hold{"prey"}});
  trial.wait(15);
  EXPECT_EQ(trial.count(Status::kArrived), 100);
  for (const Vec2 at : trial.positions()) ASSERT_LT(distance(at, trial.at(1)), 10);
}

TEST(Follow, ATargetOnASealedLedgeIsReportedOnceAndChasedAgainOnItsReturn) {
  Trial trial;
  trial.step(walls_round(box(20, 10, 26, 16)) + Commands{spawn(100, "prey", {{20, -10}}),
                                                         spawn(1, "pack", block(4, 5, 1.5F, {-35, 0})),
                                                         Follow{"pack", 100, 2}});
  trial.wait(2);
  trial.step({Teleport{"prey", {23, 13}}});
  trial.wait(5);
  EXPECT_EQ(trial.count(Status::kPartial), 20);
  trial.step({Teleport{"prey", {20, -10}}});
  trial.step();
  trial.step();
  EXPECT_EQ(trial.count(Status::kMoving), 20);
  EXPECT_TRUE(trial.until(20, [&] { return trial.count(Status::kArrived) == 20; }));
  for (AgentId id = 1; id <= 20; ++id)
    EXPECT_EQ(trial.events(EventKind::kUnreachable, id).size(), 1U) << "agent " << id;
}

void settle_200(Trial& trial) {
  trial.step({spawn(1, "army", scattered(200, box(-30, -10, -10, 10))), Move{"army", Vec2{0, 0}}});
  trial.wait(25);
}

TEST(Rest, ASettledGroupDoesNotMoveAtAllEvenIfItsOrderIsRepeated) {
  Trial trial;
  settle_200(trial);
  EXPECT_EQ(trial.count(Status::kArrived), 200);
  const Points places = trial.positions();
  trial.wait(5);
  EXPECT_TRUE(trial.positions() == places);
  for (int tick = 0; tick < 30; ++tick) ASSERT_TRUE(trial.step({Move{"army", Vec2{0, 0}}}).events.empty());
  EXPECT_TRUE(trial.positions() == places);
  for (AgentId id = 1; id <= 200; ++id) ASSERT_EQ(trial.velocity(id), Vec2{});
}

TEST(Rest, ReturnsWithinThreeSecondsOfAnAgentBrushingPast) {
  Trial trial;
  settle_200(trial);
  const float y = std::ranges::max(trial.agents().y) - 1;
  const float clear_x = std::ranges::max(trial.agents().x) + 1;
  trial.step({spawn(201, "walker", {{-20, y}}), Move{"walker", Vec2{40, y}}});
  ASSERT_TRUE(trial.until(15, [&] { return trial.at(201).x > clear_x; }));
  trial.step({Despawn{"walker"}});
  const double passed = trial.now();
  trial.wait(8);
  EXPECT_LE(trial.quality().last_motion_seconds, passed + 3);
  EXPECT_EQ(trial.count(Status::kArrived), 200);
}

TEST(Rest, SleepersWakeWhenTouchedAndPassThePushOn) {
  Trial trial(box(-20, -0.6F, 20, 0.6F));
  trial.step({spawn(1, "sleepers", block(4, 1, 1.05F)), spawn(5, "ram", {{-8, 0}})});
  trial.wait(10);
  trial.step({Drive{"ram", {1, 0}}});
  trial.wait(12);
  EXPECT_GT(trial.at(4).x, trial.at(5).x + 3.5);
  EXPECT_LT(trial.quality().overlap_worst, 0.15);
}

TEST(Rest, ASleeperWakesForAnAgentSpawnedOnTopOfIt) {
  Trial trial;
  trial.step({spawn(1, "sleeper", {{0, 0}})});
  trial.wait(10);
  trial.step({spawn(2, "post", {{0.3F, 0}}), Hold{"post"}});
  trial.wait(2);
  EXPECT_GT(distance(trial.at(1), trial.at(2)), 0.97);
}

}  // namespace
}  // namespace droveway::test
