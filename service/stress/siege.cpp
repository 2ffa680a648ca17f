// Four armies make for the keep of a square castle, through gates all round its wall.

#include <algorithm>
#include <cmath>

#include "host/shape_math.h"
#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr int kSides = 4;
constexpr float kGateSpacing = 12;
constexpr float kGateWidth = 3;
constexpr float kWallThickness = 1;

// Takes a box on the south side to another side.
Box turned(Box box, int quarter_turns) {
  for (int turn = 0; turn < quarter_turns; ++turn) box = {{-box.max.y, box.min.x}, {-box.min.y, box.max.x}};
  return box;
}

}  // namespace

Workload siege(const Recipe& recipe) {
  // The castle has at least a square metre for each besieger.
  const auto agents = static_cast<float>(recipe.agents);
  const int gates = std::max(2, static_cast<int>(std::ceil(std::sqrt(agents) / kGateSpacing)));
  const float half = static_cast<float>(gates) * kGateSpacing / 2;
  const float depth = agents / TwoStreams::kAgentsPerSquareMetre / (kSides * 2 * half);
  const float front = half + kRadius;
  const Box bounds = widened(Box{}, std::ceil(front + depth) + 4);

  Workload workload{settings_for(recipe, {.bounds = bounds})};
  ObstacleId wall = 0;
  for (int side = 0; side < kSides; ++side) {
    for (int piece = 0; piece <= gates; ++piece) {
      const float middle = static_cast<float>(piece) * kGateSpacing - half;
      const float reach = (kGateSpacing - kGateWidth) / 2;
      const Box stretch{{std::max(middle - reach, -half), -half},
                        {std::min(middle + reach, half), kWallThickness - half}};
      workload.opening.emplace_back(AddObstacle{wall++, turned(stretch, side)});
    }
  }
  AgentId first_id = 0;
  for (int side = 0; side < kSides; ++side) {
    const Box camp = turned({{-half, -front - depth}, {half, -front}}, side);
    const Scatter army{share_of(recipe.agents, side, kSides), camp, std::uint64_t{recipe.seed} * kSides + side};
    workload.opening.emplace_back(Spawn{first_id, "besiegers", kRadius, kSpeed, {}, army});
    first_id += army.count;
  }
  workload.opening.emplace_back(Move{"besiegers", widened(Box{}, half / 4), false, Planner::kFlowField});
  return workload;
}

}  // namespace droveway::stress
