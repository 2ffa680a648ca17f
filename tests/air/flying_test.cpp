#include "tests/air/sky.h"
#include "tests/support/lockstep.h"

namespace droveway::test {
namespace {

constexpr Box3 kWindow{{29, 18, 18}, {31, 22, 22}};

// With no limit to their acceleration, and with one.
class Flocks : public testing::TestWithParam<float> {
 protected:
  static Spawn limited(Spawn spawn) {
    spawn.manner.max_acceleration = GetParam();
    return spawn;
  }

  // `clearance` takes a flyer's middle.
  void play(int seconds, const std::function<double(Vec3)>& clearance) {
    float overlap = 0;
    double least = kHuge;
    EXPECT_TRUE(play_out(sim_, 30 * seconds, [&] {
      overlap = std::max(overlap, deepest_overlap(sim_));
      for (std::size_t row = 0; row < sim_.agents.id.size(); ++row)
        least = std::min(least, clearance(place_in_row(sim_, row)));
    }));
    EXPECT_LT(overlap, 0.15);
    EXPECT_GT(least, kFlyerRadius - 0.003);
    EXPECT_EQ(sim_.count(EventKind::kPushedOut) + sim_.count(EventKind::kStuck), 0);
    RecordProperty("overlap", std::to_string(overlap));
    RecordProperty("seconds", static_cast<int>(sim_.last.tick / 30));
  }

