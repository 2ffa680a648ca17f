#include "host/parts/stage_settings.h"

#include <algorithm>

#include "host/limits.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

constexpr float kCrowdAgentHorizon = 0.5F;
constexpr float kCrowdWallHorizon = 0.1F;
constexpr float kPlainHorizon = 2;
constexpr float kPlainSight = 5;

TickSettings tick_settings(const WorldSettings& world, const Grid& grid) {
  const bool crowd = world.avoidance == Avoidance::kCrowd;
  const float tick = 1 / world.tick_rate;
  return {.grid = grid,
          .tick_rate = world.tick_rate,
          .crowd_rules = crowd,
          .agent_horizon = std::max(crowd ? kCrowdAgentHorizon : kPlainHorizon, tick),
          .wall_horizon = std::max(crowd ? kCrowdWallHorizon : kPlainHorizon, tick),
          .sight = crowd ? 0 : kPlainSight};
}

}  // namespace

StageSettings::StageSettings(const WorldSettings& world, Ground& ground)
    : ground_(ground), settings_(tick_settings(world, ground.grid())) {}

void StageSettings::allow_for(float radius, float speed) {
  static_assert(limits::kCellsPerTick <= kWallSightCells);
  allow_for_body(radius, speed);
  largest_agent_ = std::max(largest_agent_, radius);
  ground_.serve(largest_agent_,
                std::min(settings_.top_speed * settings_.wall_horizon, kWallSightCells * settings_.grid.cell_size));
}

void StageSettings::allow_for_body(float radius, float speed) {
  settings_.largest_radius = std::max(settings_.largest_radius, radius);
  settings_.top_speed = std::max(settings_.top_speed, speed);
  if (settings_.crowd_rules) {
    settings_.sight = std::max(2 * settings_.top_speed * settings_.agent_horizon, settings_.largest_radius);
  }
}

void StageSettings::count_walkers(float radius, std::int64_t count) {
  size_sum_ += size_of(radius, settings_.grid.cell_size) * count;
}

const TickSettings& StageSettings::for_tick(const Roster& roster, const AirSettings& air) {
  settings_.air = air;
  settings_.agent_count = static_cast<int>(roster.body_count()) - air.flyer_count;
  const std::uint32_t walkers = std::max(roster.count() - air.flyer_count, 1U);
  settings_.mean_radius = radius_of(static_cast<Size>(size_sum_ / walkers), settings_.grid.cell_size);
  settings_.has_links = !ground_.links().empty();
  return settings_;
}

}  // namespace droveway
