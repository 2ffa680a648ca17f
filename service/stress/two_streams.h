#pragma once

#include <cstdint>
#include <vector>

#include "host/world/world.h"

namespace droveway::stress {

// The speed workload: an open square of agents, a random half bound east and the rest west.
struct TwoStreams {
  static constexpr float kAgentsPerSquareMetre = 0.5F;
  static constexpr float kRadius = 0.4F;
  static constexpr float kSpeed = 1.4F;
  static constexpr int kTickRate = 30;
  static constexpr int kWarmUpTicks = kTickRate;

  struct Stream {
    std::vector<Vec2> starts;  // row by row across the square
    Box goal;                  // a strip along the far edge, which nobody reaches in the first 5 s
  };

  // The same count and seed always give the same places. The count must be at least 2.
  explicit TwoStreams(int agent_count, std::uint32_t seed = 1);

  [[nodiscard]] WorldSettings settings(Avoidance avoidance) const;
  // For tick 0. Ids count from 0 through the eastward starts, then the westward.
  [[nodiscard]] std::vector<Command> commands() const;

  Box bounds;
  Box square;  // where the agents start
  Stream eastward;
  Stream westward;
};

}  // namespace droveway::stress
