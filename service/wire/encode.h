#pragma once

#include "droveway/v1/service.pb.h"
#include "droveway/v1/world.pb.h"
#include "host/model/step_result.h"
#include "host/queries/inspection.h"
#include "host/queries/queries.h"

// Host types to messages.
namespace droveway {

v1::EventKind encode_event_kind(EventKind kind);
v1::Refusal encode_refusal(Refusal refusal);
v1::Status encode_status(Status status);
void encode_event(const Event& event, v1::Event& message);
void encode_result(const CommandResult& result, v1::CommandResult& message);

v1::Explanation encode_explanation(AgentId agent, const Explanation& explanation);

v1::Answer encode_answer(const Answer& answer);

}  // namespace droveway
