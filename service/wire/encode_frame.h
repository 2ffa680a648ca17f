#pragma once

#include <cstddef>
#include <limits>

#include "service/wire/frame.h"
#include "service/wire/payload.h"

namespace droveway {

// The bytes of a droveway.v1.StepResponse. The back end has packed the columns, and they are sent from where they lie.
// Results always go. Events have first call on what is left of `max_bytes`, and then the agents.
Payload encode_frame(const Frame& frame, std::size_t max_bytes = std::numeric_limits<std::size_t>::max());

}  // namespace droveway
