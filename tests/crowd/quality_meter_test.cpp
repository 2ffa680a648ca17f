// Driven and held agents go exactly where they are told, so geometry gives each figure.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/crowd/trial.h"

namespace droveway::test {
namespace {

TEST(QualityMeter, OverlapIsAFractionOfTheSummedRadii) {
  for (int turn = 0; turn < 16; ++turn) {
    Trial trial;
    const Vec2 apart = turned({0.75F, 0}, 0.4F * static_cast<float>(turn));
    trial.step({spawn(1, "pair", {apart * 0.5F, apart * -0.5F}), Hold{"pair"}});
    EXPECT_NEAR(trial.quality().overlap_worst, 0.25, 1e-4) << turn;
  }
}

TEST(QualityMeter, ThePercentileLeavesOutTheWorstHundredth) {
  for (const int rows : {10, 30}) {
    Trial trial;
    trial.step({spawn(1, "all", {{30, 0}, {30.5F, 0}}), spawn(3, "all", block(10, rows, 1.5F)), Hold{"all"}});
    EXPECT_NEAR(trial.quality().overlap_p99, rows == 10 ? 0.5 : 0, 2e-4);
  }
}

TEST(QualityMeter, IgnoredPairsAndExcusedTimesDoNotOverlap) {
  Trial trial;
  trial.excuse(0, 1);
  trial.step({spawn(1, "all", {{0, 0}, {0.5F, 0}}), Hold{"all"}});
  trial.step({Change{.agents = "all", .manner = {.avoids = 2}}});
  trial.wait(2);
  EXPECT_EQ(trial.quality().overlap_worst, 0);
  trial.step({Change{.agents = ids({1}), .manner = {.avoids = 1}}});
  EXPECT_NEAR(trial.quality().overlap_worst, 0.5, 1e-4);
}

TEST(QualityMeter, AShortStopHidesNoReversalButALongOneDoes) {
  Trial trial;
  trial.step({spawn(1, "a", {{0, 0}})});
  for (const auto& [speed, ticks] : {std::pair{1.0F, 29}, {0.0F, 6}, {-1.0F, 24}, {0.0F, 30}, {1.0F, 30}, {0.0F, 30}}) {
    for (int tick = 0; tick < ticks; ++tick) trial.step({Drive{"a", {speed, 0}}});
  }
  EXPECT_DOUBLE_EQ(trial.quality().reversals_per_agent_second, 1 / 5.0);
  EXPECT_DOUBLE_EQ(trial.quality().last_motion_seconds, 4);
}

TEST(QualityMeter, TeleportsPushOutsAndDespawnsAreNeitherMotionNorLoss) {
  Trial trial;
  trial.step({spawn(1, "a", {{0, 0}})});
  trial.step({Teleport{"a", {10, 0}}});
  trial.step({AddObstacle{1, box(9, -3, 15, 3)}});
  trial.step({Despawn{"a"}, spawn(1, "b", {{-10, 0}})});
  EXPECT_EQ(trial.quality().last_motion_seconds, 0);
  EXPECT_EQ(trial.quality().lost_agents, 0U);
}

TEST(QualityMeter, TimesArrivals) {
  Trial trial;
  // They touch the goal, with 0.1 m of slack, after 2, 3 and 6 s.
  trial.step(
      {sized(spawn(1, "all", {{-2.6F, -9}, {-3.6F, 0}, {-6.6F, 9}}), kRadius, 1), leave("all", box(0, -20, 5, 20))});
  trial.wait(5);
  EXPECT_EQ(trial.quality().still_out, 1U);
  EXPECT_FALSE(trial.quality().clear_seconds);
  trial.wait(3);
  const Quality quality = trial.quality();
  EXPECT_EQ(quality.reached, 3U);
  EXPECT_EQ(quality.lost_agents, 0U);
  EXPECT_NEAR(quality.clear_seconds.value_or(0), 6, 0.15);
  EXPECT_NEAR(quality.longest_stall_seconds, 3, 0.1);
  EXPECT_NEAR(quality.top_speed_ratio, 1, 0.01);
}

TEST(QualityMeter, ReadsWallPenetrationThatAgreesWithGeometry) {
  const Shape wedge = Polygon{{{-3, -3}, {4, -1}, {0, 0}, {-1, 4}}};
  Trial trial(box(-6, -6, 6, 6));
  trial.step({AddObstacle{1, wedge}, spawn(1, "a", {{5, 5}})});
  for (const Vec2 at : block(40, 40, 0.29F)) {
    const float clear = std::min(signed_distance(wedge, at), -signed_distance(box(-6, -6, 6, 6), at));
    const float reported = trial.inspector().wall_penetration({at, 0}, kRadius);
    ASSERT_NEAR(std::min(reported, kRadius), std::clamp(kRadius - clear, 0.0F, kRadius), 1e-3) << at.x << ", " << at.y;
  }
}

}  // namespace
}  // namespace droveway::test