  Simulation sim_{open_sky()};
};
INSTANTIATE_TEST_SUITE_P(Acceleration, Flocks, testing::Values(0.0F, 12.0F));

TEST_P(Flocks, TwoHundredSwapSidesOfASphere) {
  const Vec3 middle{30, 20, 20};
  std::vector<Vec3> places;
  for (int index = 0; index < 200; ++index) {
    const float z = (static_cast<float>(index) + 0.5F) / 100 - 1;
    places.push_back(middle + raised(at_angle(2.39996F * static_cast<float>(index)) * std::sqrt(1 - z * z), z) * 15);
  }
  Commands commands{sphere(1, middle, 4), limited(flyers_at(0, "all", places))};
  for (AgentId id = 0; id < 200; ++id) commands.emplace_back(fly_to(Ids{id}, middle * 2 - places[id]));
  sim_.step(commands);
  play(25, [&](Vec3 at) { return length(at - middle) - 4; });
  EXPECT_EQ(sim_.count(Status::kArrived), 200);
  sim_.run(60);
  for (AgentId id = 0; id < 200; ++id) EXPECT_LT(length(place_of(sim_, id) - (middle * 2 - places[id])), 1.5) << id;
}

TEST_P(Flocks, AHundredPassThroughOneWindow) {
  const std::vector<Box3> wall = wall_round(kWindow);
  sim_.step(blocks(wall));
  sim_.step(
      {limited(flyers_in(1, "all", 100, {{10, 4, 4}, {22, 16, 16}})), fly_out_by("all", {{50, 0, 0}, {60, 40, 40}})});
  play(30, [&](Vec3 at) {
    return distance_to(std::ranges::min(wall, {}, [&](const Box3& box) { return distance_to(box, at); }), at);
  });
  EXPECT_EQ(sim_.count(EventKind::kArrived), 100);
}

TEST_P(Flocks, TwoFlocksPassThroughOneWindowFromBothSides) {
  const std::vector<Box3> wall = wall_round(kWindow);
  sim_.step(blocks(wall));
  sim_.step({limited(flyers_in(1, "a", 50, {{10, 14, 14}, {22, 26, 26}})), fly_out_by("a", {{55, 0, 0}, {60, 40, 40}}),
             limited(flyers_in(101, "b", 50, {{38, 14, 14}, {50, 26, 26}})),
             fly_out_by("b", {{0, 0, 0}, {5, 40, 40}})});
  play(40, [&](Vec3 at) {
    return distance_to(std::ranges::min(wall, {}, [&](const Box3& box) { return distance_to(box, at); }), at);
  });
  EXPECT_EQ(sim_.count(EventKind::kArrived), 100);
}

TEST_P(Flocks, AFlockGathersRoundAPointAndStops) {
  sim_.step({limited(flyers_in(1, "all", 100, {{4, 4, 4}, {16, 16, 16}})), fly_to("all", {40, 20, 20})});
  play(20, [](Vec3 at) { return at.z; });
  EXPECT_EQ(sim_.count(Status::kArrived), 100);
  sim_.run(150);
  for (std::size_t row = 0; row < 100; ++row) {
    EXPECT_LT(length(place_in_row(sim_, row) - Vec3{40, 20, 20}), 6);
    EXPECT_EQ(raised({sim_.agents.vx[row], sim_.agents.vy[row]}, sim_.agents.vz[row]), Vec3{});
  }
}

TEST(Flying, KeepsItsLimitsOnACurveAndFacesItsWay) {
  Simulation sim(open_sky());
  sim.step(blocks(wall_round(kWindow)));
  Spawn spawn = flyers_at(1, "one", {{20, 5, 5}}, 10);
  spawn.manner.max_acceleration = 6;
  sim.step({spawn, fly_to("one", {40, 5, 35})});
  const auto velocity = [&] { return raised(velocity_of(sim, 1), sim.agents.vz[0]); };
  Vec3 before = velocity();
  float hardest = 0;
  float fastest = 0;
  ASSERT_TRUE(play_out(sim, 400, [&] {
    hardest = std::max(hardest, length(velocity() - std::exchange(before, velocity())) * 30);
    fastest = std::max(fastest, length(velocity()));
    const Vec3 facing{sim.agents.facing_x[0], sim.agents.facing_y[0], sim.agents.facing_z[0]};
    EXPECT_NEAR(length(facing), 1, 1e-3);
    EXPECT_TRUE(sim.last.tick < 20 || dot(facing, unit(velocity())) > 0.8) << sim.last.tick;
  }));
  EXPECT_LE(hardest, 6.1);
  EXPECT_NEAR(fastest, 10, 0.01);
  sim.run(30);
  EXPECT_LT(length(place_of(sim, 1) - Vec3{40, 5, 35}), kFlyerRadius);
}

TEST(Flying, AShutterClosingAheadReroutesItWithinThreeTicksAndNoOther) {
  for (const bool slides : {false, true}) {
    Simulation sim(open_sky());
    sim.step(blocks({{{29, 0, 0}, {31, 18, 40}},
                     {{29, 22, 0}, {31, 34, 40}},
                     {{29, 0, 0}, {31, 34, 18}},
                     {{29, 0, 22}, {31, 34, 40}}}));
    sim.step({flyers_at(1, "", {{5, 20, 20}, {5, 5, 5}}), fly_to(Ids{1}, {55, 20, 20}), fly_to(Ids{2}, {55, 38, 5})});
    AddObstacle shutter = block(1, {{28.5F, 18, 24}, {29, 22, 28}});
    shutter.climb = slides ? -12 : 0;
    sim.step({shutter});
    sim.run(slides ? 5 : 30);
    const auto route = [&](int row) { return sim.world.inspector().routes().at(row).corners; };
    EXPECT_EQ(route(0).size(), 1U);
    const std::vector<Spot> other = route(1);
    sim.step({MoveObstacle{.id = 1, .shape = shutter.shape, .z = 18}});
    sim.run(2);
    EXPECT_GT(std::ranges::max(route(0), {}, &Spot::y).y, 34);
    EXPECT_EQ(route(1), other);
    ASSERT_TRUE(play_out(sim, 600));
    EXPECT_EQ(sim.count(Status::kArrived), 2);
  }
}

TEST(Flying, AChaserCatchesASlowerTargetThatTurnsAtRandomTwiceASecond) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    Simulation sim(open_sky());
    Commands commands = blocks(wall_round(kWindow));
    for (ObstacleId id = 1; id < 20; ++id)
      commands.emplace_back(sphere(id, raised(random.point_in({{35, 5}, {55, 35}}), random.between(5, 35)), 2));
    Spawn chaser = flyers_at(2, "chaser", {{5, 5, 5}}, 8);
    chaser.manner.max_acceleration = 30;
    commands.insert(commands.end(), {flyers_at(1, "target", {{45, 20, 38}}, 6), chaser, Follow{"chaser", 1, 1.5F}});
    sim.step(commands);
    int awaited = 0;
    for (int tick = 0; tick < 600 && sim.count(EventKind::kArrived) == 0; ++tick) {
      const Vec3 way = unit(raised(random.direction(), random.between(-1, 1))) * 6;
      sim.step(tick % 15 == 0 ? Commands{Steer{"target", way.ground(), way.z}} : Commands{});
      awaited += sim.status(2) == Status::kPending ? 1 : 0;
    }
    EXPECT_EQ(sim.count(EventKind::kArrived), 1) << seed;
    EXPECT_LT(length(place_of(sim, 1) - place_of(sim, 2)), 1.51);
    EXPECT_LT(awaited, 3);
  }
}

TEST(Flying, AChaserMendsTheEndOfItsRouteAndKeepsTheRest) {
  Simulation sim(open_sky());
  sim.step(blocks(wall_round(kWindow)));
  sim.step({flyers_at(1, "target", {{45, 5, 5}}), flyers_at(2, "chaser", {{5, 5, 5}}, 0.1F), Follow{"chaser", 1, 1},
            Drive{"target", {0, 0}, 6}});
  const auto route = [&] { return sim.world.inspector().routes().at(0); };
  ASSERT_FALSE(route().is_awaited);
  const Spot first = route().corners.at(3);
  for (int tick = 0; tick < 150; ++tick) {
    sim.step();
    ASSERT_FALSE(route().is_awaited);
    EXPECT_EQ(route().corners.at(3), first);
    EXPECT_NEAR(route().corners.back().z, place_of(sim, 1).z, 1.4);
  }
}

