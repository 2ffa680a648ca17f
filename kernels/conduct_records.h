#pragma once

#include <cstdint>

#include "kernels/core/vec.h"

// What an agent does besides carrying out its order. A world has these rows only once some agent has needed one.
namespace droveway {

// In place of a handle.
inline constexpr std::uint32_t kNobody = ~std::uint32_t{0};

inline constexpr float kTurnRadiansPerSecond = 8;

// What only the host changes.
struct alignas(16) Conduct {
  Vec2 facing;                    // that it has been told to take, or zero
  std::uint32_t faced = kNobody;  // an agent that it has been told to face
  float turn_rate = kTurnRadiansPerSecond;
  bool faces_on_the_way = false;  // and not only once it has stopped
  bool moves_forward = false;
};

// What a tick changes.
struct alignas(16) Reaction {
  Vec2 shove;  // it is carried along at this velocity, times `shove_ticks`
  std::uint16_t shove_ticks = 0;
};

}  // namespace droveway
