// How agents get past each other, and round the places where they cannot.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/crowd/trial.h"

namespace droveway::test {
namespace {

// Agents 1 and 2 stand mirrored before a gate that takes one at a time.
Commands rivals() { return wall_with({{0, 1.6F}}) + Commands{spawn(1, "rivals", {{-6, -3}, {-6, 3}})}; }

AgentId first_through(Trial& trial) {
  trial.step({leave("rivals", box(6, -24, 12, 24))});
  EXPECT_TRUE(trial.until(6, [&] { return std::max(trial.at(1).x, trial.at(2).x) > 1; }));
  return trial.at(1).x > trial.at(2).x ? 1 : 2;
}

TEST(RightOfWay, HigherPriorityGoesThroughTheGateFirst) {
  for (const AgentId favoured : {1, 2}) {
    Trial trial;
    trial.step(rivals() + Commands{Change{.agents = ids({favoured}), .manner = {.priority = 1}}});
    EXPECT_EQ(first_through(trial), favoured);
  }
}

TEST(RightOfWay, PriorityOutranksTheOlderOrder) {
  Trial trial;
  trial.step({spawn(1, "old", {{-10, 0}}), spawn(2, "noble", {{0, -10}}, {.priority = 9}), Move{"old", Vec2{10, 0}},
              Move{"noble", Vec2{0, 10}}});
  float old_gave_way = 0;
  float noble_gave_way = 0;
  trial.wait(4.5, [&] {
    old_gave_way += distance(trial.velocity(1), {kSpeed, 0});
    noble_gave_way += distance(trial.velocity(2), {0, kSpeed});
  });
  EXPECT_GT(old_gave_way, 2 * noble_gave_way);
}

TEST(RightOfWay, ATieIsBrokenAtOnceAndAlwaysAlike) {
  Trial first;
  Trial second;
  first.step(rivals());
  second.step(rivals());
  EXPECT_EQ(first_through(first), first_through(second));
  EXPECT_EQ(first.positions(), second.positions());
  EXPECT_TRUE(first.until_only(3, 0));
}

TEST(RightOfWay, AnIdleAgentInAGateStepsAside) {
  Trial trial;
  trial.step(wall_with({{0, 1.6F}}) +
             Commands{spawn(1, "idler", {{0.5F, 0}}), spawn(2, "mover", {{-10, 0}}), Move{"mover", Vec2{11, 0}}});
  EXPECT_TRUE(trial.until_status(8, 2, Status::kArrived)) << "the walk alone takes 6 s";
  EXPECT_EQ(trial.status(1), Status::kIdle);
  EXPECT_LT(distance(trial.at(1), {0.5F, 0}), 5) << "it was carried along";
  EXPECT_LT(trial.quality().overlap_worst, 0.15);
}

TEST(KeepingRight, OpposedCrowdsKeepToTheirRight) {
  Trial trial(box(-62, -4, 62, 4));
  trial.step({spawn(1, "east", scattered(100, box(-55, -3.4F, -15, 3.4F), 1)), leave("east", box(56, -4, 62, 4)),
              spawn(101, "west", scattered(100, box(15, -3.4F, 55, 3.4F), 2)), leave("west", box(-62, -4, -56, 4))});
  const auto sides = crossings(trial, 50);
  EXPECT_EQ(trial.size(), 0U);
  EXPECT_GE(std::count_if(sides.begin(), sides.upper_bound(100), [](auto side) { return side.second < 0; }), 90);
}

TEST(Contacts, OverlapStaysBoundedWhenACrowdIsShovedIntoADeadEnd) {
  Trial trial(box(-60, -2, 0, 2));
  trial.step({spawn(1, "crowd", scattered(100, box(-58, -1.49F, -2, 1.49F))), Steer{"crowd", {kSpeed, 0}}});
  trial.wait(40);
  // A hundred agents fill 25 m of this corridor.
  EXPECT_GT(std::ranges::min(trial.agents().x), -40);
  EXPECT_LT(trial.quality().overlap_worst, 0.35);
  EXPECT_LT(trial.quality().overlap_p99, 0.05);
  EXPECT_LT(trial.quality().wall_penetration, 0.01);
}

TEST(Acceleration, IsLimitedOnStartingTurningAndArriving) {
  Trial trial;
  trial.step({spawn(1, "cart", {{0, 0}}, {.max_acceleration = 2})});
  Vec2 before;
  float hardest = 0;
  const auto watch = [&] {
    hardest = std::max(hardest, distance(trial.velocity(1), before) * 30);
    before = trial.velocity(1);
  };
  trial.step({Move{"cart", Vec2{40, 0}}});
  watch();
  trial.wait(3, watch);
  EXPECT_NEAR(trial.velocity(1).x, kSpeed, 0.05);
  trial.step({Move{"cart", Vec2{-10, 5}}});
  watch();
  trial.wait(15, watch);
  EXPECT_LE(hardest, 2.02);
  EXPECT_EQ(trial.status(1), Status::kArrived);
  EXPECT_LE(distance(trial.at(1), {-10, 5}), kRadius + 0.01);
}

struct Meeting {
  float closest = INFINITY;
  float first_swerve = 0;
  float second_swerve = 0;
};

Meeting meet_head_on(const Manner& first, const Manner& second) {
  Trial trial;
  trial.step({spawn(1, "a", {{-10, 0}}, first), spawn(2, "b", {{10, 0}}, second), Move{"a", Vec2{15, 0}},
              Move{"b", Vec2{-15, 0}}});
  Meeting meeting;
  trial.wait(10, [&] {
    meeting.closest = std::min(meeting.closest, distance(trial.at(1), trial.at(2)));
    meeting.first_swerve = std::max(meeting.first_swerve, std::abs(trial.at(1).y));
    meeting.second_swerve = std::max(meeting.second_swerve, std::abs(trial.at(2).y));
  });
  EXPECT_EQ(trial.count(Status::kArrived), 2);
  return meeting;
}

TEST(Layers, AgentsThatIgnoreEachOtherWalkStraightThrough) {
  const Meeting meeting = meet_head_on({.layers = 1, .avoids = 1}, {.layers = 0x8000, .avoids = 0x8000});
  EXPECT_LT(meeting.closest, 0.2);
  EXPECT_LT(meeting.first_swerve + meeting.second_swerve, 0.05);
}

TEST(Layers, EveryLayerIsAvoidedByDefault) { EXPECT_GT(meet_head_on({.layers = 2}, {.layers = 0x8000}).closest, 0.95); }

TEST(Layers, AnAgentThatIsIgnoredDoesAllTheAvoidingWhateverItsPriority) {
  const Meeting meeting = meet_head_on({.priority = 9, .layers = 1}, {.layers = 2, .avoids = 2});
  EXPECT_GT(meeting.closest, 0.95);
  EXPECT_LT(meeting.second_swerve, 0.05);
}

TEST(Layers, AnAgentThatAvoidsNobodyStillKeepsOutOfWalls) {
  Trial trial;
  trial.step(wall_with({}) + Commands{spawn(1, "ghost", {{-5, 0}}, {.avoids = 0}), Steer{"ghost", {kSpeed, 0}}});
  trial.wait(4);
  EXPECT_LE(trial.at(1).x, -kRadius + 0.01);
}

float angle_between(Vec2 a, Vec2 b) { return std::abs(std::atan2(cross(a, b), dot(a, b))); }

TEST(Facing, TurnsSmoothlyToTheWayOfTravelAndStaysThereAtRest) {
  Trial trial;
  trial.step({spawn(1, "a", {{0, 0}}), Move{"a", Vec2{0, 20}}});
  trial.wait(2);
  EXPECT_LT(angle_between(trial.facing(1), {0, 1}), 0.05);
  Vec2 before = trial.facing(1);
  trial.step({Move{"a", Vec2{0, -5}}});
  for (int tick = 0; tick < 240; ++tick, trial.step()) {
    ASSERT_NEAR(norm(trial.facing(1)), 1, 0.001);
    ASSERT_LT(angle_between(trial.facing(1), before), 0.6) << "an about-turn must take over five ticks";
    before = trial.facing(1);
  }
  EXPECT_EQ(trial.status(1), Status::kArrived);
  EXPECT_LT(angle_between(trial.facing(1), {0, -1}), 0.05);
}

TEST(Facing, IsSteadyInAJam) {
  Trial trial;
  trial.step(wall_with({{0, 1.6F}}) +
             Commands{spawn(1, "army", scattered(100, box(-18, -8, -3, 8))), leave("army", box(6, -24, 12, 24))});
  trial.wait(5);
  std::map<AgentId, Vec2> before;
  double radians = 0;
  double agent_seconds = 0;
  trial.wait(10, [&] {
    for (const AgentId id : trial.agents().id) {
      if (before.contains(id)) radians += angle_between(trial.facing(id), before[id]);
      before[id] = trial.facing(id);
      agent_seconds += 1 / 30.0;
    }
  });
  EXPECT_LT(radians / agent_seconds, 1);
}

// Counts the stretches of over 5 m that a value travels one way.
struct Legs {
  float farthest = 0;
  float direction = 0;
  int count = 0;

