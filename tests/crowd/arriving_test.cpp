// Where crowds come to rest, and how they chase.
#include <numbers>

#include "tests/crowd/posed.h"

namespace droveway::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

class Arriving : public Posed {
 protected:
  [[nodiscard]] static Spawn small(AgentId first, const std::string& group, Points places, float speed = 3) {
    return sized(spawn(first, group, std::move(places)), 0.4F, speed);
  }

  [[nodiscard]] Vec2 middle() const {
    Vec2 sum;
    for (const Vec2 place : places()) sum = sum + place;
    return sum * (1 / static_cast<float>(trial_.size()));
  }

  // 5 slow giants, 25 fast riders and 200 on foot.
  void muster() {
    step({sized(spawn(1, "army", block(1, 5, 4, {-42, 0})), 1.5F, 1.5F),
          sized(spawn(6, "army", block(2, 12, 2, {-37, 0})), 0.8F, 6),
          small(30, "army", scattered(200, box(-33, -14, -10, 14), seed()))});
  }
  static constexpr int kArmy = 229;
};
INSTANTIATE_TEST_SUITE_P(Each, Arriving, every_pose());

TEST_P(Arriving, AnArmyOfMixedSizesCentresOnTheClick) {
  muster();
  step({go("army", Vec2{20, 2})});
  ASSERT_TRUE(until_arrived(75, kArmy));
  EXPECT_LT(distance(middle(), {20, 2}), 2.5);
  EXPECT_EQ(count_where(0, [](Vec2 at) { return distance(at, {20, 2}) > 15; }), 0) << "a disc of 9 m would hold them";
}

TEST_P(Arriving, AGoalBeyondAGateIsFilledBeforeAnyoneStopsShortOfIt) {
  const Circle goal{{20, 0}, 6.6F};  // it would be 73% covered
  step(wall_with({{0, 4}}) + Commands{small(1, "all", scattered(200, box(-30, -12, -5, 12), seed())), go("all", goal)});
  ASSERT_TRUE(until_arrived(60, 200));
  EXPECT_LE(count_where(0, [&](Vec2 at) { return signed_distance(goal, at) > 0; }), 30);
}

TEST_P(Arriving, AClickJustInsideADoorDoesNotLeaveTheRestOutside) {
  step(wall_with({{0, 3}}) +
       Commands{small(1, "all", scattered(200, box(-30, -12, -5, 12), seed())), go("all", Vec2{8, 0})});
  ASSERT_TRUE(until_arrived(75, 200));
  EXPECT_EQ(count_where(0, [](Vec2 at) { return at.x < 0; }), 0);
}

TEST_P(Arriving, AClickBesideAWallGivesHalfADisc) {
  step(wall_with({}) +
       Commands{small(1, "all", scattered(200, box(-42, -12, -20, 12), seed())), go("all", Vec2{-1, 0})});
  ASSERT_TRUE(until_arrived(50, 200));
  EXPECT_EQ(count_where(0, [](Vec2 at) { return distance(at, {-1, 0}) > 12; }), 0) << "one of 9 m would hold them";
}

TEST_P(Arriving, AStreetFillsUpBehindThePoint) {
  step({AddObstacle{1, box(-10, 1.5F, 45, 25)}, AddObstacle{2, box(-10, -25, 45, -1.5F)},
        small(1, "all", scattered(120, box(-35, -10, -15, 10), seed())), go("all", Vec2{25, 0})});
  ASSERT_TRUE(until_arrived(90, 120));
  EXPECT_EQ(count_where(0, [](Vec2 at) { return at.x < -5; }), 0) << "they take up 28 m of it";
}

TEST_P(Arriving, OrdersGivenOneByOneToOnePointAreOneGroup) {
  step({small(1, "", scattered(300, box(-43, -23, 0, 23), seed()))});
  for (AgentId id = 1; id <= 300; ++id) step({go(ids({id}), Vec2{22, 0})});
  ASSERT_TRUE(until_arrived(50, 300));
  EXPECT_LT(distance(middle(), {22, 0}), 2.5);
  const double arrived = trial_.now();
  trial_.wait(8);
  EXPECT_LT(trial_.quality().last_motion_seconds, arrived + 5);
}

