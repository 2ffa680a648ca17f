#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/air/air_goal.h"
#include "host/air/octree.h"
#include "kernels/records.h"

namespace droveway {

// A move or a follow, shared by the flyers that were given it together.
struct FlightOrder {
  AirGoals goals;  // none for a follow
  std::optional<Handle> target;
  float range = 0;
  bool remove_on_arrival = false;
  bool is_urgent = false;
  bool gathers = false;  // these two are as in Plan
  float gather_distance = 0;
  bool homes = false;  // it goes back to its point when it is shoved off

  bool operator==(const FlightOrder&) const = default;
};

// What only the host knows of a flyer.
struct Flyer {
  Handle agent = 0;
  std::shared_ptr<Octree> tree;
  Mode mode = Mode::kRest;  // kRest, kHold, kDrive, kSteer or kRoute
  Vec3 velocity;            // given by a drive or a steer
  std::int32_t seniority = 0;
  std::shared_ptr<const FlightOrder> order;

  std::vector<Vec3> route;  // the points ahead, with the one that it steers for first
  bool is_partial = false;  // it ends short of the goal
  bool must_search = false;
  bool is_buried = false;         // no place was found to push it out to
  std::uint64_t retry_tick = 0;   // when it searches again, because the air has opened; 0 for never
  std::uint32_t retry_wait = 0;   // in ticks; it doubles with each search that fails
  Vec3 mark;                      // as Mark
  std::uint32_t still_ticks = 0;  // or once it has arrived, how long it has been trying to get home
};

}  // namespace droveway