  void add(float value) {
    if ((value - farthest) * direction > 0) farthest = value;
    if (std::abs(value - farthest) <= 5) return;
    direction = value - farthest;
    farthest = value;
    ++count;
  }
};

TEST(Congestion, ACrowdDividesBetweenGatesWithoutFlippingBackAndForth) {
  Trial trial;
  trial.step(wall_with({{0, 1.6F}, {20, 6}}) +
             Commands{spawn(1, "army", scattered(200, box(-30, -10, -10, 10))), leave("army", box(10, -5, 16, 5))});
  std::map<AgentId, Legs> legs;
  std::map<AgentId, bool> went_round;
  ASSERT_TRUE(trial.until(60, [&] {
    for (const AgentId id : trial.agents().id) {
      const Vec2 at = trial.at(id);
      if (at.x < 0) legs.try_emplace(id, Legs{at.y}).first->second.add(at.y);
      if (at.x > 1) went_round.try_emplace(id, at.y > 10);
    }
    return trial.size() == 0;
  }));
  const auto round = std::ranges::count_if(went_round, [](auto agent) { return agent.second; });
  EXPECT_GE(round, 40);
  EXPECT_LE(round, 170);
  // One leg to the near gate and one to the far gate is a change of mind. A third is a flip.
  EXPECT_LE(std::ranges::count_if(legs, [](auto agent) { return agent.second.count > 2; }), 4);
}

// Agents per second into the goal, leaving out the first and last tenth.
double flow_of_500(Trial& trial, const Box& goal, const std::function<void()>& watch = [] {}) {
  trial.step({spawn(1, "army", scattered(500, box(-170, -2.49F, -5, 2.49F))), leave("army", goal)});
  const auto time_when_left = [&](std::size_t left) {
    EXPECT_TRUE(trial.until(150, [&] {
      watch();
      return trial.size() <= left;
    }));
    return trial.now();
  };
  const double start = time_when_left(450);
  return 400 / (time_when_left(50) - start);
}

TEST(Congestion, ABendKeepsSeventyPercentOfTheFlowAndIsUsedFromWallToWall) {
  Trial straight(box(-172, -3, 30, 3));
  const double straight_flow = flow_of_500(straight, box(20, -3, 30, 3));

  Trial bent(box(-172, -3, 3, 30));
  bent.step({AddObstacle{1, box(-172, 3, -3, 30)}});
  std::map<AgentId, float> from_inner_corner;  // on crossing the bend's diagonal, which is 8.5 m long
  const double bent_flow = flow_of_500(bent, box(-3, 20, 3, 30), [&] {
    for (const AgentId id : bent.agents().id) {
      if (const Vec2 at = bent.at(id); at.x + at.y > 0) from_inner_corner.try_emplace(id, distance(at, {-3, 3}));
    }
  });
  EXPECT_GE(bent_flow, 0.7 * straight_flow);
  EXPECT_GE(std::ranges::count_if(from_inner_corner, [](auto agent) { return agent.second > 4; }), 25);
}

class Holders : public testing::TestWithParam<Planner> {};
INSTANTIATE_TEST_SUITE_P(Each, Holders, testing::ValuesIn(kPlanners), testing::PrintToStringParamName());

TEST_P(Holders, AMoverGetsOutOfAUOfNine) {
  Points places = block(1, 5, 1.05F, {1.5F, 0});
  places.insert(places.end(), {{0.45F, 2.1F}, {-0.6F, 2.1F}, {0.45F, -2.1F}, {-0.6F, -2.1F}});
  Trial trial;
  trial.step(
      {spawn(1, "u", places), Hold{"u"}, spawn(10, "mover", {{0, 0}}), leave("mover", Vec2{11.5F, 0}, GetParam())});
  EXPECT_TRUE(trial.until_only(15, 9));
  for (AgentId id = 1; id <= 9; ++id) EXPECT_EQ(trial.at(id), places[id - 1]);
  EXPECT_EQ(trial.quality().drift, 0);
  EXPECT_LT(trial.quality().overlap_worst, 0.15);
}

// The way round a guard in the gate is 380 m, or 110 s, longer.
Commands guarded_gate(Planner planner) {
  return {AddObstacle{1, box(0, -10, 1, -0.8F)},
          AddObstacle{2, box(0, 0.8F, 1, 190)},
          spawn(1, "guard", {{0.5F, 0}}),
          Hold{"guard"},
          spawn(2, "squad", block(3, 4, 1.5F, {-10, 0})),
          leave("squad", box(8, -3, 14, 3), planner)};
}

TEST_P(Holders, APluggedGateIsWorthAVeryLongDetour) {
  Trial trial(box(-20, -10, 20, 200));
  trial.step(guarded_gate(GetParam()));
  EXPECT_TRUE(trial.until_only(135, 1));
  EXPECT_EQ(trial.at(1), (Vec2{0.5F, 0}));
}

TEST_P(Holders, TheShortWayIsTakenAgainOnceTheGuardLeaves) {
  Trial trial(box(-20, -10, 20, 200));
  trial.step(guarded_gate(GetParam()));
  trial.wait(4);
  trial.step({Despawn{"guard"}});
  EXPECT_TRUE(trial.until_only(25, 0));
}

}  // namespace
}  // namespace droveway::test
