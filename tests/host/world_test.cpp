#include <gmock/gmock.h>

#include <cfenv>
#include <limits>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "host/limits.h"
#include "tests/reference/geometry.h"
#include "tests/support/simulation.h"

namespace droveway::test {
namespace {

using reference::distance;
using testing::ElementsAre;
using testing::StartsWith;

const WorldSettings kYard = open_ground({{0, 0}, {30, 20}});

double least_spacing(const Simulation& sim) {
  double least = INFINITY;
  for (std::size_t a = 0; a < sim.agents.id.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b)
      least = std::min(least, distance(sim.position_in_row(a), sim.position_in_row(b)));
  }
  return least;
}

TEST(World, ListsAgentsInAscendingIdWhateverTheirAge) {
  constexpr AgentId kLast = std::numeric_limits<AgentId>::max();
  Simulation sim(kYard);
  sim.step({spawn_at(kLast, "", {{1, 1}}), spawn_at(50, "", {{3, 1}, {5, 1}}), spawn_at(0, "", {{7, 1}})});
  sim.step({Despawn{Ids{50}}});
  sim.step({spawn_at(70, "", {{9, 1}}), spawn_at(7, "", {{11, 1}})});
  EXPECT_THAT(sim.agents.id, ElementsAre(0, 7, 51, 70, kLast));
  EXPECT_THAT(sim.agents.x, ElementsAre(7, 11, 5, 9, 1));
  EXPECT_EQ(sim.last.tick, 3U);
}

TEST(World, AnAgentRemovedOnArrivalIsLastSeenOnTheTickItArrives) {
  Simulation sim(kYard);
  sim.step({spawn_at(1, "a", {{2, 10}}), leave_by("a", Box{{7.95F, 0}, {12, 20}})});
  ASSERT_TRUE(sim.settle(100));
  EXPECT_EQ(sim.last.tick, 60U);  // 5.95 m at 0.1 m a tick
  ASSERT_EQ(sim.last.events.size(), 1U);
  EXPECT_EQ(sim.last.events[0].kind, EventKind::kArrived);
  EXPECT_TRUE(sim.last.events[0].position == sim.position(1));
  EXPECT_GE(sim.position(1).x, 7.95F);

  sim.step({move_to("a", Vec2{1, 1})});  // an order to a group that has left succeeds
  EXPECT_THAT(sim.agents.id, ElementsAre());
}

TEST(World, AnIdRespawnedInOneTickKeepsNothingOfItsFormerSelf) {
  Simulation sim(kYard);
  sim.step({spawn_at(1, "old", {{2, 2}, {2, 6}}), move_to("old", Vec2{28, 4})});
  sim.step({Despawn{Ids{1}}, spawn_at(1, "new", {{15, 15}}), Hold{"old"}});
  EXPECT_THAT(sim.agents.id, ElementsAre(1, 2));
  EXPECT_THAT(sim.agents.status, ElementsAre(Status::kIdle, Status::kHolding));
  EXPECT_TRUE(sim.position(1) == (Vec2{15, 15}));
}

TEST(World, DriveIgnoresMaxSpeedAndSteerObeysIt) {
  Simulation sim(kYard);
  sim.step({spawn_at(1, "", {{2, 2}, {2, 16}}), Drive{Ids{1}, {9, 0}}, Steer{Ids{2}, {9, 0}}});
  sim.run(29);
  EXPECT_NEAR(sim.position(1).x, 11, 1e-3);
  EXPECT_NEAR(sim.position(2).x, 5, 1e-3);
  sim.step({Stop{Ids{1, 2}}});
  EXPECT_THAT(sim.agents.vx, ElementsAre(0, 0));
  EXPECT_EQ(sim.count(Status::kIdle), 2);
}

TEST(World, HeldAndDrivenAgentsNeverYield) {
  Simulation sim(kYard);
  sim.step({spawn_at(1, "", {{12, 10}, {25, 12}}), Hold{Ids{1}}, Drive{Ids{2}, {-2, 0}},
            spawn_in(10, "crowd", 40, Box{{1, 7}, {10, 14}}), move_to("crowd", Vec2{28, 11})});
  sim.run(239);
  EXPECT_TRUE(sim.position(1) == (Vec2{12, 10}));
  EXPECT_LT(distance(sim.position(2), {9, 12}), 1e-3);
}

TEST(World, FieldAndNamedAgentsAvoidEachOther) {
  for (const Avoidance avoidance : {Avoidance::kCrowd, Avoidance::kPlainOrca}) {
    Simulation sim(open_ground({{0, 0}, {30, 20}}, 0.5F, avoidance));
    sim.step({spawn_in(1, "crowd", 20, Box{{3, 7}, {10, 13}}), spawn_in(100, "named", 4, Box{{20, 8}, {26, 12}}),
              leave_by("crowd", Box{{28, 0}, {30, 20}}, Planner::kFlowField),
              leave_by("named", Box{{0, 0}, {2, 20}}, Planner::kAStar)});
    double closest = INFINITY;
    for (int tick = 0; tick < 900; ++tick) {
      sim.step();
      closest = std::min(closest, least_spacing(sim));
    }
    EXPECT_GT(closest, 0.8 * 0.9);
    EXPECT_EQ(sim.count(EventKind::kArrived), 24);
  }
}

TEST(World, TheHashFollowsAgentsObstaclesAndOrders) {
  const auto hash_after = [](const Commands& commands) { return Simulation(kYard).step(commands).state_hash; };
  const Spawn one = spawn_at(1, "a", {{2, 2}});
  const Spawn two = spawn_at(2, "b", {{9, 9}});
  EXPECT_EQ(hash_after({one, two}), hash_after({two, one}));
  EXPECT_NE(hash_after({one}), hash_after({spawn_at(2, "a", {{2, 2}})}));
  EXPECT_NE(hash_after({one}), hash_after({spawn_at(1, "a", {{2, 2.001F}})}));
  EXPECT_NE(hash_after({one}), hash_after({one, Hold{"a"}}));
  EXPECT_NE(hash_after({one}), hash_after({one, AddObstacle{1, Circle{{20, 10}, 1}}}));
}

TEST(Scatter, FillsItsAreaClearOfWallsAndOfOtherAgents) {
  const Polygon area{{{-2, 1}, {20, 1}, {20, 15}, {10, 8}, {-2, 15}}};
  const Circle pillar{{6, 5}, 2};
  reference::Scenery scenery(kYard.map);
  scenery.add(1, pillar);
  for (const std::uint32_t count : {30U, 230U}) {  // the second needs tight packing
    Simulation sim(kYard);
    sim.step({AddObstacle{1, pillar}, spawn_at(1, "all", {{15, 4}}), spawn_in(2, "all", count, area), Hold{"all"}});
    ASSERT_EQ(sim.agents.id.size(), count + 1);
    EXPECT_EQ(sim.count(EventKind::kPushedOut), 0);
    EXPECT_GT(least_spacing(sim), 0.8 - 1e-4);
    for (const AgentId id : sim.agents.id) {
      EXPECT_TRUE(reference::Solid(area).encloses(reference::exact(sim.position(id))));
      EXPECT_GT(scenery.clearance(sim.position(id)), 0.4 - 1e-4);
    }
  }
}

TEST(Scatter, FollowsItsSeed) {
  const auto places = [](std::uint64_t seed) {
    Spawn spawn = spawn_in(1, "", 20, kYard.map.bounds);
    spawn.scatter->seed = seed;
    Simulation sim(kYard);
    sim.step({spawn});
    return sim.agents.x;
  };
  EXPECT_EQ(places(5), places(5));
  EXPECT_NE(places(5), places(6));
}

struct BadCommand {
  Command command;
  const char* field;
  Refusal refusal = Refusal::kInvalidValue;
};

std::vector<BadCommand> bad_commands() {
  const Box patch{{20, 2}, {24, 6}};
  Spawn both = spawn_in(50, "", 1, patch);
  both.positions = {{3, 3}};
  return {
      {AddObstacle{9, Vec2{1, 1}}, "add_obstacle.shape"},
      {AddObstacle{9, Box{{NAN, 0}, {1, 1}}}, "add_obstacle.shape.box.min.x"},
      {AddObstacle{9, Box{{0, 0}, {1, 1e9F}}}, "add_obstacle.shape.box.max.y"},
      {AddObstacle{9, Box{{2, 2}, {1, 3}}}, "add_obstacle.shape.box"},
      {AddObstacle{9, Circle{{1, 1}, -1}}, "add_obstacle.shape.circle.radius"},
      {AddObstacle{9, Circle{{1, INFINITY}, 1}}, "add_obstacle.shape.circle.center.y"},
      {AddObstacle{9, Polygon{{{0, 0}, {1, 1}}}}, "add_obstacle.shape.polygon.points"},
      {AddObstacle{9, Polygon{{{0, 0}, {1, 1}, {2, 2}}}}, "add_obstacle.shape.polygon.points"},
      {AddObstacle{9, Polygon{{{0, 0}, {1, NAN}, {2, 0}}}}, "add_obstacle.shape.polygon.points[1].y"},
      {AddObstacle{9, Polygon{{{0, 0}, {4, 3}, {4, 0}, {0, 2}}}}, "add_obstacle.shape.polygon.points"},
      {AddObstacle{9, Polygon{std::vector<Vec2>(limits::kPolygonPoints + 1)}}, "add_obstacle.shape.polygon.points",
       Refusal::kOverLimit},
      {AddObstacle{1, patch}, "add_obstacle.id", Refusal::kDuplicateId},
      {RemoveObstacle{9}, "remove_obstacle.id", Refusal::kUnknownId},
      {spawn_at(50, "", {{3, 3}}, -0.4F), "spawn.radius"},
      {spawn_at(50, "", {{3, 3}}, NAN), "spawn.radius"},
      {spawn_at(50, "", {{3, 3}}, 17), "spawn.radius"},
      {spawn_at(50, "", {{3, 3}}, 12), "spawn.radius", Refusal::kNoRoom},
      {spawn_at(50, "", {{3, 3}}, 0.4F, -1), "spawn.max_speed"},
      {spawn_at(50, "", {{3, 3}}, 0.4F, 1e6F), "spawn.max_speed"},
      {spawn_at(50, "", {{3, 3}, {NAN, 3}}), "spawn.positions[1].x"},
      {spawn_at(50, "", {{3, 3}, {31, 3}}), "spawn.positions[1]"},
      {spawn_at(50, "", {}), "spawn"},
      {both, "spawn"},
      {spawn_at(0, "", {{3, 3}, {4, 4}}), "spawn.first_id", Refusal::kDuplicateId},
      {spawn_at(std::numeric_limits<AgentId>::max(), "", {{3, 3}, {4, 4}}), "spawn.first_id"},
      {spawn_at(50, std::string(limits::kGroupNameBytes + 1, 'g'), {{3, 3}}), "spawn.group", Refusal::kOverLimit},
      {spawn_in(50, "", 0, patch), "spawn.scatter.count"},
      {spawn_in(50, "", 1, Vec2{3, 3}), "spawn.scatter.area"},
      {spawn_in(50, "", 100, patch), "spawn.scatter.area", Refusal::kNoRoom},
      {spawn_in(50, "", 100, patch, 3), "spawn.scatter.area", Refusal::kNoRoom},
      {spawn_in(50, "", limits::kAgents, patch), "spawn", Refusal::kOverLimit},
      {Despawn{"nobody"}, "despawn.agents.group", Refusal::kUnknownId},
      {move_to("nobody", patch), "move.agents.group", Refusal::kUnknownId},
      {move_to("crowd", Vec2{NAN, 0}), "move.goal.point.x"},
      {Stop{"nobody"}, "stop.agents.group", Refusal::kUnknownId},
      {Hold{""}, "hold.agents.group", Refusal::kUnknownId},
      {Drive{"crowd", {0, NAN}}, "drive.velocity.y"},
      {Drive{"crowd", {400, 400}}, "drive.velocity"},
      {Drive{"nobody", {400, 0}}, "drive.agents.group", Refusal::kUnknownId},
      {Steer{"crowd", {-INFINITY, 0}}, "steer.preferred_velocity.x"},
  };
}

TEST(BadInput, ACommandIsRefusedByNameAndChangesNothing) {
  const Commands start{AddObstacle{1, Box{{14, 4}, {15, 16}}}, spawn_in(1, "crowd", 12, Box{{8, 6}, {13, 14}}),
                       spawn_in(20, "named", 3, Box{{16, 6}, {19, 14}}), move_to("crowd", Vec2{28, 10}),
                       move_to("named", Vec2{2, 10})};
  const Command before = Hold{Ids{2}};
  const Command after = spawn_at(60, "", {{25, 18}});
  for (const BadCommand& bad : bad_commands()) {
    SCOPED_TRACE(bad.field);
    Simulation troubled(kYard);
    Simulation calm(kYard);
    for (Simulation* sim : {&troubled, &calm}) {
      sim->step(start);
      sim->run(5);
    }
    calm.step({before, after});
    const std::vector<CommandResult> results = troubled.try_step({before, bad.command, after}).results;
    ASSERT_EQ(results.size(), 3U);
    EXPECT_EQ(results[0].refusal, Refusal::kNone);
    EXPECT_EQ(results[1].refusal, bad.refusal);
    EXPECT_THAT(results[1].message, StartsWith(bad.field));
    EXPECT_EQ(results[2].refusal, Refusal::kNone);
    for (int tick = 0; tick < 10; ++tick) {
      ASSERT_TRUE(same_tick(troubled, calm));
      troubled.step();
      calm.step();
    }
  }
}

TEST(BadInput, ASpawnWithNoRoomMakesNoOtherAgentReplan) {
  // A route is planned afresh whenever the ground seems to have opened, and not otherwise.
  const Commands start{AddObstacle{1, Box{{14, 4}, {15, 16}}}, spawn_in(1, "named", 7, Box{{2, 6}, {8, 14}}),
                       move_to("named", Vec2{28, 10})};
  const Command shut = AddObstacle{2, Box{{14, 16}, {15, 20}}};
  const Command open = RemoveObstacle{2};
  Simulation troubled(kYard);
  Simulation calm(kYard);
  troubled.step(start);
  calm.step(start);
  for (int tick = 0; tick < 200; ++tick) {
    ASSERT_EQ(troubled.try_step({shut, spawn_at(50, "", {{3, 3}}, 12), open}).results[1].refusal, Refusal::kNoRoom);
    calm.step({shut, open});
    ASSERT_TRUE(same_tick(troubled, calm));
  }
}

TEST(BadInput, WorldSettingsAreRefusedByName) {
  const auto complaint = [](const WorldSettings& settings) -> std::string {
    try {
      return World(settings, kOneThread).backend_name();
    } catch (const InputError& error) {
      return error.what();
    }
  };
  const Box bounds = kYard.map.bounds;
  EXPECT_THAT(complaint({.tick_rate = 0, .map = kYard.map}), StartsWith("world.tick_rate"));
  EXPECT_THAT(complaint({.tick_rate = NAN, .map = kYard.map}), StartsWith("world.tick_rate"));
  EXPECT_THAT(complaint(open_ground({})), StartsWith("world.map.bounds"));
  EXPECT_THAT(complaint(open_ground({{0, 0}, {1e9F, 1}})), StartsWith("world.map.bounds.max.x"));
  EXPECT_THAT(complaint(open_ground(bounds, 0)), StartsWith("world.map.cell_size"));
  EXPECT_THAT(complaint(open_ground({{0, 0}, {30000, 30000}}, 0.01F)), StartsWith("world.map.cell_size"));
  EXPECT_THAT(complaint({.map = {.bounds = bounds, .cells = {.columns = 2, .rows = 2, .blocked = {1}}}}),
              StartsWith("world.map.cells"));
}

// Rounding toward zero changes nearly every sum. Flushing changes the tiny velocity.
TEST(FloatMode, TheCallersDoesNotChangeAHashAndIsPutBack) {
  const Commands start{spawn_in(1, "crowd", 2100, Box{{1, 1}, {59, 59}}), move_to("crowd", Vec2{70, 30}),
                       spawn_at(5000, "creeper", {{75, 5}}), Drive{"creeper", {1e-40F, 0}}};
  const auto hash_after_a_while = [&] {
    World world(open_ground({{0, 0}, {80, 60}}), cpu(InstructionSet::kBest, 2));
    world.step(start);
    while (world.tick() < 5) world.step();
    return World(world.save(), kOneThread).step().state_hash;
  };
  const std::uint64_t expected = hash_after_a_while();

  std::fenv_t standard;
  std::fegetenv(&standard);
  std::fesetround(FE_TOWARDZERO);
#ifdef __SSE__
  constexpr unsigned kFlushDenormals = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushDenormals);
#endif
  const std::uint64_t hash = hash_after_a_while();
  EXPECT_EQ(std::fegetround(), FE_TOWARDZERO);
#ifdef __SSE__
  EXPECT_EQ(_mm_getcsr() & kFlushDenormals, kFlushDenormals);
#endif
  std::fesetenv(&standard);
  EXPECT_EQ(hash, expected);
}

}  // namespace
}  // namespace droveway::test
