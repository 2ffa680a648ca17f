#pragma once

#include "droveway/v1/service.pb.h"
#include "service/wire/tick_commands.h"
#include "service/wire/view.h"

// A Step whose reply does not fit is refused, unless its caller allows omission.
namespace droveway {

// What max_reply_bytes comes to.
std::size_t reply_limit(std::uint32_t asked);

// Before the step. Throws CallError if the agents alone are bound to be too much.
void check_reply_may_fit(const v1::StepRequest& request, const View& view, const TickCommands& commands,
                         std::size_t agent_count);
// Throws CallError unless the frame can go whole.
void check_reply_fits(const v1::StepRequest& request, const Frame& frame);

}  // namespace droveway
