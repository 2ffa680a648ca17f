#include <gmock/gmock.h>

#include "host/saves/envelope.h"
#include "service/quality/quality_meter.h"
#include "tests/air/sky.h"

namespace droveway::test {
namespace {

using testing::HasSubstr;

class FlyerOrders : public testing::Test {
 protected:
  // A wall with one window that a flyer just gets through.
  void build_wall() { sim_.step(blocks(wall_round({{29, 19, 19}, {31, 21, 21}}))); }

  static WorldSettings coarse() {
    WorldSettings settings = open_sky();
    settings.map.cell_size = 1;
    return settings;
  }

  Simulation sim_{coarse()};
};

TEST_F(FlyerOrders, ASealedGoalIsUnreachableUntilTheWayOpens) {
  build_wall();
  sim_.step({block(1, {{29, 19, 19}, {31, 21, 21}}), flyers_at(1, "one", {{10, 10, 10}}), fly_to("one", {50, 10, 30})});
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_EQ(sim_.status(1), Status::kUnreachable);
  ASSERT_EQ(sim_.count(EventKind::kUnreachable), 1);
  const Spot nearest = std::ranges::find(sim_.events, EventKind::kUnreachable, &Event::kind)->position;
  EXPECT_LT(length(raised(nearest, nearest.z) - Vec3{28.5F, 10, 30}), 1.5);
  EXPECT_LT(length(place_of(sim_, 1) - Vec3{28.5F, 10, 30}), 2);
  EXPECT_EQ(sim_.world.inspector().explain(1).cause, Cause::kNoRoute);

  sim_.step({RemoveObstacle{1}});
  sim_.run(30);
  ASSERT_TRUE(play_out(sim_, 400));
  EXPECT_EQ(sim_.status(1), Status::kArrived);
}

TEST_F(FlyerOrders, AHoveringFlyerBlocksOthersButNeverItself) {
  build_wall();
  sim_.step({flyers_at(1, "", {{30, 20, 20}, {10, 20, 20}}), Hold{Ids{1}}, fly_to(Ids{2}, {50, 20, 20})});
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_EQ(sim_.status(2), Status::kUnreachable);
  EXPECT_EQ(place_of(sim_, 1), (Vec3{30, 20, 20}));
  sim_.step({fly_to(Ids{1}, {50, 30, 20})});
  EXPECT_EQ(sim_.status(1), Status::kMoving);
  sim_.run(30);
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_EQ(sim_.count(Status::kArrived), 2);
}

TEST_F(FlyerOrders, AProfileIgnoresObstaclesOfItsKind) {
  AddObstacle cloud = sphere(1, {30, 20, 20}, 8);
  cloud.kind = 7;
  sim_.step({cloud, SetProfile{.faction = 1, .kind = 7, .ignored = true}, flyers_at(1, "all", {{5, 20, 20}}),
             of_faction(flyers_at(2, "all", {{5, 22, 20}}), 1), fly_out_by("all", {{55, 0, 0}, {60, 40, 40}})});
  std::array<float, 3> nearest{0, kHuge, kHuge};
  ASSERT_TRUE(play_out(sim_, 400, [&] {
    for (const AgentId id : sim_.agents.id)
      nearest[id] = std::min(nearest[id], length(place_of(sim_, id) - Vec3{30, 20, 20}));
  }));
  EXPECT_GT(nearest[1], 8.49);
  EXPECT_LT(nearest[2], 2.1);
}

TEST_F(FlyerOrders, AnObstacleStopsWalkersAndFlyersOnlyWhereItIs) {
  sim_.step({block(1, {{20, 0, 0}, {22, 40, 3}}), block(2, {{10, 0, 5}, {12, 40, 40}}), spawn_at(1, "all", {{5, 20}}),
             flyers_at(2, "all", {{5, 30, 10}}), move_to("all", Vec2{40, 20})});
  float under = kHuge;
  ASSERT_TRUE(
      play_out(sim_, 600, [&] { under = std::abs(place_of(sim_, 2).x - 11) < 1 ? place_of(sim_, 2).z : under; }));
  EXPECT_EQ(sim_.status(1), Status::kUnreachable);
  EXPECT_GT(sim_.position(1).x, 18);
  EXPECT_EQ(sim_.status(2), Status::kArrived);
  EXPECT_LT(under, 4.51);
}

TEST_F(FlyerOrders, DrivenFlyersStopAtSolidsAndTheBoundsAtAnySpeed) {
  sim_.step({block(1, {{30, 0, 0}, {30.02F, 40, 40}}), flyers_at(1, "", {{5, 20, 20}, {5, 10, 20}}),
             Drive{Ids{1}, {500, 0}}, Drive{Ids{2}, {0, 0}, 500}});
  sim_.run(10);
  EXPECT_NEAR(place_of(sim_, 1).x, 29.5, 0.003);
  EXPECT_NEAR(place_of(sim_, 2).z, 39.5, 0.003);
  EXPECT_EQ(sim_.world.inspector().explain(1).cause, Cause::kObstacle);
}

TEST_F(FlyerOrders, AFlyerInASolidIsPushedOutAndAGoalInOneIsSnapped) {
  sim_.step({flyers_at(1, "one", {{30, 20, 21}})});
  sim_.step({block(1, {{20, 10, 10}, {40, 30, 22}})});
  ASSERT_EQ(sim_.count(EventKind::kPushedOut), 1);
  EXPECT_NEAR(sim_.events[0].position.z, 22.75, 0.3);
  EXPECT_NEAR(sim_.step({fly_to("one", {30, 20, 12})}).results[0].snapped_goal->z, 9.25, 0.3);
  Move deep = fly_to("one", {30, 20, 16});
  deep.snap_distance = 2;
  EXPECT_THAT(sim_.try_step({deep}).results[0].message, HasSubstr("move.goal is in a solid"));
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_NEAR(place_of(sim_, 1).z, 9.25, 0.8);
}

TEST_F(FlyerOrders, AFormationIsKeptAndAFollowerOfAWalkerLosesIt) {
  Move move = fly_to("wing", {40, 20, 20});
  move.keep_formation = true;
  sim_.step({flyers_at(1, "wing", {{5, 5, 5}, {5, 9, 9}}), move, spawn_at(3, "", {{50, 30}})});
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_LT(length(place_of(sim_, 1) - Vec3{40, 18, 18}), 0.51);
  EXPECT_LT(length(place_of(sim_, 2) - Vec3{40, 22, 22}), 0.51);
  sim_.step({Follow{"wing", 3, 3}});
  ASSERT_TRUE(play_out(sim_, 300));
  EXPECT_LT(length(place_of(sim_, 1) - Vec3{50, 30, 0.4F}), 3.1);
  sim_.step({Despawn{Ids{3}}});
  EXPECT_EQ(sim_.count(EventKind::kTargetLost), 2);
}

TEST_F(FlyerOrders, TheMapsOwnGroundIsSolid) {
  WorldSettings settings = coarse();
  settings.map.cells = {60, 40, std::vector<std::uint8_t>(2400)};
  settings.map.floors = {60, 40, 1, 0.5F, 2, -1, 1, std::vector<std::uint16_t>(2400, 1)};
  for (int row = 0; row < 40; ++row) {
    settings.map.cells.blocked[row * 60 + 15] = 1;
    settings.map.floors.levels[row * 60 + 40] = 13;
  }
  settings.map.air.wall_height = 6;
  Simulation sim(settings);
  sim.step({flyers_at(1, "one", {{5, 20, 1}}), fly_to("one", {55, 20, 1})});
  ASSERT_TRUE(play_out(sim, 500, [&] {
    ASSERT_GT(distance_to({{15, 0, 0}, {16, 40, 6}}, place_of(sim, 1)), 0.497);
    ASSERT_GT(distance_to({{40, 0, 0}, {41, 40, 12}}, place_of(sim, 1)), 0.497);
  }));
  EXPECT_EQ(sim.status(1), Status::kArrived);
}

TEST_F(FlyerOrders, AnAreaAtFloorHeightIsReached) {
  Move move = leave_by("all", Circle{{40, 20}, 3});
  move.z = {0};
  sim_.step({flyers_at(1, "all", {{5, 5, 10}}), spawn_at(2, "all", {{5, 5}}), move});
  ASSERT_TRUE(play_out(sim_, 500));
  EXPECT_EQ(sim_.count(EventKind::kArrived), 2);
}

TEST_F(FlyerOrders, AHolderIsNotInItsOwnWayWhenMovedOrPushed) {
  sim_.step({flyers_at(1, "", {{10, 10, 5}, {20, 10, 5}}), Hold{Ids{1, 2}}});
  EXPECT_FALSE(
      sim_.step({fly_to(Ids{1}, {10.3F, 10, 5}), block(1, {{20.4F, 0, 0}, {22, 20, 20}})}).results[0].snapped_goal);
  sim_.run(30);
  EXPECT_LT(length(place_of(sim_, 1) - Vec3{10.3F, 10, 5}), 0.13);
  EXPECT_EQ(sim_.count(EventKind::kPushedOut), 1);
  EXPECT_LT(length(place_of(sim_, 2) - Vec3{20, 10, 5}), 0.99);
}

TEST_F(FlyerOrders, ALoneFlyerGoesBackToItsPointAndTwoAtOnePointComeToRest) {
  sim_.step({flyers_at(1, "", {{20, 20, 20}, {5, 20, 20.1F}}), fly_to(Ids{1}, {20, 20, 20}), Drive{Ids{2}, {6, 0}}});
  float farthest = 0;
  for (int tick = 0; tick < 150; ++tick, sim_.step())
    farthest = std::max(farthest, length(place_of(sim_, 1) - Vec3{20, 20, 20}));
  EXPECT_GT(farthest, 0.8);
  EXPECT_LT(length(place_of(sim_, 1) - Vec3{20, 20, 20}), 0.13);
  sim_.step({fly_to(Ids{2}, {20, 20, 20})});
  sim_.run(600);
  EXPECT_EQ(sim_.count(Status::kArrived), 2);
  EXPECT_EQ(velocity_of(sim_, 1), Vec2{});
}

TEST_F(FlyerOrders, ASettledObstacleTakesANewHeight) {
  const AddObstacle wall = block(1, {{30, 0, 0}, {31, 40, 1}});
  sim_.step({wall, flyers_at(1, "one", {{20, 20, 3}})});
  sim_.step({MoveObstacle{.id = 1, .shape = wall.shape, .z = {std::nullopt, 5}}, Drive{"one", {20, 0}}});
  sim_.run(60);
  EXPECT_NEAR(place_of(sim_, 1).x, 29.5, 0.003);
}

TEST_F(FlyerOrders, AWayThatOpensIsTakenAtOnceHoweverLongRetriesHaveBeenPutOff) {
  build_wall();
  sim_.step({block(1, {{29, 19, 19}, {31, 21, 21}}), AddObstacle{2, Circle{{5, 2}, 1}, {0.1F, 0}},
             flyers_at(1, "one", {{10, 10, 10}}), fly_to("one", {50, 10, 30})});
  ASSERT_TRUE(play_out(sim_, 300));
  sim_.run(900);
  sim_.step({RemoveObstacle{1}});
  sim_.run(17);
  EXPECT_EQ(sim_.status(1), Status::kMoving) << "a removal is still heeded at once";
  EXPECT_EQ(sim_.count(EventKind::kUnreachable), 1);
}

TEST_F(FlyerOrders, AnEscortIsTeleportedWithItsWalkers) {
  sim_.step({spawn_at(1, "party", {{5, 5}}), flyers_at(2, "party", {{15, 7, 9}})});
  sim_.step({Teleport{"party", {30, 20}}});
  EXPECT_EQ(place_of(sim_, 1), (Vec3{30, 20, 0}));
  EXPECT_EQ(place_of(sim_, 2), (Vec3{40, 22, 9}));
}

TEST_F(FlyerOrders, AQueryForAgentsInAVolumeHeedsTheirHeight) {
  sim_.step({spawn_at(1, "", {{5, 5}}), flyers_at(2, "", {{5, 5, 4}, {5, 5, 30}, {7.5F, 5, 32.5F}})});
  const Circle round{{5, 5}, 3};
  EXPECT_EQ(sim_.world.ask(AgentsIn{round}).agents, (Ids{1, 2, 3, 4}));
  EXPECT_EQ(sim_.world.ask(AgentsIn{round, {0, 5}}).agents, (Ids{1, 2}));
  EXPECT_EQ(sim_.world.ask(AgentsIn{round, {30, std::nullopt, true}}).agents, Ids{3});
}

TEST_F(FlyerOrders, AClimbCountsAsMotion) {
  QualityMeter meter(30);
  Commands commands{flyers_at(1, "", {{5, 5, 5}}), fly_to(Ids{1}, {5, 5, 35})};
  for (int tick = 0; tick < 30; ++tick, commands.clear())
    meter.observe(commands, sim_.world.step(commands), sim_.world);
  EXPECT_NEAR(meter.quality().top_speed_ratio, 1, 0.01);
  EXPECT_NEAR(meter.quality().last_motion_seconds, 1, 0.01);
}

// Three walls, each open at the other end from the last. One search takes several ticks of the default budget.
class FlyerMaze : public testing::Test {
 protected:
  static WorldSettings maze() {
    WorldSettings settings = open_ground({{0, 0}, {100, 60}});
    settings.map.obstacles = {Box{{40, 0}, {41, 54}}, Box{{55, 6}, {56, 60}}, Box{{70, 0}, {71, 54}}};
    settings.map.air.top = 20;
    settings.budgets.search_nodes = 20'000;
    return settings;
  }

