#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "host/shape_math.h"
#include "service/stress/workload.h"

namespace droveway::stress {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::ThrowsMessage;

// A workload in a world, after its first tick. A refused command throws.
struct Playing {
  explicit Playing(const Recipe& recipe)
      : workload(make_workload(recipe)), world(workload.settings, {BackendKind::kCpu, 1}) {
    apply(workload.opening);
    first = agents;
  }

  void apply(const std::vector<Command>& commands) {
    last = world.step(commands);
    require_accepted(last);
    world.read_agents(agents);
    for (const Event& event : last.events) ++events[event.kind];
  }
  // Returns the script's commands for all those ticks.
  std::vector<Command> play(int ticks) {
    std::vector<Command> all;
    for (int tick = 0; tick < ticks; ++tick) {
      const std::vector<Command> commands = workload.script ? workload.script(last) : std::vector<Command>();
      apply(commands);
      all.insert(all.end(), commands.begin(), commands.end());
    }
    return all;
  }
  [[nodiscard]] Vec2 place(std::size_t row) const { return {agents.x[row], agents.y[row]}; }
  [[nodiscard]] Vec2 start(std::size_t row) const { return {first.x[row], first.y[row]}; }

  Workload workload;
  World world;
  StepResult last;
  AgentColumns first;
  AgentColumns agents;
  std::map<EventKind, int> events;
};

template <class Kind>
std::vector<Kind> only(const std::vector<Command>& commands) {
  std::vector<Kind> found;
  for (const Command& command : commands) {
    if (const auto* match = std::get_if<Kind>(&command)) found.push_back(*match);
  }
  return found;
}

float distance(Vec2 a, Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

class EveryWorkload : public testing::TestWithParam<std::string> {};

TEST_P(EveryWorkload, HasItsCountAndFollowsItsSeed) {
  const auto hash_for = [](int agents, std::uint32_t seed) {
    Playing run({GetParam(), agents, seed});
    run.play(3);
    EXPECT_EQ(run.world.agent_count(), agents);
    return run.last.state_hash;
  };
  const std::uint64_t hash = hash_for(kFewestAgents + 1, 1);
  EXPECT_EQ(hash_for(kFewestAgents + 1, 1), hash);
  if (GetParam() != "pile") {  // which has no places to choose
    EXPECT_NE(hash_for(kFewestAgents + 1, 2), hash);
  }
}

INSTANTIATE_TEST_SUITE_P(Stress, EveryWorkload, testing::ValuesIn(workload_names()));

TEST(Workloads, RefuseAnUnknownNameOrCount) {
  EXPECT_THAT([] { make_workload({"riot", 100}); }, ThrowsMessage<InputError>(HasSubstr("two-streams, siege")));
  EXPECT_THAT([] { make_workload({"siege", 19}); }, ThrowsMessage<InputError>(HasSubstr("not 19")));
  EXPECT_THAT([] { make_workload({"siege", kMostAgents + 1}); }, ThrowsMessage<InputError>(HasSubstr("not 4000001")));
}

TEST(Workloads, TwoStreamsPassThroughEachOther) {
  Playing run({"two-streams", 200});
  run.play(90);
  for (int half = 0; half < 2; ++half) {
    float eastward = 0;
    for (int row = half * 100; row < half * 100 + 100; ++row) eastward += (run.place(row) - run.start(row)).x / 100;
    EXPECT_GT(half == 0 ? eastward : -eastward, 2);
  }
}

TEST(Workloads, BothStreamsSetOffAtOnceHoweverSmallTheFieldBudget) {
  Workload workload = make_workload({"two-streams", 2000});
  workload.settings.budgets.field_tiles = 1;
  World world(workload.settings, {BackendKind::kCpu, 1});
  world.step(workload.opening);
  AgentColumns agents;
  world.read_agents(agents);
  EXPECT_THAT(agents.status, testing::Contains(Status::kMoving).Times(2000));
}

TEST(Workloads, BesiegersStartOutsideAndGetInThroughEveryGate) {
  Playing run({"siege", 300});
  Box castle;
  for (const AddObstacle& wall : only<AddObstacle>(run.workload.opening)) castle = hull(castle, bounds_of(wall.shape));
  for (int row = 0; row < 300; ++row) EXPECT_FALSE(contains(castle, run.place(row)));

  std::set<int> inside;
  std::set<std::pair<int, int>> gates;
  for (int tick = 0; tick < 600; ++tick) {
    run.play(1);
    for (int row = 0; row < 300; ++row) {
      if (!contains(widened(castle, -0.5F), run.place(row)) || !inside.insert(row).second) continue;
      gates.emplace(std::lround(run.agents.x[row] / 6), std::lround(run.agents.y[row] / 6));
    }
  }
  EXPECT_EQ(inside.size(), 300U);
  EXPECT_EQ(gates.size(), 8U);
}

TEST(Workloads, TheCityHasManyGoalsAndItsNamedAgentsGetNewErrands) {
  Playing run({"city", 500});
  const std::vector<Move> errands = only<Move>(run.play(450));
  EXPECT_EQ(run.world.inspector().fields(64).size(), 16U);
  EXPECT_GE(errands.size(), 5U);
  for (const Move& errand : errands) {
    EXPECT_THAT(std::get<std::vector<AgentId>>(errand.agents), testing::ElementsAre(testing::Lt(10U)));
  }
  EXPECT_EQ(run.events[EventKind::kUnreachable], 0);
  EXPECT_EQ(run.events[EventKind::kPushedOut], 0);
}

TEST(Workloads, ACityKeepsToTheLargestPartOfItsMap) {
  Recipe recipe{.name = "city", .agents = 60, .city_map = {10, 10, std::vector<std::uint8_t>(100)}};
  for (int row = 0; row < 10; ++row) recipe.city_map.blocked[row * 10 + 3] = 1;
  EXPECT_EQ(most_agents(recipe), 60);
  Playing run(recipe);
  run.play(30);
  EXPECT_THAT(run.agents.x, Each(testing::Gt(4)));
  EXPECT_EQ(run.events[EventKind::kUnreachable], 0);
  recipe.agents = 61;
  EXPECT_THAT([&] { make_workload(recipe); }, ThrowsMessage<InputError>(HasSubstr("room for 60 agents, not 61")));
}

TEST(Workloads, TheHordeGoesAfterEveryPlayerWhileADoorSwings) {
  constexpr AgentId kPlayers = 8;
  Playing run({"horde", 4000});
  const std::vector<Command> commands = run.play(300);
  EXPECT_EQ(only<AddObstacle>(commands).size() + only<RemoveObstacle>(commands).size(), 20U);
  const std::span targets = std::span(run.agents.target_id).subspan(kPlayers);
  EXPECT_THAT(std::set(targets.begin(), targets.end()), testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  EXPECT_GT(run.events[EventKind::kEngaged], 8);
  for (AgentId player = 0; player < kPlayers; ++player)
    EXPECT_NEAR(std::hypot(run.agents.vx[player], run.agents.vy[player]), 3, 0.01);
}

TEST(Workloads, InABattleMostHaveATargetAndSomeFall) {
  Playing run({"battle", 4000});
  run.play(run.workload.warm_up_ticks);
  const AgentColumns& agents = run.agents;
  EXPECT_GT(std::ranges::count(agents.status, Status::kEngaged), 800);
  int with_targets = 0;
  for (std::size_t row = 0; row < agents.id.size(); ++row)
    with_targets += agents.target_id[row] != agents.id[row] ? 1 : 0;
  EXPECT_GT(with_targets, 3500);
  EXPECT_THAT(agents.id.size(), testing::AllOf(testing::Gt(3600U), testing::Lt(3980U)));
}

TEST(Workloads, ChurnEditsTheMapAndReplacesAgentsOnEveryTick) {
  Playing run({"churn", 2000});
  for (int tick = 0; tick < 40; ++tick) {
    const AgentColumns before = run.agents;
    const std::uint64_t revision = run.last.map_revision;
    run.play(1);
    EXPECT_EQ(run.last.map_revision, revision + 1);
    ASSERT_EQ(run.agents.id.size(), 2000U);
    EXPECT_EQ(run.agents.id.front(), before.id.front() + 2);
    EXPECT_EQ(run.agents.id.back(), before.id.back() + 2);
  }
  EXPECT_EQ(run.world.inspector().obstacles().size(), 30U);
  EXPECT_THAT(run.agents.status, Each(testing::Ne(Status::kIdle)));
}

TEST(Workloads, GiantsWalkAmongAgentsATwentyFifthOfTheirSize) {
  Playing run({"giants", 1000});
  std::map<float, std::size_t> by_radius;
  for (const Spawn& spawn : only<Spawn>(run.workload.opening)) by_radius[spawn.radius] += spawn.positions.size();
  EXPECT_THAT(by_radius, testing::ElementsAre(testing::Pair(0.4F, 996), testing::Pair(10, 4)));
  for (int giant = 996; giant < 1000; ++giant) {
    float nearest = 1000;
    for (int row = 0; row < 996; ++row) nearest = std::min(nearest, distance(run.place(row), run.place(giant)));
    EXPECT_NEAR(nearest, 10.8, 0.5);
  }
  run.play(90);
  for (int giant = 996; giant < 1000; ++giant) EXPECT_GT(distance(run.place(giant), run.start(giant)), 0.1);
}

TEST(Workloads, ASparseCrowdIsSpreadOverKilometres) {
  const std::vector<Spawn> spawns = only<Spawn>(make_workload({"sparse", 1000}).opening);
  ASSERT_FALSE(spawns.empty());
  for (const Spawn& spawn : spawns) {
    Box box;
    for (const Vec2 start : spawn.positions) box = hull(box, {start, start});
    EXPECT_GT(area_of(box), 15e6);
  }
}

TEST(Workloads, APileStartsOnOnePointAndIsTimedBeforeItSpreads) {
  const Workload workload = make_workload({"pile", 100});
  const std::vector<Spawn> spawns = only<Spawn>(workload.opening);
  ASSERT_FALSE(spawns.empty());
  for (const Spawn& spawn : spawns) EXPECT_EQ(spawn.positions, std::vector<Vec2>(50));
  EXPECT_EQ(workload.warm_up_ticks, 1);
}

TEST(Workloads, NineTenthsRestRoundACompactTenthThatMoves) {
  Playing run({"asleep", 4000});
  run.play(60);
  EXPECT_THAT(run.agents.status, testing::Contains(Status::kMoving).Times(400));
  EXPECT_THAT(run.agents.status, testing::Contains(Status::kIdle).Times(3600));
  Box movers;
  int unmoved = 0;
  for (int row = 0; row < 4000; ++row) {
    if (run.agents.status[row] == Status::kMoving) movers = hull(movers, {run.start(row), run.start(row)});
    unmoved += run.place(row) == run.start(row) ? 1 : 0;
  }
  EXPECT_NEAR(area_of(movers), 400 / 0.5, 120);
  EXPECT_GT(unmoved, 3400);
}

}  // namespace
}  // namespace droveway::stress
