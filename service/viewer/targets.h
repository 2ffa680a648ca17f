#pragma once

#include <algorithm>
#include <cstddef>

#include "host/model/step_result.h"

namespace droveway {

// The row of the agent that this one is after. It is `row` itself if there is none, or if that one has left.
inline std::size_t target_row(const AgentColumns& agents, std::size_t row) {
  if (agents.target_id.empty() || agents.target_id[row] == agents.id[row]) return row;
  const auto found = std::ranges::lower_bound(agents.id, agents.target_id[row]);
  if (found == agents.id.end() || *found != agents.target_id[row]) return row;
  return static_cast<std::size_t>(found - agents.id.begin());
}

}  // namespace droveway
