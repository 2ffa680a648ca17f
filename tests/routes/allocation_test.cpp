// Counts what goes through operator new.
#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "host/routes/path_finder.h"
#include "tests/routes/support.h"

namespace {

std::atomic<std::int64_t> allocations;
std::atomic<std::int64_t> bytes_held;

void* counted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  ++allocations;
  bytes_held += static_cast<std::int64_t>(malloc_usable_size(memory));
  return memory;
}

[[gnu::noinline]] void release(void* memory) {
  bytes_held -= static_cast<std::int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) { return counted(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(memalign(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { release(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace droveway::test {
namespace {

TEST(Allocation, AWarmPathQueryMakesNone) {
  Random random(1);
  Map map{.bounds = {{0, 0}, {200, 200}}, .cell_size = 1, .cells = {200, 200}};
  for (int cell = 0; cell < 200 * 200; ++cell) map.cells.blocked.push_back(random.chance(0.2F) ? 1 : 0);
  PathFinder finder(map, 0.25F, 1);
  const auto allocations_of_a_pass = [&] {
    const std::int64_t before = allocations;
    Random ends(2);
    int found = 0;
    for (int query = 0; query < 400; ++query)
      found += finder.find(ends.point_in(map.bounds), ends.point_in(map.bounds)).empty() ? 0 : 1;
    const std::int64_t made = allocations - before;
    EXPECT_GT(found, 100);
    return made;
  };
  EXPECT_GT(allocations_of_a_pass(), 0);
  EXPECT_EQ(allocations_of_a_pass(), 0);
}

// A queue at a gate, so that congestion keeps a field refreshing, beside a named agent on a route and a sleeper.
TEST(Allocation, ASteadyTickMakesNone) {
  for (const Avoidance avoidance : {Avoidance::kCrowd, Avoidance::kPlainOrca}) {
    for (const int threads : {1, 2}) {
      World world(open_ground({{0, 0}, {200, 48}}, 0.5F, avoidance), cpu(InstructionSet::kBest, threads));
      world.step(Commands{AddObstacle{1, Box{{40, 0}, {41, 23}}}, AddObstacle{2, Box{{40, 25}, {41, 48}}},
                          spawn_in(1, "crowd", 1100, Box{{1, 1}, {39, 47}}, 0.4F), move_to("crowd", Vec2{198, 24}),
                          spawn_at(5000, "named", {{45, 2}}), move_to("named", Vec2{198, 46}, Planner::kAStar),
                          spawn_at(5001, "", {{100, 46}})});
      while (world.tick() < 400) world.step();
      AgentColumns agents;
      world.read_agents(agents);
      const std::int64_t before = allocations;
      for (int tick = 0; tick < 100; ++tick) world.step();
      EXPECT_EQ(allocations - before, 0) << threads << " threads";
      // A frame takes only its picture's handle, and a count of holders for each of two blocks that are used again.
      world.read_agents(agents);
      EXPECT_LE(allocations - before, 3) << threads << " threads";
      EXPECT_GT(std::ranges::count_if(agents.status, [](Status s) { return is_under_way(s); }), 1000);
    }
  }
}

TEST(Allocation, AnAgentTakesAtMost256Bytes) {
  constexpr int kAgents = 50'000;
  const auto bytes_with = [](int agents) {
    const std::int64_t before = bytes_held;
    World world(open_ground({{0, 0}, {320, 320}}, 8), kOneThread);
    world.step(Commands{spawn_in(1, "all", agents, Box{{1, 1}, {300, 319}}, 0.4F), move_to("all", Vec2{318, 160})});
    for (int tick = 0; tick < 3; ++tick) world.step();
    return bytes_held - before;
  };
  EXPECT_LE(bytes_with(2 * kAgents) - bytes_with(kAgents), 256 * kAgents);
}

TEST(Allocation, AHundredThousandObstaclesAddedAndRemovedLeakNothing) {
  constexpr ObstacleId kEachRound = 2000;
  World world(open_ground({{0, 0}, {100, 100}}), kOneThread);
  world.step(Commands{spawn_at(1, "", {{1, 1}})});
  Random random(1);
  std::int64_t held_early = 0;
  for (ObstacleId round = 0; round < 50; ++round) {
    Commands adding;
    Commands removing;
    for (ObstacleId id = round * kEachRound; id < (round + 1) * kEachRound; ++id) {
      adding.emplace_back(AddObstacle{
          id, Circle{random.point_in(id % 2 == 0 ? Box{{3, 3}, {100, 100}} : Box{{110, -500}, {900, 500}}), 0.3F}});
      removing.emplace_back(RemoveObstacle{id});
    }
    world.step(adding);
    ASSERT_EQ(world.inspector().obstacles().size(), kEachRound);
    world.step(removing);
    if (round == 9) held_early = bytes_held;
  }
  EXPECT_TRUE(world.inspector().obstacles().empty());
  // Less than a byte for each of the last 80,000. Some lists still find a new longest length.
  EXPECT_LT(bytes_held - held_early, 80'000);
}

}  // namespace
}  // namespace droveway::test
