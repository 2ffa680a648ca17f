#pragma once

#include <cstdint>

#include "host/model/budgets.h"
#include "host/model/map.h"

namespace droveway {

// Hashes are comparable only within one simulation version. Raise it with any change to what a tick does, or to the
// layout of host/saves/resume. docs/determinism.md has the steps.
inline constexpr std::uint32_t kSimulationVersion = 5;

enum class Avoidance : std::uint8_t { kCrowd, kPlainOrca };

// What stays fixed for a world's life.
struct WorldSettings {
  float tick_rate = 30;
  Map map;
  Avoidance avoidance = Avoidance::kCrowd;
  float settle_seconds = 1;  // a moving obstacle that has been still this long joins the ground
  Budgets budgets;
};

}  // namespace droveway