// Flyers with every order over walkers, among obstacles that come and go, on a budget that keeps searches waiting.
Commands busy_sky(Random& random, int tick) {
  const auto point = [&] { return raised(random.point_in({{2, 2}, {58, 38}}), random.between(2, 38)); };
  if (tick == 0) {
    Commands commands = blocks(wall_round(kWindow));
    commands.insert(commands.end(), {flyers_in(1, "flock", 40, {{20, 14, 14}, {27, 26, 26}}),
                                     flyers_in(101, "hawks", 5, {{35, 4, 4}, {45, 16, 16}}),
                                     spawn_in(201, "walkers", 30, Box{{2, 2}, {20, 20}}), fly_to("flock", {40, 10, 10}),
                                     Follow{"hawks", 1, 2}, move_to("walkers", Vec2{20, 35}),
                                     Change{.agents = "hawks", .manner = {.max_acceleration = 20}}});
    return commands;
  }
  const auto id = static_cast<AgentId>(2 + tick / 5 % 39);
  switch (tick % 30) {
    case 3:
      return {fly_to(Ids{id}, point())};
    case 8:
      return {Hold{Ids{id}}};
    case 13: {
      AddObstacle ball = sphere(1000 + tick, point(), 2);
      ball.climb = tick % 60 == 13 ? 2 : 0;
      return {ball};
    }
    case 18:
      return {Teleport{Ids{id}, point().ground(), 20}, Steer{Ids{2}, {1, 2}, 3}};
    case 23:
      return {flyers_at(1000 + tick, "flock", {point()}), Despawn{Ids{id}}};
    case 28:
      return {tick % 90 == 28 ? Command(RemoveObstacle{static_cast<ObstacleId>(985 + tick)})
                              : MoveObstacle{static_cast<ObstacleId>(985 + tick)}};
    default:
      return {};
  }
}

WorldSettings short_of_nodes() {
  WorldSettings settings = open_sky();
  settings.map.cell_size = 1;
  settings.budgets.search_nodes = 300;
  return settings;
}

TEST(FlyingBits, EveryBackEndAgrees) {
  Lockstep worlds(short_of_nodes());
  Random random(1);
  for (int tick = 0; tick < 150; ++tick) ASSERT_TRUE(worlds.step(busy_sky(random, tick)));
  EXPECT_GT(std::ranges::count_if(worlds.first().agents.vz, [](float vz) { return vz != 0; }), 15);
}

TEST(FlyingBits, FlyersAloneAgreeToo) {
  Lockstep worlds(short_of_nodes());
  ASSERT_TRUE(worlds.step({flyers_in(1, "all", 70, {{4, 4, 4}, {10, 10, 10}}), fly_to("all", {7, 7, 7})}));
  for (int tick = 0; tick < 30; ++tick) ASSERT_TRUE(worlds.step({}));
  EXPECT_GT(worlds.first().count(Status::kArrived), 30);
}

TEST(FlyingBits, ASnapshotMidFlightRestoresToTheSameHashes) {
  Simulation sim(short_of_nodes());
  Random random(2);
  std::optional<World> copy;
  int with_searches = 0;
  for (int tick = 0; tick < 300; ++tick) {
    const Commands commands = busy_sky(random, tick);
    if (tick % 11 == 0) {
      copy.emplace(sim.world.save(), tick % 22 == 0 ? kOneThread : kEmulatedCuda);
      with_searches += sim.count(Status::kPending) > 0 ? 1 : 0;
    }
    ASSERT_EQ(sim.try_step(commands).state_hash, copy->step(commands).state_hash) << tick;
  }
  EXPECT_GT(with_searches, 1);
}

TEST(FlyingBits, WalkersMoveAsIfThereWereNoFlyers) {
  std::array<Simulation, 2> sims{Simulation(open_sky()), Simulation(open_sky())};
  for (Simulation& sim : sims)
    sim.step({spawn_in(1, "walkers", 80, Box{{2, 2}, {20, 20}}), move_to("walkers", Vec2{50, 30})});
  sims[0].step();
  sims[1].step({flyers_in(1001, "flock", 80, {{2, 2, 0}, {20, 20, 4}}), fly_to("flock", {50, 30, 1})});
  for (Simulation& sim : sims) sim.run(200);
  for (AgentId id = 1; id <= 80; ++id) ASSERT_EQ(sims[0].position(id), sims[1].position(id));
  EXPECT_TRUE(sims[0].agents.z.empty());
}

}  // namespace
}  // namespace droveway::test
