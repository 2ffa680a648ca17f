#pragma once

#include "kernels/cuda/tick_kernels.cuh"

namespace droveway::cuda {

// Queues all of the flyers' stages. There must be some flyers.
void fly_all(const Stream& stream, const DeviceTick& tick, bool crowd_rules);

}  // namespace droveway::cuda
