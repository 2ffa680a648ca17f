// Where flocks come to rest, and what they get past.
#include "tests/air/sky.h"

namespace droveway::test {
namespace {

class FlockArrives : public testing::Test {
 protected:
  bool until_arrived(int seconds, int count) {
    for (int tick = 0; tick < 30 * seconds && sim_.count(Status::kArrived) < count; ++tick) sim_.step();
    return sim_.count(Status::kArrived) == count;
  }

  [[nodiscard]] Vec3 middle() const {
    Vec3 sum;
    for (const AgentId id : sim_.agents.id) sum = sum + place_of(sim_, id);
    return sum * (1 / static_cast<float>(sim_.agents.id.size()));
  }

  template <class Test>
  [[nodiscard]] int count_where(const Test& passes) const {
    return static_cast<int>(
        std::ranges::count_if(sim_.agents.id, [&](AgentId id) { return passes(place_of(sim_, id)); }));
  }

  static constexpr Box3 kStart{{2, 10, 10}, {16, 30, 30}};
  static constexpr Vec3 kGoal{45, 20, 20};
  Simulation sim_{open_sky()};
};

TEST_F(FlockArrives, CentredOnThePointEvenIfEachIsSentSingly) {
  Commands commands{flyers_in(1, "", 200, kStart)};
  for (AgentId id = 1; id <= 200; ++id) commands.emplace_back(fly_to(Ids{id}, kGoal));
  sim_.step(commands);
  ASSERT_TRUE(until_arrived(30, 200));
  EXPECT_LT(length(middle() - kGoal), 1.5);
  EXPECT_EQ(count_where([](Vec3 at) { return length(at - kGoal) > 7; }), 0) << "a ball of 4 m would hold them";
}

TEST_F(FlockArrives, InsideAGoalBeyondAWindow) {
  const Box3 goal{{36, 16, 16}, {44, 24, 24}};
  Move move = fly_out_by("all", goal);
  move.remove_on_arrival = false;
  sim_.step(blocks(wall_round({{29, 18, 18}, {31, 22, 22}})));
  sim_.step({flyers_in(1, "all", 150, kStart), move});
  ASSERT_TRUE(until_arrived(60, 150));
  EXPECT_LE(count_where([&](Vec3 at) { return distance_to(goal, at) > kFlyerRadius; }), 20);
}

TEST_F(FlockArrives, BesideATargetThatItDoesNotShoveAndThenKeepsUpWith) {
  sim_.step({flyers_at(1, "target", {{25, 20, 20}}), flyers_in(2, "all", 100, kStart), Follow{"all", 1, 0}});
  ASSERT_TRUE(until_arrived(30, 100));
  EXPECT_LT(length(place_of(sim_, 1) - Vec3{25, 20, 20}), 3);
  sim_.step({Drive{"target", {2, 0}}});
  sim_.run(300);
  EXPECT_GT(count_where([&](Vec3 at) { return length(at - place_of(sim_, 1)) < 1.8F; }), 1);
}

TEST_F(FlockArrives, OnlyOnceItsWayToTheTargetIsWithinRange) {
  sim_.step({block(1, {{30, 0, 0}, {30.2F, 32, 40}}), flyers_at(1, "target", {{31, 10, 20}}), Hold{"target"},
             flyers_at(2, "chaser", {{20, 10, 20}}), Follow{"chaser", 1, 4}});
  ASSERT_TRUE(until_arrived(20, 1));
  EXPECT_GT(sim_.position(2).x, 30);
  EXPECT_NEAR(length(place_of(sim_, 2) - place_of(sim_, 1)), 4, 0.5);
}

TEST_F(FlockArrives, InFormationAtItsSlowestsPaceAndOnTheNearSideOfAWall) {
  Move move = fly_to("all", {38, 20, 20});
  move.keep_formation = true;
  sim_.step({block(1, {{40, 0, 0}, {41, 36, 40}}), flyers_at(1, "all", {{12, 20, 20}, {12, 24, 20}}, 8),
             flyers_at(3, "all", {{2, 20, 20}, {2, 24, 20}}, 2), move});
  sim_.run(150);
  EXPECT_NEAR(sim_.position(1).x - sim_.position(3).x, 10, 0.5);
  ASSERT_TRUE(until_arrived(30, 4));
  EXPECT_EQ(count_where([](Vec3 at) { return at.x > 40; }), 0);
}

TEST_F(FlockArrives, ByAnotherWindowIfAFlyerWithNoSpeedFillsTheNearest) {
  sim_.step(blocks({{{29, 0, 0}, {31, 19.3F, 40}},
                    {{29, 20.7F, 0}, {31, 34, 40}},
                    {{29, 19, 0}, {31, 21, 19.3F}},
                    {{29, 19, 20.7F}, {31, 21, 40}}}));
  sim_.step({flyers_at(1, "rooted", {{30, 20, 20}}, 0), flyers_at(2, "one", {{20, 20, 20}}), fly_to("one", kGoal)});
  ASSERT_TRUE(until_arrived(15, 1));
  EXPECT_EQ(place_of(sim_, 1), (Vec3{30, 20, 20}));
}

TEST_F(FlockArrives, PastASlowerFlyerExactlyInLine) {
  sim_.step({flyers_at(1, "slow", {{8, 20, 20}}, 0.5F), fly_to("slow", {58, 20, 20})});
  sim_.step({flyers_at(2, "fast", {{4, 20, 20}}), fly_to("fast", kGoal)});
  EXPECT_TRUE(until_arrived(9, 1));
}

TEST_F(FlockArrives, NowhereBeyondASealedWallWhenABuildingPushesItOut) {
  sim_.step({block(1, {{30, 0, 0}, {30.3F, 40, 40}}), flyers_at(1, "one", {{29.3F, 20, 20}})});
  sim_.step({block(2, {{24, 15, 15}, {30, 25, 25}})});
  EXPECT_EQ(sim_.count(EventKind::kPushedOut), 1);
  EXPECT_LT(sim_.position(1).x, 30);
}

}  // namespace
}  // namespace droveway::test
