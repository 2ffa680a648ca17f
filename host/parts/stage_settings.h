#pragma once

#include "host/ground/ground.h"
#include "host/model/roster.h"
#include "host/model/settings.h"

namespace droveway {

// What the stages are told in each tick. How far they and the ground look grows with the largest and fastest body.
class StageSettings {
 public:
  StageSettings(const WorldSettings& world, Ground& ground);

  // Widens what the ground and the stages look at, for a walker of this radius and speed.
  void allow_for(float radius, float speed);
  // Widens only what the stages look at.
  void allow_for_body(float radius, float speed);
  // The largest radius that a walker has had.
  [[nodiscard]] float largest_agent() const { return largest_agent_; }

  // The same, with the discs of moving obstacles.
  [[nodiscard]] float largest_body() const { return settings_.largest_radius; }
  // Counts so many walkers of this radius in, or out if `count` is negative.
  void count_walkers(float radius, std::int64_t count);

  const TickSettings& for_tick(const Roster& roster, const AirSettings& air);

 private:
  friend class Resume;

  Ground& ground_;
  TickSettings settings_;
  std::int64_t size_sum_ = 0;  // of the walkers
  float largest_agent_ = 0;
};

}  // namespace droveway
