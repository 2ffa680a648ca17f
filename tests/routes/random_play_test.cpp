// Random edits of every kind under moving agents. DROVEWAY_SEEDS=N runs N games.
#include <set>

#include "tests/routes/random_edit.h"
#include "tests/support/environment.h"

namespace droveway::test {
namespace {

class EditedPlay : public testing::TestWithParam<int> {
 protected:
  static constexpr Box kBounds{{0, 0}, {80, 40}};
  static constexpr AgentId kAgents = 8;

  static Asker asker_of(AgentId id) { return {id % 4 == 3 ? 0.7F : 0.4F, static_cast<std::uint32_t>(id / 4)}; }

  WorldSettings settings() {
    WorldSettings result = open_ground(kBounds);
    result.tick_rate = 10;
    result.budgets = {.search_nodes = random_.one_of({100U, 100'000U}), .field_tiles = random_.one_of({12U, 256U})};
    return result;
  }

  // Whoever is not on a link stands where its faction fits.
  void check() {
    for (const Event& event : sim_.last.events) {
      if (event.kind == EventKind::kEnteredLink) {
        ASSERT_TRUE(on_links_.insert(event.agent).second);
      } else if (event.kind == EventKind::kLeftLink) {
        ASSERT_EQ(on_links_.erase(event.agent), 1U);
      }
    }
    for (const AgentId id : sim_.agents.id) {
      const bool has_just_landed = std::ranges::any_of(sim_.last.events, [&](const Event& event) {
        return event.agent == id && event.kind == EventKind::kLeftLink;
      });
      if (on_links_.contains(id) || has_just_landed) continue;
      const Asker slim{asker_of(id).radius - 0.01F, asker_of(id).faction};
      ASSERT_FALSE(sim_.world.ask(Raycast{slim, sim_.position(id), sim_.position(id)}).found)
          << "agent " << id << " on tick " << sim_.last.tick;
    }
  }

  Random random_{static_cast<std::uint64_t>(GetParam())};
  Simulation sim_{settings()};
  std::set<AgentId> on_links_;
};
INSTANTIATE_TEST_SUITE_P(Seed, EditedPlay, testing::Range(0, count_from_environment("DROVEWAY_SEEDS", 8)));

TEST_P(EditedPlay, KeepsAgentsWhereTheyMayBeAndBringsAllWhoCanToTheirGoals) {
  std::map<int, Command> standing;
  std::map<AgentId, Vec2> goals;
  Commands commands;
  for (AgentId id = 0; id < kAgents; ++id) {
    Spawn spawn =
        of_faction(spawn_at(id, "", {random_.point_in(kBounds)}, asker_of(id).radius, 4), asker_of(id).faction);
    spawn.manner.avoids = 0;  // so that only planning can fail
    commands.emplace_back(spawn);
  }
  sim_.step(commands);
  for (int tick = 0; tick < 120 && !HasFailure(); ++tick) {
    const auto id = static_cast<AgentId>(tick / 3 % kAgents);
    const Vec2 goal = random_.point_in(kBounds);
    commands = {random_edit(random_, kBounds, standing)};
    if (tick % 3 == 0)
      commands.emplace_back(move_to(Ids{id}, goal, id % 2 == 0 ? Planner::kFlowField : Planner::kAStar));
    const CommandResult& result = sim_.try_step(commands).results.back();
    if (tick % 3 == 0 && result.refusal == Refusal::kNone) goals[id] = result.snapped_goal.value_or(Spot(goal, 0));
    check();
  }
  const bool settled = play_out(sim_, 900, [&] { check(); });
  for (const auto& [id, goal] : goals) {
    if (sim_.status(id) == Status::kArrived) continue;
    const Vec2 at = sim_.position(id);
    SCOPED_TRACE(testing::Message() << "agent " << id << " at " << at.x << ", " << at.y << " for " << goal.x << ", "
                                    << goal.y << ": " << sim_.world.inspector().explain(id).text);
    EXPECT_EQ(sim_.status(id), Status::kUnreachable);
    EXPECT_FALSE(settled && sim_.world.ask(IsReachable{asker_of(id), at, goal}).found);
  }
}

}  // namespace
}  // namespace droveway::test
