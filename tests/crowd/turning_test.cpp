// Facing, turning and shoves.
#include "tests/crowd/posed.h"

namespace droveway::test {
namespace {

class Turning : public Posed {};
INSTANTIATE_TEST_SUITE_P(Each, Turning, every_pose());

TEST_P(Turning, ATankTurnsAtItsRateAndGoesOnlyTheWayThatItFaces) {
  constexpr float kRate = 0.5F;  // at which turning round takes longer than an agent may stand before it is stuck
  step({sized(spawn(1, "tank", {{-20, 0}}, {.turn_rate = kRate, .moves_forward = true}), 1.5F, 4),
        go("tank", Vec2{35, 0})});
  trial_.wait(12);
  step({go("tank", Vec2{-30, 4})});
  Vec2 faced = trial_.facing(1);
  ASSERT_TRUE(trial_.until(30, [&] {
    EXPECT_LE(distance(std::exchange(faced, trial_.facing(1)), trial_.facing(1)), 1.001F * kRate / 30);
    EXPECT_NEAR(cross(faced, trial_.velocity(1)), 0, 0.01);
    EXPECT_GE(dot(faced, trial_.velocity(1)), 0);
    return trial_.status(1) == Status::kArrived;
  }));
  EXPECT_EQ(trial_.events(EventKind::kStuck).size(), 0U);
}

TEST_P(Turning, AColumnOfTanksGetsThroughAGate) {
  const Manner tank{.max_acceleration = 4.0F, .turn_rate = 1.5F, .moves_forward = true};
  step(wall_with({{10, 6}}) +
       Commands{sized(spawn(1, "tanks", block(3, 4, 3.5F, {-20, -8}), tank), 1.2F), go("tanks", Vec2{20, -8})});
  EXPECT_TRUE(until_arrived(60, 12));
  EXPECT_LT(trial_.quality().overlap_worst, 0.1);
}

TEST_P(Turning, FaceTurnsASleeperAndLastsUntilItsNextMove) {
  step({spawn(1, "one", {{0, 0}})});
  trial_.wait(1);
  step({Face{"one", Vec2{0, -3}}});
  trial_.wait(1.5);
  EXPECT_LT(facing(1).y, -0.9999);
  EXPECT_LT(norm(at(1)), 0.001);
  step({Drive{"one", {2, 0}}});
  trial_.wait(1);
  EXPECT_LT(facing(1).y, -0.9999) << "it goes sideways";
  step({go("one", Vec2{20, 0})});
  trial_.wait(1);
  EXPECT_GT(facing(1).x, 0.99);
}

TEST_P(Turning, FaceKeepsToATargetAndForgetsItWhenItLeaves) {
  step({spawn(1, "all", {{0, 0}, {-10, 5}}), Drive{ids({2}), {2, 0}}, Face{.agents = "all", .target_id = 2}});
  trial_.wait(10);
  EXPECT_GT(dot(facing(1), at(2)), 0.999F * norm(at(2)));
  const Vec2 last = facing(1);
  step({Despawn{ids({2})}});
  step({spawn(3, "another", {{-10, -5}})});
  trial_.wait(1);
  EXPECT_LT(distance(facing(1), last), 0.02);
}

TEST_P(Turning, AMovesFacingIsTakenOnlyAtItsEnd) {
  Move move = go("one", Vec2{10, 0});
  move.facing = {-1, 0};
  step({spawn(1, "one", {{-10, 0}}), move});
  trial_.wait(3);
  EXPECT_GT(facing(1).x, 0.99);
  trial_.wait(5);
  EXPECT_LT(facing(1).x, -0.9999);
}

TEST_P(Turning, APushCarriesAQuarterOfASecondsWorthAndDoesNotTurnAnyone) {
  step({spawn(1, "all", {{0, 0}}), spawn(2, "all", {{0, 10}}, {.max_acceleration = 2.0F}), spawn(3, "all", {{0, -10}}),
        Hold{ids({3})}});
  trial_.wait(1);
  const Vec2 faced = facing(1);
  step({Push{"all", {-8, 0, 0}}});
  trial_.wait(0.6);
  EXPECT_EQ(trial_.velocity(1), Vec2{});
  trial_.wait(1);
  EXPECT_NEAR(at(1).x, -2, 0.15);
  EXPECT_NEAR(at(2).x, at(1).x, 0.08);  // it has to brake from the last tick's 0.53 m/s, which takes 7 cm
  EXPECT_NEAR(at(3).x, 0, 0.001);
  EXPECT_EQ(facing(1), faced);

  step({Push{"all", {8, 0, 0}}});
  step({Hold{ids({1})}});
  const Vec2 held = at(1);
  trial_.wait(1);
  EXPECT_LT(distance(at(1), held), 0.001);
}

TEST_P(Turning, NoShoveGetsThroughAThinWallOrAnEnemy) {
  step({AddObstacle{1, box(0, -25, 0.05F, 0)}, SetRelation{0, 1, true}, spawn(1, "all", {{-3, -10}, {-1.5F, 10}}),
        spawn(3, "line", block(1, 9, 1.02F, {0, 10}), {.faction = 1})});
  step({Push{ids({1}), {400, 0, 0}}, Push{ids({1}), {400, 0, 0}}, Push{ids({2}), {12, 0, 0}}});
  trial_.wait(1);
  EXPECT_NEAR(at(1).x, -kRadius, 0.01);
  EXPECT_LT(at(2).x, -0.7);
  EXPECT_LT(distance(at(7), {0, 10}), 0.02);
}

TEST_P(Turning, ABlastFallsOffIsStoppedByAWallAndLeavesOrdersAlone) {
  step({AddObstacle{1, box(-3, -2, 3, -1)}, spawn(1, "all", {{2, 0}, {0, 6}, {-9, 0}, {0, -3}})});
  step({Blast{{0, 0}, 8, 16}});
  trial_.wait(1);
  EXPECT_LT(distance(at(1), {2 + 12 * 0.25F, 0}), 0.25);
  EXPECT_LT(distance(at(2), {0, 6 + 4 * 0.25F}), 0.1);
  EXPECT_LT(distance(at(3), {-9, 0}), 0.001);
  EXPECT_LT(distance(at(4), {0, -3}), 0.001);

  step({spawn(10, "crowd", block(10, 10, 1.1F, {-25, 10})), go("crowd", Vec2{25, 10})});
  trial_.wait(2);
  step({Blast{{-18, 10}, 5, 12}});
  EXPECT_TRUE(until_arrived(30, 100));
  EXPECT_LT(trial_.quality().overlap_worst, 0.25);
}

}  // namespace
}  // namespace droveway::test
