#include "host/parts/stage_settings.h"

#include <algorithm>

#include "host/limits.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

constexpr float kCrowdAgentHorizon = 0.5F;
constexpr float kPedestrianHorizon = 0.9F;  // people step aside sooner than they have to
constexpr float kCrowdWallHorizon = 0.1F;
constexpr float kPlainHorizon = 2;
constexpr float kPlainSight = 5;
constexpr float kShoveSeconds = 0.5F;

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

StageSettings::StageSettings(const WorldSettings& world, Ground& ground, const Census& census)
    : ground_(ground), census_(census), settings_(tick_settings(world, ground.grid())) {}

float StageSettings::top_walking_speed() const {
  const float limit = limits::kCellsPerTick * settings_.grid.cell_size * settings_.tick_rate;
  const float own = census_.top_speed();
  return std::max(own, std::min(own * ground_.areas().top_speed(), limit)) + shove_speed_;
}

void StageSettings::serve_walkers() {
  static_assert(limits::kCellsPerTick <= kWallSightCells);
  const float cell_size = settings_.grid.cell_size;
  const float look_ahead = std::min(top_walking_speed() * settings_.wall_horizon, kWallSightCells * cell_size);
  ground_.serve(radius_of(census_.largest(), cell_size), look_ahead + radius_of(1, cell_size));
}

int StageSettings::shove_ticks() const { return std::max(static_cast<int>(kShoveSeconds * settings_.tick_rate), 1); }

void StageSettings::note_shove(float speed) {
  shove_speed_ = std::max(shove_speed_, speed);
  shove_ticks_left_ = shove_ticks();
}

// A size can fall short of its radius by a rounding error.
float StageSettings::largest_agent() const {
  const float cell_size = settings_.grid.cell_size;
  return census_.largest() > 0 ? radius_of(census_.largest(), cell_size) + radius_of(1, cell_size) / 32 : 0;
}

const TickSettings& StageSettings::for_tick(const Roster& roster, const AirSettings& air) {
  settings_.air = air;
  settings_.agent_count = static_cast<int>(roster.body_count()) - air.flyer_count;
  settings_.mean_radius = radius_of(census_.mean(), settings_.grid.cell_size);
  settings_.largest_radius = largest_body();
  settings_.top_speed = std::max(top_walking_speed(), discs_.speed);
  settings_.air.top_speed += shove_speed_;
  if (shove_ticks_left_ == 1) shove_speed_ = 0;
  if (shove_ticks_left_ > 0) --shove_ticks_left_;
  settings_.has_pedestrians = settings_.crowd_rules && census_.has_pedestrians();
  const float horizon = std::max(settings_.agent_horizon, settings_.has_pedestrians ? kPedestrianHorizon : 0);
  if (settings_.crowd_rules) settings_.sight = std::max(2 * settings_.top_speed * horizon, settings_.largest_radius);
  settings_.has_breaches = !ground_.breakables().empty();
  settings_.has_links = !ground_.links().empty() || settings_.has_breaches;
  return settings_;
}

}  // namespace droveway