TEST_P(Arriving, OrdersToPointsThatCannotAllBeTakenSettleToo) {
  Commands commands{small(1, "", scattered(150, box(-30, -20, 0, 20), seed()))};
  Dice dice(seed());
  for (AgentId id = 1; id <= 150; ++id) commands.emplace_back(go(ids({id}), dice.in(box(19, -1, 21, 1))));
  step(commands);
  ASSERT_TRUE(until_arrived(60, 150));
  EXPECT_EQ(count_where(0, [](Vec2 at) { return distance(at, {20, 0}) > 12; }), 0);
}

TEST_P(Arriving, AGroupThatIsSentOnAsEachArrivesFlowsThroughThePoint) {
  step({small(1, "all", block(10, 10, 1, {-30, -10})), go("all", Vec2{0, -10})});
  std::vector<bool> is_past(101);
  for (int tick = 0; tick < 25 * 30; ++tick) {
    std::vector<AgentId> now;
    for (AgentId id = 1; id <= 100; ++id) {
      if (!is_past[id] && trial_.status(id) == Status::kArrived) now.push_back(id);
    }
    for (const AgentId id : now) is_past[id] = true;
    step({go(now, Vec2{25, 15})});
  }
  EXPECT_EQ(std::ranges::count(is_past, true), 100);
}

TEST_P(Arriving, MeleeUnitsLineEveryWallOfABuilding) {
  const Box building = box(11, -4, 19, 4);
  step({AddObstacle{1, building}, small(1, "melee", block(8, 10, 1, {-15, 0})),
        go("melee", box(10.3F, -4.7F, 19.7F, 4.7F))});
  ASSERT_TRUE(until_arrived(45, 80));
  EXPECT_GE(count_where(0, [&](Vec2 at) { return signed_distance(building, at) < 0.8F; }), 0.85 * (32 + 2.5) / 0.8);
}

TEST_P(Arriving, MeleeUnitsRingABoss) {
  step({sized(spawn(1, "boss", {{15, 0}}), 3, 1), Hold{"boss"}, small(2, "melee", block(6, 10, 1, {-15, 0})),
        Follow{"melee", 1, 0}});
  ASSERT_TRUE(until_arrived(45, 60));
  EXPECT_GE(count_where(2, [](Vec2 at) { return distance(at, {15, 0}) < 3.8F; }), 0.85 * kPi * 3.4F / 0.4F);
}

TEST_P(Arriving, ArchersKeepTheirRange) {
  step({spawn(1, "target", {{15, 0}}), Hold{"target"}, small(2, "archers", block(10, 10, 1, {-15, 0})),
        Follow{"archers", 1, 8}});
  ASSERT_TRUE(until_arrived(45, 100));
  EXPECT_EQ(count_where(2, [](Vec2 at) { return distance(at, {15, 0}) < 6; }), 0);
  EXPECT_LE(count_where(2, [](Vec2 at) { return distance(at, {15, 0}) > 8.5F; }), 20);
}

TEST_P(Arriving, AFewFollowersAllGetInRangeAndLeaveTheirTargetWhereItIs) {
  step({spawn(1, "target", {{15, 0}}), small(2, "pack", scattered(6, box(-15, -4, -7, 4), seed())),
        Follow{"pack", 1, 1.2F}});
  ASSERT_TRUE(until_arrived(25, 6));
  trial_.wait(5);
  EXPECT_LT(distance(at(1), {15, 0}), 0.5);
  EXPECT_EQ(count_where(2, [&](Vec2 place) { return distance(place, at(1)) > 1.25F; }), 0);
}

TEST_P(Arriving, RangeIsADistanceByWalking) {
  const auto count = static_cast<int>(seed());  // one takes a route, and more a field
  step({AddObstacle{1, box(0, -25, 0.2F, 10)}, small(1, "target", {{0.8F, 0}}), Hold{"target"},
        small(2, "pack", block(1, count, 1, {-10, 0})), Follow{"pack", 1, 3}});
  ASSERT_TRUE(until_arrived(25, count));
  EXPECT_EQ(count_where(2, [](Vec2 at) { return at.x < 0; }), 0);
}

