#pragma once

#include <cstddef>
#include <span>

#include "droveway/v1/service.pb.h"
#include "droveway/v1/world.pb.h"
#include "host/ground/map.h"
#include "host/world/inspection.h"
#include "host/world/queries.h"
#include "host/world/step_result.h"

// Host types to messages.
namespace droveway {

v1::BlockedCells encode_cells(const BlockedCells& cells);

// `results` stands in for step.results. Events are never sent again, so they have first call on `max_bytes`; the
// agents go if they fit in what is left.
v1::StepResponse encode_step(const StepResult& step, std::span<const CommandResult> results, const AgentColumns& agents,
                             std::size_t max_bytes);

v1::Explanation encode_explanation(AgentId agent, const Explanation& explanation);

v1::Answer encode_answer(const Answer& answer);

}  // namespace droveway
