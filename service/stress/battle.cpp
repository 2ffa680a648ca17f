// Two armies attack-move through each other. Their regiments stand in turn, so that the fighting is everywhere.

#include <array>
#include <cmath>
#include <deque>

#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr float kRegimentDepth = 14;
constexpr int kAgentsPerArcher = 5;
constexpr float kSight = 16;

// The game's side of it: of every few that come into range, one falls two seconds later.
class Casualties {
 public:
  std::vector<Command> operator()(const StepResult& last) {
    constexpr std::uint64_t kOneIn = 8;
    std::vector<AgentId>& doomed = doomed_.emplace_back();
    for (const Event& event : last.events) {
      if (event.kind == EventKind::kEngaged && (event.agent + last.tick) % kOneIn == 0) doomed.push_back(event.agent);
    }
    if (doomed_.size() <= std::size_t{2} * kTickRate) return {};
    std::vector<Command> commands{Despawn{std::move(doomed_.front())}};
    doomed_.pop_front();
    return commands;
  }

 private:
  std::deque<std::vector<AgentId>> doomed_;  // by tick
};

}  // namespace

Workload battle(const Recipe& recipe) {
  const TwoStreams field(recipe.agents, recipe.seed);
  std::array<Spawn, 4> corps;  // each army's swords, and then its bows
  for (const TwoStreams::Stream* stream : {&field.eastward, &field.westward}) {
    for (std::size_t index = 0; index < stream->starts.size(); ++index) {
      const Vec2 start = stream->starts[index];
      const int army = static_cast<int>(std::floor(start.x / kRegimentDepth)) & 1;
      corps[2 * (1 - army) + (index % kAgentsPerArcher == 0 ? 1 : 0)].positions.push_back(start);
    }
  }

  Workload workload{field.settings(recipe.avoidance), {SetRelation{1, 2, true}}, Casualties(), 4 * kTickRate};
  AgentId first_id = 0;
  for (std::uint32_t index = 0; index < corps.size(); ++index) {
    const bool are_archers = index % 2 == 1;
    const std::string name = std::string(index < 2 ? "west " : "east ") + (are_archers ? "bows" : "swords");
    const std::vector<Vec2>& places = corps[index].positions;
    if (places.empty()) continue;
    workload.opening.emplace_back(Spawn{first_id, name, kRadius, kSpeed, places, {}, {.faction = 1 + index / 2}});
    workload.opening.emplace_back(Move{.agents = name,
                                       .goal = (index < 2 ? field.eastward : field.westward).goal,
                                       .planner = Planner::kFlowField,
                                       .urgent = true});
    workload.opening.emplace_back(Engage{name, kSight, are_archers ? 6 : 0.3F, are_archers});
    first_id += places.size();
  }
  return workload;
}

}  // namespace droveway::stress