  // The ticks until none is pending, with these commands for each.
  template <class CommandsAt>
  static int ticks_to_start(int count, const CommandsAt& commands_at) {
    Simulation sim(maze());
    sim.step({flyers_in(1, "flock", count, {{2, 2, 2}, {30, 30, 8}})});
    int tick = 0;
    for (sim.step(commands_at(0)); sim.count(Status::kPending) > 0 && tick < 300;) sim.step(commands_at(++tick));
    return tick;
  }

  static Commands once(int tick) { return tick == 0 ? Commands{fly_to("flock", kGoal)} : Commands{}; }
  static constexpr Vec3 kGoal{90, 10, 5};
};

TEST_F(FlyerMaze, AFlockStartsInAboutTheTimeOfAFewSearchesHoweverItIsOrdered) {
  const int alone = ticks_to_start(1, once);
  ASSERT_GE(alone, 2);
  EXPECT_LE(ticks_to_start(200, once), 3 * alone + 6);
  const auto one_by_one = [](int tick) {
    Commands commands;
    for (AgentId id = 1; id <= 200 && tick == 0; ++id) commands.emplace_back(fly_to(Ids{id}, kGoal));
    return commands;
  };
  EXPECT_LE(ticks_to_start(200, one_by_one), 3 * alone + 6);
}

TEST_F(FlyerMaze, AGoalThatIsNudgedOnEveryTickDelaysNobody) {
  const auto nudged = [](int tick) { return kGoal + Vec3{0.01F, 0, 0.01F} * static_cast<float>(tick); };
  const int alone = ticks_to_start(1, once);
  EXPECT_EQ(ticks_to_start(1, [&](int tick) { return Commands{fly_to("flock", nudged(tick))}; }), alone);
  // Nor does a change of members, which makes a new order.
  const auto changing = [&](int tick) { return Commands{fly_to(tick % 2 == 0 ? Ids{1, 2} : Ids{1}, nudged(tick))}; };
  EXPECT_LE(ticks_to_start(2, changing), 2 * alone);
}

TEST_F(FlyerMaze, AFlockWhoseSearcherLeavesStillArrivesAtAGoalThatHasMoved) {
  Simulation sim(maze());
  sim.step({flyers_in(1, "flock", 40, {{2, 2, 2}, {30, 30, 8}}), fly_to("flock", kGoal)});
  sim.step({Despawn{Ids{1}}});
  for (int step = 1; step <= 40; ++step)
    sim.step({fly_to("flock", kGoal + Vec3{0, 0.5F, 0} * static_cast<float>(step))});
  ASSERT_TRUE(play_out(sim, 3000));
  EXPECT_EQ(sim.count(Status::kArrived), 39);
  for (const AgentId id : sim.agents.id) EXPECT_LT(length(place_of(sim, id) - Vec3{90, 30, 5}), 4) << id;
}

TEST_F(FlyerOrders, FlyersOfOneOrderEachTakeTheWindowNearestToThem) {
  sim_.step(blocks({{{29, 0, 0}, {31, 3, 40}}, {{29, 7, 0}, {31, 33, 40}}, {{29, 37, 0}, {31, 40, 40}}}));
  sim_.step({flyers_at(1, "pair", {{20, 12, 20}, {20, 28, 20}}), fly_to("pair", {50, 20, 20})});
  float apart = 0;
  ASSERT_TRUE(play_out(sim_, 400, [&] { apart = std::max(apart, place_of(sim_, 2).y - place_of(sim_, 1).y); }));
  EXPECT_GT(apart, 26);
}

TEST_F(FlyerOrders, AFlyerDoesNotBorrowTheFailureOfOneThatIsShutOut) {
  build_wall();
  sim_.step({block(1, {{29, 19, 19}, {31, 21, 21}}), flyers_at(1, "all", {{27, 10, 10}, {33, 30, 30}}),
             block(2, {{35, 5, 5}, {36, 35, 35}}), fly_to("all", {40, 10, 10})});
  ASSERT_TRUE(play_out(sim_, 400));
  EXPECT_THAT(sim_.agents.status, testing::ElementsAre(Status::kUnreachable, Status::kArrived));
}

TEST_F(FlyerOrders, AFlyerDoesNotBorrowAFailureForAGoalThatReachesOutOfTheSealedPlace) {
  sim_.step(blocks({{{24, 14, 0}, {25, 26, 7}},
                    {{35, 14, 0}, {36, 26, 7}},
                    {{24, 14, 0}, {36, 15, 7}},
                    {{24, 25, 0}, {36, 26, 7}},
                    {{24, 14, 6}, {36, 26, 7}}}));
  sim_.step({flyers_at(1, "", {{10, 20, 3}, {10, 22, 3}}), fly_to(Ids{1}, {26, 20, 3})});
  while (sim_.status(1) == Status::kPending) sim_.step();
  sim_.step({move_to(Ids{2}, Vec2{26, 20})});  // at any height
  ASSERT_TRUE(play_out(sim_, 400));
  EXPECT_THAT(sim_.agents.status, testing::ElementsAre(Status::kUnreachable, Status::kArrived));
}

TEST_F(FlyerOrders, LoadingWithoutPlansDisplacesNobodyAndRepeatsNoBadNews) {
  build_wall();
  sim_.step({block(1, {{29, 19, 19}, {31, 21, 21}}), flyers_at(1, "one", {{5, 10, 10}}), fly_to("one", {50, 10, 30})});
  while (sim_.status(1) != Status::kPartial) sim_.step();
  World loaded(seal_snapshot(sim_.world.begin_save()(), kSimulationVersion + 1), kOneThread);
  std::vector<EventKind> kinds;
  for (int tick = 0; tick < 300; ++tick) {
    for (const Event& event : loaded.step().events) kinds.push_back(event.kind);
  }
  EXPECT_THAT(kinds,
              testing::Each(testing::AnyOf(EventKind::kOrdered, EventKind::kRouteFound, EventKind::kNearestPlace)));
  EXPECT_THAT(kinds, testing::Contains(EventKind::kNearestPlace));
}

TEST_F(FlyerMaze, AnEditThatRushesOneSearchCallsTheGoalUnreachableForNobodyElse) {
  WorldSettings settings = maze();
  settings.map.air.top = 100;  // so that a search needs more than a rushed one may take
  Simulation sim(settings);
  sim.step({flyers_in(1, "flock", 50, {{2, 2, 2}, {20, 20, 8}}), fly_to("flock", kGoal)});
  sim.step({block(1, {{2, 50, 0}, {3, 51, 1}})});
  while (sim.count(Status::kPending) > 0) sim.step();
  EXPECT_LE(sim.count(EventKind::kUnreachable), 1);
}

TEST_F(FlyerMaze, AMoveThatIsSentAgainAsUrgentGoesToTheFrontOfTheQueue) {
  Simulation sim(maze());
  Commands commands;
  for (AgentId id = 1; id <= 12; ++id) {  // of sizes that share nothing
    Spawn spawn = flyers_at(id, "", {{10, 4 * static_cast<float>(id), 5}});
    spawn.radius = 0.6F + 0.1F * static_cast<float>(id);
    commands.insert(commands.end(), {spawn, fly_to(Ids{id}, kGoal)});
  }
  sim.step(commands);
  Move again = fly_to(Ids{12}, kGoal);
  again.urgent = true;
  sim.step({again});
  while (sim.status(12) == Status::kPending) sim.step();
  EXPECT_GE(sim.count(Status::kPending), 6);
}

TEST_F(FlyerOrders, BadInputNamesItsField) {
  const auto message = [&](const Command& command) { return sim_.try_step({command}).results[0].message; };
  EXPECT_THAT(message(block(1, {{0, 0, 5}, {1, 1, 4}})), HasSubstr("add_obstacle.shape.height"));
  EXPECT_THAT(message(AddObstacle{.shape = Box{{0, 0}, {1, 1}}, .z = {1, std::nullopt, true}}), HasSubstr("sphere"));
  EXPECT_THAT(message(flyers_at(1, "", {{1, 1, NAN}})), HasSubstr("spawn.positions.z"));
  EXPECT_THAT(message(flyers_in(1, "", 50, {{1, 1, 1}, {2, 2, 2}})), HasSubstr("has room for"));
  EXPECT_THAT(message(SetProfile{.ignored = true}), HasSubstr("kind 0"));
  EXPECT_THAT(message(Drive{Ids{}, {}, INFINITY}), HasSubstr("drive.velocity.z"));
  EXPECT_EQ(sim_.world.agent_count(), 0U);
  EXPECT_THAT(message(flyers_at(1, "", {{5, 5, 5}})), "");
  EXPECT_THAT(message(Change{.agents = Ids{1}, .radius = 21}), HasSubstr("change.radius: no place in the air"));
}

}  // namespace
}  // namespace droveway::test
