// What passes between the host and a GPU, by the executor's counters.

#include <gtest/gtest.h>

#include <numeric>

#include "host/shape_math.h"
#include "tests/simt/runtime.h"
#include "tests/support/simulation.h"

namespace droveway::test {
namespace {

constexpr std::uint64_t kBudgetBytes = 64 << 10;

template <class Work>
simt::Counters cost_of(const Work& work) {
  const simt::Counters before = simt::counters();
  work();
  simt::Counters cost = simt::counters();
  for (const auto counter :
       {&simt::Counters::launches, &simt::Counters::graph_launches, &simt::Counters::graphs_recorded,
        &simt::Counters::synchronisations, &simt::Counters::allocations, &simt::Counters::bytes_to_device,
        &simt::Counters::bytes_to_host})
    cost.*counter -= before.*counter;
  return cost;
}

// Enough that their rows are several times the budget.
class Marchers : public testing::Test {
 protected:
  static constexpr int kAgents = 6000;

  void SetUp() override {
    step({spawn_in(1, "all", kAgents, Box{{0, 0}, {200, 200}}, 0.3F), move_to("all", Vec2{250, 100}),
          spawn_at(9000, "named", {{220, 3}}), move_to("named", Vec2{220, 200})});
    step({});
  }

  simt::Counters step(const Commands& commands, const Glance& glance = {}) {
    const simt::Counters cost = cost_of([&] { gpu_.step(commands, {}, glance); });
    EXPECT_EQ(gpu_.state_hash(), cpu_.step(commands).state_hash);
    return cost;
  }

