// People cross a market square in four directions, between rows of stalls.

#include <array>
#include <cmath>

#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr float kPeoplePerSquareMetre = 0.6F;
constexpr float kPersonRadius = 0.22F;
constexpr float kStallPitch = 16;
constexpr float kOutskirts = 10;

Workload plaza_with(const Recipe& recipe, bool are_pedestrians) {
  const float side = std::ceil(std::sqrt(static_cast<float>(recipe.agents) / kPeoplePerSquareMetre));
  const float far = side + kOutskirts;
  Map map{.bounds = {{-kOutskirts, -kOutskirts}, {far, far}}};
  const int stalls = static_cast<int>(side / kStallPitch);
  for (int stall = 0; stall < stalls * stalls; ++stall) {
    const int row = stall / stalls;
    const Vec2 corner = Vec2{static_cast<float>(stall % stalls) + 0.4F, static_cast<float>(row) + 0.4F} * kStallPitch;
    map.obstacles.emplace_back(Box{corner, corner + Vec2{3, 2}});
  }

  const std::array<Box, 4> exits{{{{far - 2, -kOutskirts}, {far, far}},
                                  {{-kOutskirts, -kOutskirts}, {2 - kOutskirts, far}},
                                  {{-kOutskirts, far - 2}, {far, far}},
                                  {{-kOutskirts, -kOutskirts}, {far, 2 - kOutskirts}}}};
  const std::array<const char*, 4> names{"eastward", "westward", "northward", "southward"};
  Workload workload{settings_for(recipe, map)};
  AgentId first_id = 0;
  for (int way = 0; way < 4; ++way) {
    const Scatter scatter{share_of(recipe.agents, way, 4), Box{{}, {side, side}}, std::uint64_t{recipe.seed} * 4 + way};
    const float speed = 1.25F + 0.06F * static_cast<float>(way);
    workload.opening.emplace_back(
        Spawn{first_id, names[way], kPersonRadius, speed, {}, scatter, {.is_pedestrian = are_pedestrians}});
    workload.opening.emplace_back(
        Move{.agents = names[way], .goal = exits[way], .planner = Planner::kFlowField, .urgent = true});
    first_id += scatter.count;
  }
  return workload;
}

}  // namespace

Workload plaza(const Recipe& recipe) { return plaza_with(recipe, true); }
Workload plaza_of_units(const Recipe& recipe) { return plaza_with(recipe, false); }

}  // namespace droveway::stress