TEST_P(Arriving, AHordeKeepsUpWithAPlayerWhoWalksOff) {
  step({sized(spawn(1, "player", {{-20, 0}}), kRadius, 5), Drive{"player", {}},
        sized(spawn(2, "horde", scattered(300, box(-44, -24, 4, 24), seed())), 0.35F, 3), Follow{"horde", 1, 0}});
  ASSERT_TRUE(until_arrived(30, 300));
  step({Drive{"player", {1.5F, 0}}});
  trial_.wait(15);
  const std::size_t events = trial_.events(EventKind::kGoalMoved).size();
  trial_.wait(10, [&] { ASSERT_GT(count_where(2, [&](Vec2 place) { return distance(place, at(1)) < 1.5F; }), 0); });
  EXPECT_LT(trial_.events(EventKind::kGoalMoved).size(), events + 300) << "those behind keep moving, with no events";
}

TEST_P(Arriving, AMoveSentAgainToAGoalThatMovesLeavesNobodyBehind) {
  step({small(1, "all", scattered(300, box(-44, -20, -15, 20), seed())), go("all", Vec2{-25, 0})});
  ASSERT_TRUE(until_arrived(40, 300));
  Vec2 goal{-25, 0};
  for (int turn = 0; turn < 40; ++turn) {
    goal.x += 1.25F;
    step({go("all", goal)});
    trial_.wait(0.5);
    for (AgentId id = 1; id <= 300; ++id)
      ASSERT_TRUE(trial_.status(id) != Status::kArrived || distance(at(id), goal) < 3) << id << " in turn " << turn;
  }
  ASSERT_TRUE(until_arrived(40, 300));
  EXPECT_LT(distance(middle(), goal), 3);
}

TEST_P(Arriving, AFormationKeepsThePaceOfItsSlowestForAsLongAsItHasThem) {
  step({sized(spawn(1, "all", block(2, 5, 1.3F, {-38, 0})), kRadius, 6),
        sized(spawn(11, "all", block(2, 5, 1.3F, {-35.4F, 0})), kRadius, 3),
        sized(spawn(21, "all", block(1, 5, 1.3F, {-33.45F, 0})), kRadius, 1.5F),
        Move{.agents = "all", .goal = Vec2{35, 0}, .keep_formation = true}});
  trial_.wait(10);
  EXPECT_NEAR(at(1).x, -38.65 + 15, 0.5);
  EXPECT_NEAR(at(21).x - at(1).x, 5.2, 0.5);
  step({Despawn{ids({21, 22, 23, 24, 25})}});
  trial_.wait(1);
  EXPECT_NEAR(norm(trial_.velocity(1)), 3, 0.1);
  step({Change{.agents = ids({11}), .max_speed = 2.0F}});
  trial_.wait(1);
  EXPECT_NEAR(norm(trial_.velocity(1)), 2, 0.1);
}

TEST_P(Arriving, AFormationStaysOnTheSideOfAWallThatWasClicked) {
  step({AddObstacle{1, box(20, -25, 21, 15)}, AddObstacle{2, Circle{{15, 1}, 0.6F}},
        small(1, "all", block(8, 8, 1.1F, {-10, 0})),
        Move{.agents = "all", .goal = Vec2{18.5F, 0}, .keep_formation = true}});
  ASSERT_TRUE(until_arrived(30, 64));
  EXPECT_EQ(count_where(0, [](Vec2 at) { return at.x > 20; }), 0);
  EXPECT_LT(distance(at(1), block(8, 8, 1.1F, {18.5F, 0})[0]), 0.6) << "its place has room, pillar or no pillar";
}

TEST_P(Arriving, ALargeJamStandsCalm) {
  step(wall_with({{0, 4}}) + Commands{small(1, "all", scattered(700, box(-40, -23, -2, 23), seed())),
                                      leave("all", box(10, -24, 14, 24), Planner::kFlowField)});
  trial_.wait(30);
  EXPECT_LT(trial_.quality().reversals_per_agent_second, 0.3);
  EXPECT_GT(trial_.quality().reached, 300U);
}

}  // namespace
}  // namespace droveway::test
