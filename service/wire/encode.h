#pragma once

#include <cstddef>
#include <span>

#include "droveway/v1/service.pb.h"
#include "droveway/v1/world.pb.h"
#include "host/ground/map.h"
#include "host/world/step_result.h"

// Host types to messages.
namespace droveway {

v1::BlockedCells encode_cells(const BlockedCells& cells);

// `results` stands in for step.results. To stay within `max_bytes` the reply drops the agents, then the events.
v1::StepResponse encode_step(const StepResult& step, std::span<const CommandResult> results, const AgentColumns& agents,
                             std::size_t max_bytes);

}  // namespace droveway
