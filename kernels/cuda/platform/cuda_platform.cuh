#pragma once

// The two things in CUDA C++ that a host compiler cannot parse. tests/simt has its own version of this header.

#include <cuda_runtime.h>

#include <cstddef>

namespace droveway::cuda {

// Errors surface through cudaGetLastError.
template <class... Params, class... Args>
void launch_kernel(void (*kernel)(Params...), unsigned blocks, unsigned threads, std::size_t shared_bytes,
                   cudaStream_t stream, const Args&... args) {
  kernel<<<blocks, threads, shared_bytes, stream>>>(args...);
}

// The block's dynamic shared memory.
template <class T>
__device__ __forceinline__ T& shared_memory() {
  extern __shared__ __align__(16) unsigned char block_memory[];
  return *reinterpret_cast<T*>(block_memory);
}

}  // namespace droveway::cuda
