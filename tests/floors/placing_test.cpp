#include <gmock/gmock.h>

#include "tests/floors/levels.h"
#include "tests/support/lockstep.h"

namespace droveway::test {
namespace {

using testing::HasSubstr;

TEST(Placing, AHundredTeleportsToJustAboveADeckOrRampAllLandOnIt) {
  const Level level = bridge();
  Simulation sim(level.world());
  sim.step({spawn_at(1, "one", {{1, 1}})});
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Vec2 point{random.between(15, 65), random.between(26, 34)};
    const float z = kDeck * std::min({1.0F, (point.x - 14) / 10, (66 - point.x) / 10});
    sim.step({Teleport{"one", point, z + random.between(0.01F, 1)}});
    // One at the very edge is moved in by its radius.
    EXPECT_NEAR(spot_of(sim, 1).z, z, 0.25) << point.x << ", " << point.y;
    EXPECT_LT(level.height_off(spot_of(sim, 1)), 0.1) << point.x << ", " << point.y;
    EXPECT_LT(distance(sim.position(1), point), std::abs(point.y - 30) < 3.2F ? 0.001 : 0.95)
        << point.x << ", " << point.y;
  }
}

TEST(Placing, AHeightPicksTheFloorUnderItAndNoneTheLowest) {
  Simulation sim(tower(3).world());
  Spawn spawn = spawn_at(0, "all", {{2, 2}, {4, 2}, {6, 2}, {8, 2}, {10, 2}, {12, 2}});
  spawn.z = {std::nullopt, -50, 2.2F, 2.8F, 4, 50};
  sim.step({spawn});
  EXPECT_THAT(sim.agents.z, testing::Pointwise(testing::FloatNear(0.05F), std::vector<float>{0, 0, 0, 3, 3, 6}));
}

TEST(Placing, AnAgentUnderANewObstacleIsPushedOutOnItsOwnFloor) {
  Simulation sim(bridge().world());
  sim.step({spawn_at(1, "", {{40, 30}}), at_height(spawn_at(2, "", {{40, 30}}), kDeck)});
  sim.step({AddObstacle{.id = 1, .shape = Box{{33, 25}, {48, 35}}, .z = kDeck}});
  EXPECT_EQ(sim.position(1), (Vec2{40, 30}));
  EXPECT_NEAR(spot_of(sim, 2).z, kDeck, 0.05);
  EXPECT_LT(sim.position(2).x, 33);
  ASSERT_EQ(sim.events.size(), 1U);
  EXPECT_EQ(sim.events[0].position, spot_of(sim, 2));
}

TEST(Placing, AnObstacleWithNoHeightIsOnEveryFloor) {
  Simulation sim(bridge().world());
  sim.step({spawn_at(1, "", {{40, 30}}), at_height(spawn_at(2, "", {{40, 30}}), kDeck)});
  sim.step({AddObstacle{1, Circle{{40, 30}, 1}}});
  EXPECT_EQ(sim.count(EventKind::kPushedOut), 2);
}

TEST(Placing, ACartRollsUpTheRampAndOverThoseBelow) {
  Simulation sim(bridge().world());
  sim.step({spawn_at(1, "", {{40, 30.1F}}), at_height(spawn_at(2, "", {{40, 30.1F}}), kDeck),
            AddObstacle{.id = 1, .shape = Circle{{10, 30}, 1}, .velocity = {3, 0}, .z = 0}});
  sim.run(360);
  EXPECT_EQ(sim.position(1), (Vec2{40, 30.1F}));
  EXPECT_GT(distance(sim.position(2), {40, 30.1F}), 1);
  sim.step({MoveObstacle{.id = 1}});
  sim.run(40);
  const auto is_hit = [&](float z) {
    return sim.world.ask(Raycast{.from = {50, 30}, .to = {44, 30}, .from_z = z}).found;
  };
  EXPECT_TRUE(is_hit(kDeck)) << "it has settled on the deck";
  EXPECT_FALSE(is_hit(0));
}

TEST(Placing, HoldingAgentsAndBarredAreasCloseOnlyTheirOwnFloor) {
  std::vector<Vec2> line(10);
  for (int place = 0; place < 10; ++place) line[place] = {40, 26.5F + 0.78F * static_cast<float>(place)};
  const Area barred{.shape = Box{{39, 25}, {41, 35}}, .open_to = 2, .z = kDeck};
  for (const Commands& closing :
       {Commands{at_height(spawn_at(1, "guards", line), kDeck), Hold{"guards"}}, Commands{SetArea{1, barred}}}) {
    Simulation sim(bridge().world());
    sim.step(closing);
    const auto cost = [&](float z) { return sim.world.ask(FindPath{kWalker, {30, 30}, {50, 30}, 0, z, z}).cost; };
    EXPECT_NEAR(cost(0), 20, 0.01);
    EXPECT_GT(cost(kDeck), 80);
  }
}

TEST(Placing, FlyersAreAboveTheFloorThatTheyArePutOnAndAWalkerFollowsOneThere) {
  Simulation sim(tower(3).world());
  Spawn drone = at_height(spawn_at(1, "drone", {{5, 5}}), 3);
  drone.flies = true;
  sim.step({drone, at_height(spawn_at(2, "one", {{15, 15}}), 3), Follow{"one", 1, 2}});
  EXPECT_NEAR(spot_of(sim, 1).z, 3.4, 0.02);
  ASSERT_TRUE(play_out(sim, 200));
  EXPECT_NEAR(spot_of(sim, 2).z, 3, 0.05);

  sim.step({Stop{"one"}, at_height(move_to("drone", Vec2{5, 5}), 6)});
  float farthest = 0;
  ASSERT_TRUE(play_out(sim, 900, [&] { farthest = std::max(farthest, sim.position(1).x); }));
  EXPECT_EQ(sim.status(1), Status::kArrived);
  EXPECT_GT(spot_of(sim, 1).z, 6);
  EXPECT_GT(farthest, 20) << "the mesh is solid, so it goes round the edge";
}

TEST(Placing, AMovingObstacleThatRisesThroughAFloorPushesThoseOnIt) {
  Simulation sim(bridge().world());
  sim.step({at_height(spawn_at(1, "", {{40, 30.1F}}), kDeck), spawn_at(2, "", {{40, 30.1F}}),
            AddObstacle{.id = 1, .shape = Circle{{30, 30}, 1}, .velocity = {3, 0}, .z = {3, 3}}});
  sim.run(150);
  EXPECT_GT(distance(sim.position(1), {40, 30.1F}), 1);
  EXPECT_EQ(sim.position(2), (Vec2{40, 30.1F}));
}

TEST(FloorQueries, AnswerForTheFloorAskedAbout) {
  const Level level = tower(3);
  Simulation sim(level.world());
  sim.step({spawn_at(1, "", {{5, 5}}), at_height(spawn_at(2, "", {{5, 5}}), 3)});
  const Answer path = sim.world.ask(FindPath{kWalker, {5, 5}, {5, 5}, 1, 0, 6});
  ASSERT_TRUE(path.found);
  EXPECT_NEAR(path.path.back().point.z, 6, 0.05);
  for (const Corner& corner : path.path) EXPECT_LT(level.height_off(corner.point), 0.1);
  // By the inner corners: 16 to the ramp, 12 up it, 14 round to the next, 12 up that, and 20 back.
  EXPECT_NEAR(path.cost, 77, 4);

  EXPECT_EQ(sim.world.ask(AgentsIn{Circle{{5, 5}, 1}, 3}).agents, Ids{2});
  EXPECT_EQ(sim.world.ask(AgentsIn{Circle{{5, 5}, 1}}).agents, (Ids{1, 2}));
  EXPECT_NEAR(sim.world.ask(NearestPoint{kWalker, {-3, 5}, 6}).point->z, 6, 0.05);
  const Answer ray = sim.world.ask(Raycast{.from = {22.5F, 2}, .to = {22.5F, 30}, .from_z = 0});
  EXPECT_NEAR(ray.point->y, 20, 0.3);
  EXPECT_NEAR(ray.point->z, 3, 0.05);
  int top = 0;
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    const Spot point = *sim.world.ask(RandomPoint{kWalker, {5, 5}, seed}).point;
    EXPECT_LT(level.height_off(point), 0.1);
    top += point.z > 5.9F ? 1 : 0;
  }
  EXPECT_NEAR(top, 30, 15);
}

