#pragma once

#include <cstdint>

#include "kernels/core/vec.h"

// What the host and the back ends share of named agents' routes.

namespace droveway {

// How many corners an agent carries.
inline constexpr int kWayCorners = 4;
// A route is refined at least this many cells ahead.
inline constexpr float kRefinedCells = 40;
// How far ahead a way that has been cut off is looked at, and rejoined.
inline constexpr float kRejoinCells = 28;

struct WayCorner {
  Vec2 point;
  float height = 0;
  float left = 0;  // the route's length beyond it
  std::uint8_t floor = 0;
  bool has_link = false;   // that leads on from it; it is then the last that is carried
  bool is_costly = false;  // the ground round it differs in cost, so it may be cut only from close by
};

// The next few corners of a route. Only the host changes it.
struct WayAhead {
  std::uint32_t agent = 0;
  WayCorner corners[kWayCorners];
  float unrefined = 0;            // the part of each corner's `left` that has no corners yet
  float sweep_radius = 0;         // see PassableCells
  std::uint16_t searched_in = 0;  // the ground's edition when the route was found
  std::uint8_t count = 0;
  bool has_more = false;     // corners, on the host
  bool is_whole = false;     // the host's corners reach the goal
  bool must_change = false;  // it waits for a search
};

// The bits of Waypoint::asks: why the host has to look at the agent.
inline constexpr std::uint8_t kRunsLow = 1;
inline constexpr std::uint8_t kNearsLink = 2;
inline constexpr std::uint8_t kIsCutOff = 4;  // from its next corner
inline constexpr std::uint8_t kWantsReview = 8;

// How far along its WayAhead an agent is. A tick changes it.
struct alignas(16) Waypoint {
  Vec2 aim;  // the next corner, which may have slid along the leg after it
  float left = 0;
  std::uint16_t checked_in = 0;  // the ground's edition when the way to `aim` was seen to be clear, or 0
  std::uint8_t passed = 0;       // corners
  std::uint8_t asks = 0;
};

// The same for every named agent in a tick.
struct WaySettings {
  int count = 0;
  std::uint64_t tick = 0;
  std::uint16_t ground_edition = 1;  // changes in each tick that edits the ground, and is never 0

  bool operator==(const WaySettings&) const = default;
};

}  // namespace droveway
