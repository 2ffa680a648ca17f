// The two streams, in which every tick replaces the oldest agents and drops crates that last a second.

#include <algorithm>
#include <numeric>

#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr int kAgentsPerNewcomer = 1000;
constexpr int kAgentsPerCrate = 10'000;
constexpr Vec2 kCrate{1.5F, 1.5F};

std::vector<AgentId> ids_from(AgentId first, std::size_t count) {
  std::vector<AgentId> ids(count);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

class Churn {
 public:
  Churn(const TwoStreams& streams, const Recipe& recipe)
      : square_(streams.square),
        east_(streams.eastward.goal),
        west_(streams.westward.goal),
        agents_(recipe.agents),
        newcomers_(std::max(1, recipe.agents / kAgentsPerNewcomer)),
        crates_(std::max(1, recipe.agents / kAgentsPerCrate)),
        random_(recipe.seed) {}

  std::vector<Command> operator()(const StepResult& /*last*/) {
    std::vector<Command> commands;
    for (std::size_t crate = 0; crate < crates_; ++crate, ++next_crate_) {
      const Vec2 corner = point_in(square_, random_);
      commands.emplace_back(AddObstacle{next_crate_, Box{corner, corner + kCrate}});
      if (next_crate_ >= crates_ * kTickRate) commands.emplace_back(RemoveObstacle{next_crate_ - crates_ * kTickRate});
    }

    // Newcomers go the way of those that they replace, which keeps the streams even.
    const bool goes_east = oldest_ % agents_ < agents_ / 2;
    Spawn spawn{oldest_ + agents_, "", kRadius, kSpeed, std::vector<Vec2>(newcomers_)};
    for (Vec2& position : spawn.positions) position = point_in(square_, random_);
    commands.emplace_back(Despawn{ids_from(oldest_, newcomers_)});
    commands.emplace_back(spawn);
    commands.emplace_back(
        Move{ids_from(spawn.first_id, newcomers_), goes_east ? east_ : west_, false, Planner::kFlowField});
    oldest_ += newcomers_;
    return commands;
  }

 private:
  Box square_;
  Box east_;
  Box west_;
  std::size_t agents_;
  std::size_t newcomers_;  // a tick
  std::size_t crates_;     // a tick
  std::mt19937 random_;
  AgentId oldest_ = 0;
  ObstacleId next_crate_ = 0;
};

}  // namespace

Workload churn(const Recipe& recipe) {
  const TwoStreams streams(recipe.agents, recipe.seed);
  return {streams.settings(recipe.avoidance), streams.commands(), Churn(streams, recipe)};
}

}  // namespace droveway::stress
