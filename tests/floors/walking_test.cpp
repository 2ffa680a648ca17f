#include <map>
#include <set>

#include "service/quality/quality_meter.h"
#include "tests/floors/levels.h"
#include "tests/support/environment.h"

namespace droveway::test {
namespace {

class Walking : public BothPlanners {};
INSTANTIATE_TEST_SUITE_P(By, Walking, kBothPlanners, planner_name);

// Plays it out, and fails if an agent is ever off the level's surface by more than `most`.
Quality play_on(const Level& level, Simulation& sim, const Commands& commands, int seconds, float most = 0.3F) {
  QualityMeter meter(30);
  meter.observe(commands, sim.step(commands), sim.world);
  float worst = 0;
  EXPECT_TRUE(play_out(sim, 30 * seconds,
                       [&] {
                         meter.observe({}, sim.last, sim.world);
                         for (std::size_t row = 0; row < sim.agents.id.size(); ++row)
                           worst = std::max(worst, level.height_off(spot_in_row(sim, row)));
                       }))
      << sim.agents.id.size() << " are left";
  EXPECT_LE(worst, most);
  EXPECT_EQ(sim.count(EventKind::kPushedOut), 0);
  EXPECT_LT(meter.quality().wall_penetration, 0.002);
  return meter.quality();
}

TEST_P(Walking, CrowdsOverAndUnderABridgeHaveThePositionsOfTheirSoloRuns) {
  const Commands over{at_height(spawn_in(1, "over", 100, Box{{16, 26}, {34, 34}}), 3.6F),
                      leave_by("over", Box{{72, 26}, {78, 34}}, GetParam())};
  const Commands under{spawn_in(1001, "under", 100, Box{{34, 12}, {46, 24}}),
                       leave_by("under", Box{{34, 50}, {46, 56}}, GetParam())};
  const WorldSettings world = bridge().world();
  Simulation both(world);
  std::array<Simulation, 2> alone{Simulation(world), Simulation(world)};
  both.step({over[0], over[1], under[0], under[1]});
  alone[0].step(over);
  alone[1].step(under);
  int stacked = 0;
  for (int tick = 0; tick < 1500 && !both.agents.id.empty(); ++tick) {
    std::size_t row = 0;
    for (const Simulation& solo : alone) {
      for (std::size_t own = 0; own < solo.agents.id.size(); ++own, ++row)
        ASSERT_EQ(spot_in_row(both, row), spot_in_row(solo, own))
            << "agent " << solo.agents.id[own] << ", tick " << tick;
    }
    ASSERT_EQ(row, both.agents.id.size());
    for (const AgentId high : alone[0].agents.id) {
      const Vec2 at = alone[0].position(high);
      for (row = 0; row < alone[1].agents.id.size(); ++row)
        stacked += distance(at, alone[1].position_in_row(row)) < 0.4 ? 1 : 0;
    }
    for (Simulation* sim : {&both, alone.data(), &alone[1]}) sim->step();
  }
  EXPECT_EQ(both.count(EventKind::kArrived), 200);
  EXPECT_GT(stacked, 100) << "the crowds must really pass over each other";
}

TEST_P(Walking, AGoalStraightOverheadIsReachedByTheRamp) {
  const Level level = bridge();
  Simulation sim(level.world());
  play_on(level, sim, {spawn_at(1, "one", {{40, 30}}), at_height(move_to("one", Vec2{40, 30}, GetParam()), kDeck)}, 30);
  EXPECT_EQ(sim.status(1), Status::kArrived);
  EXPECT_NEAR(spot_of(sim, 1).z, kDeck, 0.05);
  // Out from under the deck and round the ramp's foot is about 52 m, at 3 m/s.
  EXPECT_NEAR(static_cast<double>(sim.last.tick) / 30, 52.0 / 3, 1.5);

  sim.step({at_height(move_to("one", Vec2{40, 30}, GetParam()), 0)});
  ASSERT_TRUE(play_out(sim, 900));
  EXPECT_NEAR(spot_of(sim, 1).z, 0, 0.05);
  EXPECT_LT(distance(sim.position(1), {40, 30}), 0.5);
}

TEST_P(Walking, AHalfMetreStepLimitClimbsFourTenthsAndNeverEight) {
  Level level;
  level.deck({{0, 0}, {40, 20}}, 0).block({{10, 5}, {18, 15}}, 0.4F).block({{26, 5}, {34, 15}}, 0.8F);
  Simulation sim(level.world(0.5F));
  play_on(level, sim, {spawn_at(1, "one", {{3, 10}}), move_to("one", Vec2{14, 10}, GetParam())}, 5);
  EXPECT_NEAR(spot_of(sim, 1).z, 0.4, 0.03);
  sim.step({move_to("one", Vec2{22, 10}, GetParam())});
  ASSERT_TRUE(play_out(sim, 120));
  EXPECT_EQ(sim.status(1), Status::kArrived);
  EXPECT_NEAR(spot_of(sim, 1).z, 0, 0.03);

  const auto stays_down = [&] { EXPECT_LT(spot_of(sim, 1).z, 0.03); };
  sim.step({at_height(move_to("one", Vec2{30, 10}, GetParam()), 0.8F)});
  ASSERT_TRUE(play_out(sim, 300, stays_down));
  EXPECT_EQ(sim.status(1), Status::kUnreachable);
  for (const Vec2 velocity : {Vec2{60, 0}, Vec2{0, 60}, Vec2{-60, -1}}) {
    sim.step({Teleport{"one", Vec2{30, 10} - velocity * 0.13F}, Drive{"one", velocity}});
    for (int tick = 0; tick < 20; ++tick, stays_down()) sim.step();
  }
}

TEST_P(Walking, ThreeHundredBothWaysOnAnUnrailedBridgeWithACornerNeverLeaveIt) {
  const Box west{{2, 2}, {20, 24}};
  const Box north{{30, 42}, {52, 60}};
  Level level;
  level.deck({{0, 0}, {62, 62}}, 0)
      .deck(west, 5)
      .deck(north, 5)
      .deck({{20, 10}, {44, 16}}, 5)
      .deck({{38, 16}, {44, 42}}, 5);
  Simulation sim(level.world());
  const auto seed = static_cast<AgentId>(count_from_environment("DROVEWAY_SEEDS", 1));
  const Commands commands{at_height(spawn_in(seed, "a", 150, Box{{6, 2}, {20, 24}}), 5),
                          at_height(spawn_in(1000 + seed, "b", 150, Box{{30, 42}, {52, 56}}), 5),
                          at_height(leave_by("a", Box{{30, 57}, {52, 60}}, GetParam()), 5),
                          at_height(leave_by("b", Box{{2, 2}, {5, 24}}, GetParam()), 5)};
  Level bridge_only;
  bridge_only.deck(west, 5).deck(north, 5).deck({{20, 10}, {44, 16}}, 5).deck({{38, 16}, {44, 42}}, 5);
  const Quality quality = play_on(bridge_only, sim, commands, 150, 0.05F);
  EXPECT_EQ(quality.reached, 300U);
  EXPECT_LT(quality.overlap_p99, 0.1);
}

TEST(FloorCongestion, ACrowdDividesBetweenANarrowRampAndAFarOne) {
  Level level;
  level.deck({{0, 0}, {60, 40}}, 0).deck({{30, 0}, {60, 40}}, 4);
  level.slope({{20, 9}, {30, 11}}, 0, 4).slope({{20, 28}, {30, 36}}, 0, 4);
  Simulation sim(level.world());
  sim.step({spawn_in(1, "all", 300, Box{{2, 2}, {17, 18}}),
            at_height(leave_by("all", Box{{50, 6}, {56, 14}}, Planner::kFlowField), 4)});
  std::set<AgentId> by_far_ramp;
  EXPECT_TRUE(play_out(sim, 30 * 70, [&] {
    for (std::size_t row = 0; row < sim.agents.id.size(); ++row) {
      if (sim.agents.y[row] > 28 && sim.agents.z[row] > 2) by_far_ramp.insert(sim.agents.id[row]);
    }
  }));
  EXPECT_GT(by_far_ramp.size(), 60U);
}

TEST_P(Walking, CrowdsPassEachOtherOnTheRampsOfATower) {
  const Level level = tower(4);
  Simulation sim(level.world());
  const Box room{{2, 2}, {14, 18}};
  const Box exit{{0, 0}, {2, 20}};
  const Quality quality =
      play_on(level, sim,
              {at_height(spawn_in(1, "up", 40, room, 0.3F), 0), at_height(spawn_in(101, "down", 40, room, 0.3F), 9),
               at_height(leave_by("up", exit, GetParam()), 9), at_height(leave_by("down", exit, GetParam()), 0)},
              120);
  EXPECT_EQ(quality.reached, 80U);
  EXPECT_LT(quality.overlap_p99, 0.05);
  EXPECT_LT(quality.overlap_worst, 0.2) << "they avoid each other from floor to floor";
}

TEST_P(Walking, StairsOfThinTreadsAreClimbed) {
  Level level;
  level.deck({{0, 0}, {30, 12}}, 0).deck({{14.8F, 0}, {30, 12}}, 3.2F);
  for (int stair = 0; stair < 16; ++stair) {
    const float x = 10 + 0.3F * static_cast<float>(stair);
    level.block({{x, 4}, {x + 0.3F, 7}}, 0.2F * static_cast<float>(stair + 1));
  }
  Simulation sim(level.world());
  const Quality quality = play_on(level, sim,
                                  {spawn_in(1, "all", 40, Box{{18, 1}, {28, 11}}),
                                   at_height(leave_by("all", Box{{24, 0}, {30, 12}}, GetParam()), 3.2F)},
                                  60, 0.5F);
  EXPECT_EQ(quality.reached, 40U);
}

TEST_P(Walking, ALadderLeadsStraightUp) {
  Level level;
  level.deck({{0, 0}, {30, 12}}, 0).deck({{10, 0}, {30, 12}}, 6);
  Simulation sim(level.world());
  sim.step({SetLink{1, {.from = {20, 6}, .to = {20, 6}, .from_z = 0, .to_z = 6}}, spawn_at(1, "one", {{25, 6}}),
            at_height(move_to("one", Vec2{25, 6}, GetParam()), 6)});
  int climbing = 0;
  ASSERT_TRUE(play_out(sim, 300, [&] { climbing += spot_of(sim, 1).z > 0.1F && spot_of(sim, 1).z < 5.9F ? 1 : 0; }));
  EXPECT_EQ(sim.status(1), Status::kArrived);
  EXPECT_NEAR(spot_of(sim, 1).z, 6, 0.05);
  EXPECT_NEAR(climbing, 6 / 3.0 * 30, 4);
}

TEST_P(Walking, AnObstacleOnOneFloorIsNothingToTheOther) {
  const Level level = bridge();
  for (const float z : {0.0F, kDeck}) {
    Simulation sim(level.world());
    sim.step({AddObstacle{.id = 1, .shape = Box{{39, 25}, {41, 35}}, .z = z}, spawn_at(1, "low", {{30, 30}}),
              at_height(spawn_at(2, "high", {{30, 30}}), kDeck), at_height(move_to("low", Vec2{50, 30}, GetParam()), 0),
              at_height(move_to("high", Vec2{50, 30}, GetParam()), kDeck)});
    std::map<AgentId, float> widest;
    ASSERT_TRUE(play_out(sim, 1200, [&] {
      for (const AgentId id : {1, 2}) widest[id] = std::max(widest[id], std::abs(sim.position(id).y - 30));
    }));
    EXPECT_EQ(sim.count(Status::kArrived), 2);
    EXPECT_GT(widest[z == 0 ? 1 : 2], 4);
    EXPECT_LT(widest[z == 0 ? 2 : 1], 0.3);
  }
}

TEST_P(Walking, OfSeveralGoalsTheOneOverheadIsNotTheNearest) {
  Simulation sim(bridge().world());
  Move move = move_to("one", Vec2{40, 30}, GetParam());
  move.other_goals = {Vec2{40, 45}};
  move.z = {kDeck, 0};
  sim.step({spawn_at(1, "one", {{40, 28}}), move});
  ASSERT_TRUE(play_out(sim, 200));
  EXPECT_LT(distance(sim.position(1), {40, 45}), 0.5);
}

TEST_P(Walking, ACrowdGathersOnADeckAndNotUnderIt) {
  Simulation sim(bridge().world());
  sim.step(
      {spawn_in(1, "all", 120, Box{{30, 18}, {50, 42}}), at_height(move_to("all", Vec2{40, 30}, GetParam()), kDeck)});
  ASSERT_TRUE(play_out(sim, 30 * 90));
  EXPECT_EQ(sim.count(Status::kArrived), 120);
  for (const AgentId id : sim.agents.id) {
    EXPECT_NEAR(spot_of(sim, id).z, kDeck, 0.05) << id;
    EXPECT_LT(distance(sim.position(id), {40, 30}), 12) << id;
  }
}

TEST(Following, ClimbsALedgeToATargetThatIsInRangeOnlyAsTheCrowFlies) {
  Level level;
  level.deck({{0, 0}, {40, 20}}, 0).block({{14, 4}, {24, 16}}, 6).slope({{24, 4}, {36, 8}}, 6, 0);
  Simulation sim(level.world());
  sim.step({at_height(spawn_at(1, "target", {{14.6F, 10}}), 6), spawn_at(2, "one", {{3, 9}}), Follow{"one", 1, 2.5F}});
  ASSERT_TRUE(play_out(sim, 30 * 30));
  EXPECT_EQ(sim.status(2), Status::kArrived);
  EXPECT_NEAR(spot_of(sim, 2).z, 6, 0.05);
}

TEST(Following, GoesUpToATargetOverhead) {
  Simulation sim(bridge().world());
  sim.step({at_height(spawn_at(1, "target", {{40, 30}}), kDeck), spawn_at(2, "one", {{40, 31}}), Follow{"one", 1, 2}});
  ASSERT_TRUE(play_out(sim, 900));
  EXPECT_NEAR(spot_of(sim, 2).z, kDeck, 0.05);
  sim.step({Teleport{"target", sim.position(1), 0}});
  sim.run(10);
  ASSERT_TRUE(play_out(sim, 900));
  EXPECT_NEAR(spot_of(sim, 2).z, 0, 0.05);
  EXPECT_LT(distance(sim.position(1), sim.position(2)), 2.1);
}

}  // namespace
}  // namespace droveway::test