TEST(FloorQueries, ExplainFindsTheNarrowRampOnAnotherFloor) {
  Simulation sim(tower(3).world());
  sim.step({AddObstacle{.id = 1, .shape = Box{{22.1F, 9}, {25, 11}}, .z = 4.5F}, spawn_at(1, "big", {{5, 5}}, 0.7F),
            at_height(move_to("big", Vec2{5, 5}), 6)});
  const Explanation why = sim.world.inspector().explain(1);
  ASSERT_EQ(why.cause, Cause::kTooWide) << why.text;
  EXPECT_NEAR(why.gap->position.y, 10, 1.2);
  EXPECT_NEAR(why.gap->position.z, 4.5, 0.5);
  EXPECT_NEAR(why.gap->width, 1, 0.3);
}

// Orders, edits and teleports on all floors of a tower.
Commands random_commands(Random& random, int tick) {
  const auto point = [&] { return Vec2{random.between(1, 23), random.between(1, 19)}; };
  const auto z = [&] { return random.between(0, 7); };
  if (tick == 0) {
    return {at_height(spawn_in(1, "0", 30, Box{{8, 1}, {19, 19}}, 0.3F, 6), 0),
            at_height(spawn_in(101, "1", 30, Box{{8, 1}, {19, 19}}, 0.4F, 6), 3),
            at_height(spawn_in(201, "2", 9, Box{{8, 1}, {19, 19}}, 0.3F, 6), 6),
            SetLink{1, {.from = {10, 10}, .to = {10, 10}, .capacity = 1, .from_z = 0, .to_z = 6}}};
  }
  const std::string group = std::to_string(tick % 3);
  if (tick < 4 || tick % 100 < 3)
    return {at_height(move_to(group, Circle{point(), 2}, group == "2" ? Planner::kAStar : Planner::kFlowField), z())};
  if (tick % 40 == 10)
    return {AddObstacle{static_cast<ObstacleId>(tick), Circle{point(), 0.5F}, {tick % 80 == 10 ? 1.0F : 0, 0}, z()}};
  if (tick % 40 == 20) return {Teleport{Ids{static_cast<AgentId>(1 + tick / 40)}, point(), z()}, Hold{Ids{101}}};
  return {};
}

