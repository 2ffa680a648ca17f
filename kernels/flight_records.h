#pragma once

#include <cstdint>

#include "kernels/conduct_records.h"
#include "kernels/core/vec3.h"

// What the host and the back ends share of flyers. Each has a row in these tables besides its agent's rows.
namespace droveway {

// What a tick changes. The stages copy the x and y parts to the AgentState.
struct alignas(16) Flight {
  Vec3 position;
  Vec3 velocity;
  Vec3 facing{1, 0, 0};
  float neighbour_reach = 0;     // as in AgentState
  bool touches_arrived = false;  // a flyer of its own order that has arrived
  bool waits_its_turn = false;   // close behind one that has right of way
};

// A plane that parts a flyer from a solid. Moving no more than `gap` against `normal` cannot hit that.
struct Fence {
  Vec3 normal;
  float gap = 0;
};

inline constexpr int kMaxFences = 6;

// What the host works out for each tick.
struct alignas(16) Course {
  Vec3 wish;
  float to_go = 0;  // as in Body
  std::int32_t rank = 0;
  float max_speed = 0;
  float room = kHuge;  // how far it can move without reaching a solid that has no fence
  int fence_count = 0;
  Fence fences[kMaxFences];                 // nearest first
  Vec3 gaze;                                // what it is to face in place of where it goes, or zero
  float turn_rate = kTurnRadiansPerSecond;  // these two are as in Conduct
  bool moves_forward = false;
  Vec3 shove;  // `max_speed` allows for it
  Vec3 last_shove;
};

// The same for every flyer in a tick.
struct AirSettings {
  int flyer_count = 0;
  float top_speed = 0;
  float largest_radius = 0;

  bool operator==(const AirSettings&) const = default;
};

}  // namespace droveway
