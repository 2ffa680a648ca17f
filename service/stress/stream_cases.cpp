// The two streams, and the hard cases that each change one thing about them.

#include <algorithm>
#include <array>
#include <cmath>

#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

Workload workload_of(const TwoStreams& streams, const Recipe& recipe) {
  return {streams.settings(recipe.avoidance), streams.commands()};
}

std::array<std::vector<Vec2>*, 2> starts_of(TwoStreams& streams) {
  return {&streams.eastward.starts, &streams.westward.starts};
}

}  // namespace

Workload two_streams(const Recipe& recipe) { return workload_of(TwoStreams(recipe.agents, recipe.seed), recipe); }

Workload giants(const Recipe& recipe) {
  constexpr int kGiants = 4;
  constexpr float kGiantRadius = 25 * kRadius;
  constexpr float kClear = kGiantRadius + kRadius;
  constexpr int kSpare = 1000;  // the giants stand on about 680 places
  TwoStreams streams(recipe.agents + kSpare, recipe.seed);
  const float offset = streams.square.max.x / 2;
  const std::array<Vec2, kGiants> places = {
      {{-offset, -offset}, {offset, -offset}, {-offset, offset}, {offset, offset}}};

  const int small = recipe.agents - kGiants;
  for (int stream = 0; std::vector<Vec2>* starts : starts_of(streams)) {
    for (const Vec2 giant : places) {
      std::erase_if(*starts, [&](Vec2 start) { return length_squared(start - giant) < kClear * kClear; });
    }
    starts->resize(std::min<std::size_t>(starts->size(), share_of(small, stream++, 2)));
  }

  Workload workload = workload_of(streams, recipe);
  for (AgentId id = small; const Vec2 place : places) {
    const Vec2 goal{std::copysign(streams.bounds.max.x - kClear, -place.x), place.y};
    workload.opening.emplace_back(Spawn{id, "giants", kGiantRadius, kSpeed, {place}});
    workload.opening.emplace_back(Move{std::vector{id++}, goal});
  }
  return workload;
}

Workload sparse(const Recipe& recipe) {
  constexpr float kEdge = 2048;
  constexpr float kCellSize = 2;
  constexpr float kGoalWidth = 4 * kCellSize;
  TwoStreams streams(recipe.agents, recipe.seed);
  const float stretch = (kEdge - 3 * kGoalWidth) / streams.square.max.x;
  for (std::vector<Vec2>* starts : starts_of(streams)) {
    for (Vec2& start : *starts) start = start * stretch;
  }
  streams.bounds = {{-kEdge, -kEdge}, {kEdge, kEdge}};
  streams.eastward.goal = {{kEdge - kGoalWidth, -kEdge}, {kEdge, kEdge}};
  streams.westward.goal = {{-kEdge, -kEdge}, {kGoalWidth - kEdge, kEdge}};
  Workload workload = workload_of(streams, recipe);
  workload.settings.map.cell_size = kCellSize;
  return workload;
}

Workload pile(const Recipe& recipe) {
  TwoStreams streams(recipe.agents, recipe.seed);
  for (std::vector<Vec2>* starts : starts_of(streams)) std::ranges::fill(*starts, Vec2{});
  Workload workload = workload_of(streams, recipe);
  workload.warm_up_ticks = 1;  // or the pile would spread before it is timed
  return workload;
}

Workload asleep(const Recipe& recipe) {
  TwoStreams streams(recipe.agents, recipe.seed);
  const auto from_middle = [](Vec2 start) { return std::max(std::abs(start.x), std::abs(start.y)); };
  std::vector<Vec2> idle;
  for (std::vector<Vec2>* starts : starts_of(streams)) {
    std::vector<float> distances(starts->size());
    std::ranges::transform(*starts, distances.begin(), from_middle);
    const auto last_mover = distances.begin() + recipe.agents / 20 - 1;
    std::ranges::nth_element(distances, last_mover);
    const auto rest =
        std::ranges::stable_partition(*starts, [&](Vec2 start) { return from_middle(start) <= *last_mover; });
    idle.insert(idle.end(), rest.begin(), rest.end());
    starts->erase(rest.begin(), rest.end());
  }
  Workload workload = workload_of(streams, recipe);
  workload.opening.emplace_back(Spawn{recipe.agents - idle.size(), "idle", kRadius, kSpeed, idle});
  return workload;
}

}  // namespace droveway::stress
