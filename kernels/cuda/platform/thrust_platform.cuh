#pragma once

// tests/simt has its own version of this header.

#include <thrust/system/cuda/execution_policy.h>

#include "cuda_platform.cuh"

namespace droveway::cuda {

// Runs on the stream without waiting for it, and takes temporary memory from `arena`.
template <class Allocator>
auto thrust_policy(Allocator& arena, cudaStream_t stream) {
  return thrust::cuda::par_nosync(arena).on(stream);
}

}  // namespace droveway::cuda
