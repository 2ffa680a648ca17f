#pragma once

#include <memory>
#include <vector>

#include "host/air/octree.h"
#include "kernels/records.h"

namespace droveway {

// What only the host knows of a flyer.
struct Flyer {
  // What to do for it when its order is next planned.
  enum class Duty : std::uint8_t { kNone, kPursue, kSetOff, kDisplaced };

  Handle agent = 0;
  std::shared_ptr<Octree> tree;
  Vec3 velocity;       // given by a drive or a steer
  float shove_up = 0;  // the third part of Reaction::shove

  Duty duty = Duty::kNone;
  Vec3 place;               // its own goal, in a formation
  std::vector<Vec3> route;  // the points ahead, with the one that it steers for first
  bool is_partial = false;  // it ends short of the goal
  bool must_search = false;
  bool is_on_its_ground = false;     // see Gathering
  std::uint16_t pressing_ticks = 0;  // for which it has touched the pile round its goal
  std::uint8_t waits = 0;            // for the searches of others, since it last had a route
  bool is_buried = false;            // no place was found to push it out to
  std::uint64_t retry_tick = 0;      // when it searches again, because the air has opened; 0 for never
  std::uint32_t retry_wait = 0;      // in ticks; it doubles with each search that fails
  Vec3 mark;                         // as Mark
  std::uint32_t still_ticks = 0;     // or once it has arrived, how long it has been trying to get home
};

}  // namespace droveway
