#pragma once

#include <vector>

#include "host/world/world.h"

namespace droveway::bench {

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

  // The same count always gives the same places. It must be at least 2.
  explicit TwoStreams(int agent_count);

  [[nodiscard]] WorldSettings settings(Avoidance avoidance) const;
  // For tick 0. Ids count from 0 through the eastward starts, then the westward.
  [[nodiscard]] std::vector<Command> commands() const;

  Box bounds;
  Stream eastward;
  Stream westward;
};

// Throws std::runtime_error if the step refused a command.
void require_accepted(const StepResult& step);

}  // namespace droveway::bench
