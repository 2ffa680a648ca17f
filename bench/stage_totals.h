#pragma once

#include <span>
#include <vector>

#include "host/world/step_result.h"

namespace droveway::bench {

inline void add_stage_times(std::span<const StageTime> tick, std::vector<StageTime>& totals) {
  totals.resize(tick.size());
  for (std::size_t stage = 0; stage < tick.size(); ++stage) {
    totals[stage].name = tick[stage].name;
    totals[stage].seconds += tick[stage].seconds;
  }
}

}  // namespace droveway::bench
