#pragma once

#include "kernels/stages/tick_view.h"
#include "kernels/workers.h"

namespace droveway {

// Runs all of the flyers' stages, one flyer at a time.
void fly_all(const TickView& view, Workers& workers);

}  // namespace droveway
