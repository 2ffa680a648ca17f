#include <gmock/gmock.h>

#include <array>

#include <deque>

#include "host/world/choose_backend.h"
#include "kernels/gpus.h"
#include "tests/simt/runtime.h"
#include "tests/support/lockstep.h"
#include "tests/support/random.h"
#include "tests/support/simulation.h"

namespace droveway::test {
namespace {

using testing::HasSubstr;

// Every command and kind of obstacle, by tick. The first ticks have exactly `count` agents, some of them
// overlapping or inside obstacles.
std::vector<Commands> busy_script(int count, const Box& bounds) {
  Random random(count);
  std::array<Ids, 6> teams;
  Commands start{AddObstacle{1, Box{{12, -1}, {13, 9}}}, AddObstacle{2, Circle{{8, 12}, 1.5F}},
                 AddObstacle{3, random.star({17, 13}, 3)},
                 // A ring with a slit too thin for anyone, so that its middle is unreachable.
                 AddObstacle{5, Polygon{{{1, 13},
                                         {5, 13},
                                         {5, 17},
                                         {1, 17},
                                         {1, 13.7F},
                                         {1.5F, 13.7F},
                                         {1.5F, 16.5F},
                                         {4.5F, 16.5F},
                                         {4.5F, 13.5F},
                                         {1, 13.5F}}}}};
  for (int index = 0; index < count; ++index) {
    const AgentId id = 5000 - index;
    const Vec2 position = random.point_in(index % 2 == 0 ? Box{{6, 6}, {16, 14}} : bounds);
    start.emplace_back(spawn_at(id, "", {position}, random.one_of({0.3F, 0.3F, 0.45F}), 6));
    teams[index % 12 < 6 ? index % 12 : 0].push_back(id);
  }
  start.insert(start.end(), {leave_by(teams[0], Polygon{{{14, 2}, {22, 3}, {21, 10}}}, Planner::kFlowField),
                             move_to(teams[1], Vec2{3, 4}, Planner::kAStar), Steer{teams[2], {-2, 1}},
                             Drive{teams[3], {7, -3}}, Hold{teams[4]}});
  return {start,
          {},
          {},
          {Despawn{teams[5]}, Stop{teams[3]}},
          {spawn_in(9000, "late", 5, bounds, 0.3F), move_to("late", Vec2{3, 15}, Planner::kAStar)},
          {},
          {AddObstacle{4, Box{{9, 5}, {11, 8}}}, RemoveObstacle{2}},
          {},
          {Despawn{"late"}, move_to(teams[4], Box{{2, 2}, {9, 9}}, Planner::kAStar)},
          {},
          {},
          {}};
}

struct Sizes {
  int agents;
  int columns;
  int rows;
};

class BackendsAgree : public testing::TestWithParam<Sizes> {};

TEST_P(BackendsAgree, OnEveryTickOfABusyScene) {
  const auto [count, columns, rows] = GetParam();
  const Box bounds{{0, 0}, {static_cast<float>(columns), static_cast<float>(rows)}};
  for (const Avoidance avoidance : {Avoidance::kCrowd, Avoidance::kPlainOrca}) {
    WorldSettings settings = open_ground(bounds, 1, avoidance);
    settings.tick_rate = 10;
    settings.map.cells = {.columns = 3, .rows = 2, .blocked = {0, 1, 0, 0, 0, 1}};
    Lockstep worlds(settings);
    for (const Commands& commands : busy_script(count, bounds)) ASSERT_TRUE(worlds.step(commands));
    EXPECT_GE(worlds.first().count(EventKind::kUnreachable), 5);
    EXPECT_GE(worlds.first().count(EventKind::kArrived), count / 100);
    EXPECT_GE(worlds.first().count(EventKind::kPushedOut), count / 100);
  }
}

INSTANTIATE_TEST_SUITE_P(AwkwardSizes, BackendsAgree,
                         testing::Values(Sizes{0, 32, 32}, Sizes{1, 32, 32}, Sizes{2, 33, 32}, Sizes{7, 32, 33},
                                         Sizes{9, 31, 20}, Sizes{31, 32, 32}, Sizes{33, 33, 33}, Sizes{127, 32, 32},
                                         Sizes{129, 65, 18}, Sizes{255, 32, 32}, Sizes{257, 32, 32},
                                         Sizes{1025, 32, 32}),
                         [](const testing::TestParamInfo<Sizes>& sizes) {
                           return std::to_string(sizes.param.agents) + "Agents";
                         });

TEST(Backends, AgreeWhenThousandsArriveInOneTick) {
  const Box bounds{{0, 0}, {96, 96}};
  Lockstep worlds(open_ground(bounds, 3));
  ASSERT_TRUE(worlds.step({spawn_in(1, "all", 4200, bounds), leave_by("all", bounds)}));
  EXPECT_EQ(worlds.first().count(EventKind::kArrived), 4200);
  ASSERT_TRUE(worlds.step({}));
  EXPECT_EQ(worlds.first().world.agent_count(), 0U);
}

TEST(Backends, AgreeOnAgentsThatShareOneSpot) {
  for (const Avoidance avoidance : {Avoidance::kCrowd, Avoidance::kPlainOrca}) {
    Lockstep worlds(open_ground({{0, 0}, {16, 16}}, 0.5F, avoidance));
    ASSERT_TRUE(worlds.step({spawn_at(1, "", std::vector<Vec2>(13, {8, 8}))}));
    for (int tick = 0; tick < 10; ++tick) ASSERT_TRUE(worlds.step({}));
    EXPECT_FALSE(worlds.first().position(1) == worlds.first().position(2));
  }
}

const WorldSettings kSmallWorld = open_ground({{0, 0}, {24, 6}}, 1);

Commands small_march() {
  return {AddObstacle{1, Circle{{8, 3}, 1}}, spawn_in(1, "crowd", 9, Box{{1, 1}, {6, 5}}),
          spawn_at(100, "named", {{10, 3}}), move_to("crowd", Vec2{22, 3}), move_to("named", Vec2{1, 3})};
}

TEST(CudaBackend, AWorldMovesToTheGpuOnceItIsLargeEnoughAndKeepsItsHashes) {
  // The queue keeps a field refreshing, which takes several ticks on the CPU.
  WorldSettings settings = open_ground({{0, 0}, {40, 16}});
  settings.budgets.field_tiles = 1;
  for (const int spawn_tick : {46, 47, 48}) {
    World growing(settings, {.kind = BackendKind::kCuda, .threads = 1, .gpu_from_agents = 100});
    World cpu(settings, kOneThread);
    const std::uint64_t launches = simt::counters().launches;
    for (int tick = 0; tick < 56; ++tick) {
      Commands commands;
      if (tick == 0) {
        commands = {AddObstacle{1, Box{{10, 0}, {11, 7}}}, AddObstacle{2, Box{{10, 8.6F}, {11, 16}}},
                    spawn_in(1, "crowd", 99, Box{{0, 0}, {10, 16}}, 0.4F),
                    move_to("crowd", Vec2{38, 8}, Planner::kFlowField)};
      }
      if (tick == spawn_tick) commands = {spawn_at(500, "", {{30, 3}})};
      ASSERT_EQ(growing.step(commands).state_hash, cpu.step(commands).state_hash) << tick;
      ASSERT_EQ(simt::counters().launches > launches, tick >= spawn_tick) << tick;
    }
    EXPECT_THAT(growing.backend_name(), HasSubstr("cuda"));
  }
}

TEST(Backends, AgreeOnAPileOfMoreThanAKeyShows) {
  Lockstep worlds(open_ground({{0, 0}, {16, 16}}));
  ASSERT_TRUE(worlds.step({spawn_at(1, "", std::vector<Vec2>(700, {8, 8}))}));
  for (int tick = 0; tick < 3; ++tick) ASSERT_TRUE(worlds.step({}));
}

// They are over three times the mean radius, and so are sorted into strips of their own.
TEST(Backends, AgreeOnGiantsInACrowd) {
  Lockstep worlds(open_ground({{0, 0}, {32, 32}}, 1));
  ASSERT_TRUE(worlds.step({spawn_at(500, "giants", {{8, 8}, {8, 24}}, 4),
                           spawn_in(1, "small", 150, Box{{1, 1}, {24, 31}}, 0.3F), Steer{"giants", {3, 0}},
                           Steer{"small", {-2, 0}}}));
  for (int tick = 0; tick < 10; ++tick) ASSERT_TRUE(worlds.step({}));
}

TEST(CudaBackend, EachFailedAllocationThrowsAndLeaksNothing) {
  const auto one_tick = [] {
    Simulation(open_ground({{0, 0}, {2, 2}}, 1), kEmulatedCuda)
        .step({spawn_at(1, "a", {{0.5F, 0.5F}}), move_to("a", Vec2{1.5F, 1.5F}, Planner::kFlowField)});
  };
  const simt::Counters before = simt::counters();
  one_tick();
  const auto needed = static_cast<int>(simt::counters().allocations - before.allocations);
  ASSERT_GT(needed, 10);
  for (int allowed = 0; allowed < needed; ++allowed) {
    simt::fail_allocation_after(allowed);
    EXPECT_THROW(one_tick(), BackendError) << "after " << allowed;
    EXPECT_EQ(simt::counters().live_allocations, before.live_allocations);
  }
  simt::fail_allocation_after(-1);
}

TEST(ChooseBackend, TheCrossoverIsTheFirstSizeAtWhichTheGpuIsFaster) {
  const auto cpu = [](int agents) { return 1e-7 * agents; };
  EXPECT_EQ(find_crossover(cpu, [](int agents) { return 3e-4 + 1e-8 * agents; }), 4096);  // the lines cross at 3,333
  int largest = 0;
  EXPECT_EQ(find_crossover(cpu, [&](int agents) { return 1e-5 * (largest = agents); }), std::nullopt);
  EXPECT_EQ(largest, 8192);  // the first to take over 50 ms
}

TEST(ChooseBackend, WorldsGoToTheLeastLoadedGpuAndKeepTheirHashes) {
  simt::set_device_count(3);
  const BackendOptions options = choose_backend(kEmulatedCuda).options;
  {
    World large(open_ground({{0, 0}, {64, 64}}, 1), options);
    large.step(Commands{spawn_in(1, "", 1500, Box{{0, 0}, {64, 64}}, 0.3F)});
    std::deque<World> small;
    for (const char* gpu : {"GPU 1", "GPU 2", "GPU 1", "GPU 2", "GPU 1", "GPU 2", "executor)"})
      EXPECT_THAT(small.emplace_back(kSmallWorld, options).backend_name(), HasSubstr(gpu));
    small.pop_front();
    EXPECT_THAT(World(kSmallWorld, options).backend_name(), HasSubstr("GPU 1"));

    World cpu(kSmallWorld, kOneThread);
    for (const Commands& commands : {small_march(), Commands{}, Commands{Teleport{"named", {3, 3}}}})
      EXPECT_EQ(small[0].step(commands).state_hash, cpu.step(commands).state_hash);
    EXPECT_TRUE(small[0].save() == cpu.save());
    EXPECT_EQ(small[0].picture()->pack({}).parts[kX], cpu.picture()->pack({}).parts[kX]);
  }
  for (const int gpu : {1, 2}) options.gpus->set_sound(gpu, false);
  simt::set_device_count(1);
}

TEST(ChooseBackend, AWorldThatOutgrowsTheCpuStaysThereIfTheGpuHasFailed) {
  Gpus gpus;
  gpus.set_sound(0, true);
  World growing(kSmallWorld, {.kind = BackendKind::kCuda, .threads = 1, .gpu_from_agents = 5, .gpus = &gpus});
  simt::set_broken(true);
  EXPECT_EQ(growing.step(small_march()).state_hash, World(kSmallWorld, kOneThread).step(small_march()).state_hash);
  simt::set_broken(false);
  EXPECT_EQ(gpus.census().lost, 1);
}

TEST(ChooseBackend, AutoTakesTheCpuAndSaysWhyWhenTheGpuFails) {
  simt::fail_allocation_after(0);
  const ChosenBackend chosen = choose_backend({.kind = BackendKind::kAuto, .threads = 3});
  EXPECT_EQ(chosen.options.kind, BackendKind::kCpu);
  EXPECT_EQ(chosen.options.threads, 3);
  EXPECT_THAT(chosen.reason, HasSubstr("allocating"));
}

TEST(ChooseBackend, AskingForAFailingGpuIsAnError) {
  simt::fail_allocation_after(0);
  EXPECT_THROW(choose_backend(kEmulatedCuda), BackendError);
}

TEST(ChooseBackend, AskingForTheCpuLeavesTheGpuAlone) {
  const simt::Counters before = simt::counters();
  const ChosenBackend chosen = choose_backend(kOneThread);
  EXPECT_EQ(chosen.options.kind, BackendKind::kCpu);
  EXPECT_EQ(chosen.reason, "");
  EXPECT_EQ(simt::counters().allocations, before.allocations);
}

TEST(ChooseBackend, AWorldRefusesAnUnsettledChoice) {
  EXPECT_THROW(Simulation(kSmallWorld, {.kind = BackendKind::kAuto}), BackendError);
}

}  // namespace
}  // namespace droveway::test