TEST(FloorBits, EveryBackEndAgrees) {
  Lockstep worlds(tower(3).world());
  Random random(2);
  int on_ramps = 0;
  for (int tick = 0; tick < 240; ++tick) {
    ASSERT_TRUE(worlds.step(random_commands(random, tick)));
    for (const float z : worlds.first().agents.z) on_ramps += std::abs(std::fmod(z, 3) - 1.5) < 1 ? 1 : 0;
  }
  EXPECT_GT(on_ramps, 500);
}

TEST(FloorBits, ASnapshotGoesOnWithTheSameHashes) {
  const Level level = tower(3);
  Simulation sim(level.world());
  Random random(3);
  std::optional<World> copy;
  for (int tick = 0; tick < 600; ++tick) {
    const Commands commands = random_commands(random, tick);
    if (tick % 37 == 0) copy.emplace(sim.world.save(), kOneThread);
    ASSERT_EQ(sim.try_step(commands).state_hash, copy->step(commands).state_hash) << tick;
    AgentColumns columns;
    copy->read_agents(columns);
    ASSERT_EQ(columns.z, sim.agents.z);
  }
}

TEST(MapParts, CostsAndObstaclesOfTheMapCountAsAreasAndObstaclesDo) {
  WorldSettings settings = open_ground({{0, 0}, {20, 20}}, 1);
  settings.map.obstacles = {Box{{5, 0}, {6, 18}}};
  settings.map.costs = {20, 2, std::vector<std::uint8_t>(40, 48)};
  World world(settings, kOneThread);
  EXPECT_GT(world.ask(FindPath{kWalker, {2, 10}, {9, 10}}).cost, 17);
  EXPECT_FALSE(world.ask(IsReachable{{1.5F}, {2, 10}, {9, 10}}).found);
  EXPECT_NEAR(world.ask(FindPath{kWalker, {10.5F, 0.5F}, {10.5F, 5.5F}}).cost, 1.5 * 3 + 3.5,
              0.5);  // sampled twice a cell
}

TEST(MapParts, ImpossibleFloorsAreRefusedWithTheCause) {
  const auto refusal = [](const std::function<void(Floors&)>& spoil) -> std::string {
    WorldSettings settings = open_ground({{0, 0}, {2, 1}}, 1);
    settings.map.floors = {2, 1, 2, 0.5F, 2, 0, 0.1F, {1, 1, 31, 0}};
    spoil(settings.map.floors);
    try {
      const World world(settings, kOneThread);
    } catch (const InputError& error) {
      return error.what();
    }
    return "none";
  };
  EXPECT_EQ(refusal([](Floors&) {}), "none");
  EXPECT_THAT(refusal([](Floors& floors) { floors.levels[3] = 11; }), HasSubstr("head_room apart in column 1, row 0"));
  EXPECT_THAT(refusal([](Floors& floors) { floors.step_height = 1; }), HasSubstr("step_height must be under half"));
  EXPECT_THAT(refusal([](Floors& floors) { floors.levels.pop_back(); }), HasSubstr("has 3 cells, not 2 x 1 x 2"));
  EXPECT_THAT(refusal([](Floors& floors) { floors.count = 65; }), HasSubstr("the limit is 64"));
  EXPECT_THAT(refusal([](Floors& floors) { floors.unit = NAN; }), HasSubstr("floors.unit"));
}

}  // namespace
}  // namespace droveway::test
