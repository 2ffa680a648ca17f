#pragma once

#include <cstdint>
#include <random>

#include "host/limits.h"
#include "service/stress/workload.h"

// What make_workload chooses from. Each takes a count from kFewestAgents to kMostAgents.
namespace droveway::stress {

// Every workload's agents are those of the two streams, so that their costs compare.
inline constexpr float kRadius = TwoStreams::kRadius;
inline constexpr float kSpeed = TwoStreams::kSpeed;
inline constexpr int kTickRate = TwoStreams::kTickRate;

Workload two_streams(const Recipe& recipe);
Workload giants(const Recipe& recipe);
Workload sparse(const Recipe& recipe);
Workload pile(const Recipe& recipe);
Workload asleep(const Recipe& recipe);
Workload siege(const Recipe& recipe);
Workload city(const Recipe& recipe);
Workload horde(const Recipe& recipe);
Workload battle(const Recipe& recipe);
Workload plaza(const Recipe& recipe);
Workload plaza_of_units(const Recipe& recipe);
Workload churn(const Recipe& recipe);

// How many agents a city can start on this map.
int room_in_city(const BlockedCells& map);

// The field cache has no limit, or past some size a group would get routes, and the workload would be another.
inline WorldSettings settings_for(const Recipe& recipe, const Map& map) {
  return {.tick_rate = kTickRate,
          .map = map,
          .avoidance = recipe.avoidance,
          .budgets = {.field_cache_tiles = static_cast<std::uint32_t>(limits::kBudget)}};
}

// The standard fixes this engine's output, but not that of its distributions.
inline Vec2 point_in(const Box& box, std::mt19937& random) {
  const auto between = [&](float low, float high) {
    return low + (high - low) * (static_cast<float>(random() >> 8U) * 0x1p-24F);
  };
  return {between(box.min.x, box.max.x), between(box.min.y, box.max.y)};
}

// How many of `total` things fall to one of `parts` that are as equal as can be.
inline std::uint32_t share_of(int total, int part, int parts) { return (total + parts - 1 - part) / parts; }

}  // namespace droveway::stress
