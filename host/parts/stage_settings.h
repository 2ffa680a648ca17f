#pragma once

#include <algorithm>

#include "host/ground/census.h"
#include "host/ground/ground.h"
#include "host/ground/moving_obstacles.h"
#include "host/model/roster.h"
#include "host/model/settings.h"

namespace droveway {

// What the stages are told in each tick. How far they and the ground look follows the largest and the fastest body.
class StageSettings {
 public:
  StageSettings(const WorldSettings& world, Ground& ground, const Census& census);

  // Prepares the ground for the walkers that there are.
  void serve_walkers();
  // Some agent is shoved this fast, for a shove's ticks from the next.
  void note_shove(float speed);
  [[nodiscard]] int shove_ticks() const;
  // Once per tick, with the largest and the fastest disc of a moving obstacle.
  void note_discs(MovingObstacles::Extent discs) { discs_ = discs; }

  // No walker's radius is larger.
  [[nodiscard]] float largest_agent() const;
  // The same, with the discs.
  [[nodiscard]] float largest_body() const { return std::max(largest_agent(), discs_.radius); }

  // Once per tick.
  const TickSettings& for_tick(const Roster& roster, const AirSettings& air);

 private:
  friend class Resume;

  [[nodiscard]] float top_walking_speed() const;

  Ground& ground_;
  const Census& census_;
  TickSettings settings_;
  MovingObstacles::Extent discs_;
  float shove_speed_ = 0;  // the fastest that may not have faded
  int shove_ticks_left_ = 0;
};

}  // namespace droveway
