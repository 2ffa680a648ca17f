#include <gmock/gmock.h>

#include "tests/air/sky.h"

namespace droveway::test {
namespace {

Vec3 facing_of(const Simulation& sim, std::size_t row) {
  return {sim.agents.facing_x[row], sim.agents.facing_y[row], sim.agents.facing_z[row]};
}

TEST(AirFighting, AFlyerDivesOnAWalkerAndThenGoesOn) {
  Simulation sim(open_sky());
  sim.step({SetRelation{0, 1, true}, flyers_at(1, "hawk", {{5, 20, 12}}),
            of_faction(spawn_at(2, "prey", {{30, 25}}), 1), fly_to("hawk", {55, 20, 12}), Engage{"hawk", 15, 2}});
  sim.run(240);
  ASSERT_EQ(sim.status(1), Status::kEngaged);
  const Vec3 to_prey = Vec3{30, 25, 0.4F} - place_in_row(sim, 0);
  EXPECT_NEAR(length(to_prey), 0.9 + 2, 0.3);
  EXPECT_GT(dot(facing_of(sim, 0), unit(to_prey)), 0.99);
  sim.step({Despawn{"prey"}});
  sim.run(240);
  EXPECT_EQ(sim.status(1), Status::kArrived);
  EXPECT_LT(length(place_in_row(sim, 0) - Vec3{55, 20, 12}), 0.6);
}

TEST(AirFighting, AWalkerStrikesAFlyerInRangeAndGoesAfterNoOther) {
  Simulation sim(open_sky());
  sim.step({SetRelation{0, 1, true}, flyers_at(1, "hawk", {{20, 20, 12}}),
            of_faction(spawn_at(2, "archer", {{22, 20}}), 1), Engage{"archer", 30, 8}});
  sim.run(30);
  EXPECT_EQ(sim.status(2), Status::kIdle);
  sim.step({fly_to("hawk", {20, 20, 6})});
  sim.run(60);
  EXPECT_EQ(sim.status(2), Status::kEngaged);
  EXPECT_EQ(sim.target(2), 1U);
}

TEST(AirFighting, AWallHidesATargetFromAFlyerThatNeedsToSeeIt) {
  Simulation sim(open_sky());
  sim.step({SetRelation{0, 1, true}, block(1, {{29, 0, 0}, {31, 40, 20}}),
            flyers_at(1, "pair", {{26, 10, 5}, {26, 14, 5}}), of_faction(flyers_at(3, "enemy", {{34, 12, 5}}), 1),
            Engage{Ids{1}, 20, 10, true}, Engage{Ids{2}, 20, 10}});
  sim.run(30);
  EXPECT_EQ(sim.status(1), Status::kIdle);
  EXPECT_EQ(sim.status(2), Status::kEngaged);
}

TEST(AirFighting, AFlockPassesItsWaypointsAndEndsInRanks) {
  Simulation sim(open_sky());
  Move move = fly_to("flock", {10, 30, 10});
  move.via = {{Vec2{50, 10}, 30.0F}};
  move.formation = {4, 2};
  move.facing = {0, 1};
  sim.step({flyers_in(1, "flock", 12, {{3, 3, 3}, {12, 12, 12}}), move});
  ASSERT_TRUE(sim.settle(900));
  sim.run(60);
  EXPECT_EQ(sim.count(EventKind::kWaypoint), 12);
  EXPECT_NEAR(std::ranges::max(sim.agents.x) - std::ranges::min(sim.agents.x), 6, 0.4);
  EXPECT_NEAR(std::ranges::max(sim.agents.y) - std::ranges::min(sim.agents.y), 4, 0.4);
  EXPECT_THAT(sim.agents.z, testing::Each(testing::FloatNear(10, 0.2F)));
  EXPECT_THAT(sim.agents.facing_y, testing::Each(testing::Gt(0.99F)));
}

TEST(AirFighting, APatrolKeepsFlyingItsRound) {
  Simulation sim(open_sky());
  Move move = fly_to("flock", {50, 30, 20});
  move.patrol = true;
  sim.step({flyers_in(1, "flock", 12, {{3, 3, 3}, {12, 12, 12}}), move});
  sim.run(900);  // each way takes about 8.5 s
  EXPECT_EQ(sim.count(EventKind::kWaypoint), 3 * 12);
  EXPECT_EQ(sim.count(EventKind::kArrived), 0);
}

TEST(AirFighting, ABlastThrowsAFlyerUpward) {
  Simulation sim(open_sky());
  sim.step({flyers_at(1, "one", {{20, 20, 12}})});
  sim.step({Blast{{20, 20}, 8, 16, 8.0F}});
  sim.run(30);
  EXPECT_NEAR(sim.agents.z[0], 12 + 8 * 0.25, 0.2);
  EXPECT_EQ(sim.agents.vz[0], 0);
}

TEST(AirFighting, OneThatMovesForwardTurnsAtItsRate) {
  Simulation sim(open_sky());
  Spawn plane = flyers_at(1, "plane", {{30, 20, 10}});
  plane.manner = {.turn_rate = 1.0F, .moves_forward = true};
  sim.step({plane, fly_to("plane", {5, 25, 20})});
  for (int tick = 0; tick < 400; ++tick) {
    const Vec3 before = facing_of(sim, 0);
    sim.step();
    ASSERT_LE(length(facing_of(sim, 0) - before), 1.001F / 30);
    const Vec3 velocity{sim.agents.vx[0], sim.agents.vy[0], sim.agents.vz[0]};
    ASSERT_GE(dot(velocity, before), 0.999F * length(velocity));
  }
  EXPECT_EQ(sim.status(1), Status::kArrived);
}

}  // namespace
}  // namespace droveway::test