  const WorldSettings settings_ = open_ground({{0, 0}, {1000, 1000}}, 4);
  World gpu_{settings_, kEmulatedCuda};
  World cpu_{settings_, kOneThread};
};

TEST_F(Marchers, ASteadyTickIsOneGraphAndOneWaitAndMovesFewBytes) {
  step({});
  const simt::Counters cost = step({});
  EXPECT_EQ(cost.graph_launches, 1U);
  EXPECT_EQ(cost.synchronisations, 1U);
  EXPECT_EQ(cost.allocations, 0U);
  EXPECT_LE(cost.bytes_to_device, 1024U);
  EXPECT_LE(cost.bytes_to_host, kBudgetBytes);
}

TEST_F(Marchers, ReplacingOneInAThousandRecordsNoNewGraph) {
  for (AgentId id = 1; id < 20; id += 6) {
    // The count rises and falls, and the mean radius changes.
    const simt::Counters cost =
        step({Despawn{Ids{id, id + 1, id + 2, id + 3, id + 4, id + 5}},
              spawn_in(10'000 + 10 * id, "new", id < 10 ? 8 : 4, Box{{300, 1}, {360, 31}}, 0.7F)});
    EXPECT_EQ(cost.graphs_recorded, 0U);
    EXPECT_EQ(cost.graph_launches, 1U);
  }
}

TEST_F(Marchers, CommandsAndQueriesFetchOnlyTheRowsThatTheyNeed) {
  Ids some(200);
  std::iota(some.begin(), some.end(), 100);
  for (const Command& command :
       Commands{Stop{some}, Drive{some, {1, 0}}, Teleport{some, {120, 120}}, Follow{Ids{1}, 2}, Despawn{some}}) {
    const simt::Counters cost = step({command});
    EXPECT_LE(cost.synchronisations, 3 + cost.allocations) << command.index();  // a table that grows waits too
    EXPECT_LE(cost.bytes_to_host, 2 * kBudgetBytes) << command.index();
  }
  const AgentsIn query{Circle{{50, 50}, 12}};
  Answer answer;
  const simt::Counters cost = cost_of([&] { answer = gpu_.ask(query); });
  EXPECT_EQ(answer.agents, cpu_.ask(query).agents);
  EXPECT_GT(answer.agents.size(), 30U);
  EXPECT_EQ(cost.synchronisations, 1U);
  EXPECT_LE(cost.bytes_to_host, 2 * kBudgetBytes);
}

TEST_F(Marchers, DrivingOrSteeringAgainFetchesNothing) {
  for (const Command& command : Commands{Drive{"all", {1, 0}}, Steer{"all", {1, 0}}}) {
    step({command});
    const simt::Counters cost = step({command});
    EXPECT_EQ(cost.synchronisations, 1U);
    EXPECT_LE(cost.bytes_to_host, kBudgetBytes);
  }
}

TEST_F(Marchers, ChasingATargetAndDroppingCratesFetchOnlyTheAgentsConcerned) {
  step({Drive{Ids{9000}, {0, 40}}, Follow{"all", 9000}});  // its field is redirected every 6 ticks
  step({});
  step({});
  for (ObstacleId id = 1; id <= 12; ++id) {
    const Commands crate{AddObstacle{id, Circle{{600, 40 * static_cast<float>(id)}, 1}}};
    EXPECT_LE(step(id % 4 == 0 ? crate : Commands{}).bytes_to_host, 2 * kBudgetBytes) << id;
  }
}

TEST_F(Marchers, ManyCratesAllRoundACrowdFetchOnlyThoseInTheirTiles) {
  Commands crates;
  for (int x = 64; x < 1000; x += 128) {
    for (int y = 64; y < 1000; y += 128) {
      if (x > 400 || y > 400) crates.emplace_back(AddObstacle{crates.size(), Circle{as_vector({x, y}), 2}});
    }
  }
  EXPECT_LE(step(crates).bytes_to_host, 2 * kBudgetBytes);
}

TEST(Traffic, NamedAgentsRoundCornersWithNoFurtherWait) {
  Commands commands{spawn_in(1, "all", 20, Box{{1, 1}, {8, 15}}, 0.3F), move_to("all", Vec2{46, 8}, Planner::kAStar)};
  for (int wall = 1; wall <= 5; ++wall) {
    const Vec2 foot{static_cast<float>(4 + 6 * wall), wall % 2 == 0 ? 0.0F : 6.0F};
    commands.emplace_back(AddObstacle{static_cast<ObstacleId>(wall), Box{foot, foot + Vec2{1, 10}}});
  }
  World gpu(open_ground({{0, 0}, {48, 16}}), kEmulatedCuda);
  gpu.step(commands);
  constexpr int kTicks = 240;
  const simt::Counters cost = cost_of([&] {
    for (int tick = 0; tick < kTicks; ++tick) gpu.step();
  });
  EXPECT_LE(cost.synchronisations, kTicks + cost.allocations);
  AgentColumns agents;
  gpu.read_agents(agents);
  EXPECT_GT(std::ranges::max(agents.x), 20);
}

TEST_F(Marchers, BeginningASaveFetchesNothing) {
  std::function<std::string()> finish;
  EXPECT_EQ(cost_of([&] { finish = gpu_.begin_save(); }).bytes_to_host, 0U);
  EXPECT_TRUE(finish() == cpu_.begin_save()());
}

TEST(Traffic, PositionsOnAMapOfAKilometreTakeSixBytesAndAHalf) {
  constexpr int kAgents = 40'000;
  World gpu(open_ground({{0, 0}, {1000, 1000}}, 4), kEmulatedCuda);
  const ColumnFormat format{.velocity = false, .status = false, .facing = false, .position_step = 0.02F};
  std::size_t frame_bytes = 0;
  const Glance frame = [&] {
    const PackedFrame packed = gpu.picture(format)->pack({format});
    frame_bytes = packed.parts[kX].size() + packed.parts[kY].size();
  };
  gpu.step(Commands{spawn_in(1, "all", kAgents, Box{{0, 0}, {1000, 1000}}, 0.3F), Steer{"all", {1, 0}}}, {}, frame);
  gpu.step({}, {}, frame);
  const simt::Counters cost = cost_of([&] { gpu.step({}, {}, frame); });
  EXPECT_GT(frame_bytes, 5U * kAgents);
  EXPECT_LE(cost.bytes_to_host, 6.5 * kAgents);
  EXPECT_EQ(cost.synchronisations, 1U);
  EXPECT_EQ(cost.allocations, 0U);
}

TEST(Traffic, AJamThatRefreshesItsFieldKeepsToOneWaitAndFewBytes) {
  World gpu(open_ground({{0, 0}, {96, 32}}), kEmulatedCuda);
  gpu.step(Commands{AddObstacle{1, Box{{10, 0}, {11, 15}}}, AddObstacle{2, Box{{10, 16.6F}, {11, 32}}},
                    spawn_in(1, "crowd", 120, Box{{2, 8}, {10, 24}}, 0.4F),
                    move_to("crowd", Vec2{94, 16}, Planner::kFlowField)});
  std::uint64_t plain_launches = ~std::uint64_t{0};
  std::uint64_t most_launches = 0;
  for (int tick = 0; tick < 70; ++tick) {
    const simt::Counters cost = cost_of([&] { gpu.step(); });
    EXPECT_LE(cost.bytes_to_device, kBudgetBytes) << tick;
    EXPECT_LE(cost.bytes_to_host, kBudgetBytes) << tick;
    EXPECT_TRUE(cost.synchronisations == 1 || cost.allocations > 0) << tick;
    plain_launches = std::min(plain_launches, cost.launches);
    most_launches = std::max(most_launches, cost.launches);
  }
  EXPECT_GT(most_launches, plain_launches + 4) << "no field was refreshed";
}

TEST(Bodies, AreFoundInABoxHoweverTheyGotThere) {
  const Box bounds{{0, 0}, {64, 64}};
  for (const BackendOptions& options : {kOneThread, kEmulatedCuda}) {
    Simulation sim(open_ground(bounds, 1), options);
    sim.step({spawn_at(900, "giant", {{8, 8}}, 4), spawn_in(1, "crowd", 200, bounds, 0.3F), Steer{"crowd", {-2, 1}},
              Drive{Ids{1, 2, 3, 900}, {60, 45}}});
    for (int tick = 0; tick < 8; ++tick) {
      const auto low = static_cast<float>(3 * tick);
      const Box box{{low, low}, {low + 17, low + 11}};
      Ids expected;
      for (const AgentId id : sim.agents.id) {
        if (contains(box, sim.position(id))) expected.push_back(id);
      }
      EXPECT_EQ(sim.world.ask(AgentsIn{box}).agents, expected) << tick;
      sim.step({Teleport{Ids{AgentId{20} + tick}, {low + 9, low + 9}}, Despawn{Ids{AgentId{50} + tick}}});
    }
  }
}

}  // namespace
}  // namespace droveway::test
