#include <gmock/gmock.h>

#include "host/shape_math.h"
#include "tests/routes/support.h"
#include "tests/support/random.h"

namespace droveway::test {
namespace {

TEST(NearestAgents, AreThoseThatSortingEveryAgentGives) {
  const Box bounds{{0, 0}, {200, 120}};
  for (const BackendOptions& backend : {kOneThread, kEmulatedCuda}) {
    Simulation sim(open_ground(bounds), backend);
    sim.step({spawn_in(0, "many", 300, bounds), of_faction(spawn_in(300, "few", 5, bounds), 3),
              AddObstacle{1, Circle{{50, 50}, 3}, {1, 0}}});
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
      NearestAgents query{random.point_in(widened(bounds, 100)), random.one_of({1U, 7U, 400U})};
      if (random.chance(0.5F)) query.within = random.between(0, 80);
      if (random.chance(0.5F)) query.factions = 1U << 3U;
      const auto distance = [&](AgentId id) { return length(sim.position_in_row(id) - query.point); };
      Ids expected = sim.agents.id;
      std::erase_if(expected, [&](AgentId id) {
        return distance(id) > query.within.value_or(kHuge) || (id < 300 && query.factions != kEveryFaction);
      });
      std::ranges::stable_sort(expected, {}, distance);
      expected.resize(std::min<std::size_t>(expected.size(), query.count));
      const Answer answer = sim.world.ask(query);
      EXPECT_EQ(answer.agents, expected);
      EXPECT_EQ(answer.found, !expected.empty());
    }
    EXPECT_THAT(sim.world.ask(AgentsIn{.area = bounds, .factions = 1U << 3U}).agents,
                testing::ElementsAre(300, 301, 302, 303, 304));
    EXPECT_EQ(sim.world.ask(NearestAgents{{}, 5000}).refusal, Refusal::kOverLimit);
    EXPECT_EQ(sim.world.ask(NearestAgents{{}, 1, -1.0F}).refusal, Refusal::kInvalidValue);
  }
}

TEST(NearestAgents, HeedHeightOnlyIfGivenOne) {
  Simulation sim(open_ground({{0, 0}, {20, 20}}));
  Spawn high = spawn_at(1, "", {{10, 10}});
  high.flies = true;
  high.z = {90};
  sim.step({high, spawn_at(2, "", {{15, 10}})});
  EXPECT_THAT(sim.world.ask(NearestAgents{{10, 10}, 2}).agents, testing::ElementsAre(1, 2));
  EXPECT_THAT(sim.world.ask(NearestAgents{.point = {10, 10}, .count = 2, .z = 0}).agents, testing::ElementsAre(2, 1));
}

TEST(BreakCost, MeansNothingToQueries) {
  Simulation sim(open_ground({{0, 0}, {20, 20}}));
  sim.step({AddObstacle{.id = 1, .shape = Box{{9, 0}, {10, 20}}, .break_cost = 1}, spawn_at(1, "one", {{5, 5}}),
            move_to("one", Vec2{15, 5})});
  EXPECT_EQ(sim.status(1), Status::kMoving);
  EXPECT_FALSE(sim.world.ask(IsReachable{kWalker, {5, 5}, {15, 5}}).found);
}

}  // namespace
}  // namespace droveway::test
