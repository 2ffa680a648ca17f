#pragma once

#include "kernels/cuda/device.cuh"
#include "kernels/stages/tick_view.h"

namespace droveway::cuda {

// Queues all of the flyers' stages. There must be some flyers.
void fly_all(const Stream& stream, const TickView& view);

}  // namespace droveway::cuda
