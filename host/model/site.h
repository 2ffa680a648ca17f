#pragma once

#include <cstdint>

#include "host/shape.h"
#include "kernels/core/vec3.h"
#include "kernels/records.h"

namespace droveway {

// The size of a crowd, as the radii of discs, or in the air of balls, into which parts of it would pack.
struct Spreads {
  float all = 0;
  float settled = 0;
  float unsettled = 0;
  float one = 0;  // of the mean agent
};

// One goal of a crowd, and what has been learnt of the room round it.
struct Site {
  void set_goal(const Zone& goal, bool flies);
  // `range` is as in Gathering. A crowd of one has no spreads.
  [[nodiscard]] Gathering gathering(const Spreads& spreads, float range, bool flies) const;

  Vec3 middle;
  float size = 0;       // the radius of a disc or a ball as large as the goal, or that of a target
  float perimeter = 0;  // of that disc, if it is in the air
  Vec3 anchor;          // where the goal was when it last counted as having moved
  Vec3 lean;
  float ahead = kHuge;  // these two: how far it is from the middle to a wall, along the lean and against it
  float behind = kHuge;
  float grown = 0;  // what has been added to its reach
  std::uint32_t entries = 0;
  std::uint16_t restless_ticks = 0;  // these count down
  std::uint16_t filling_ticks = 0;
  std::uint16_t passed_ticks = 0;
};

// By Newton's method, since a library's may differ in the last bit between machines.
float cube_root(float value);

}  // namespace droveway
