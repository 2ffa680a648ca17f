#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

// The part of the CUDA runtime that the back end uses. Work is done at once, but the host may not rely on that:
// - a copy to the host leaves poison there until the stream is synchronised;
// - it is a fault to change the pinned source of a copy to the device before then;
// - an event has no time before then.

namespace droveway::simt {

struct Stream;
struct Event;

// Totals since the program started.
struct Counters {
  std::uint64_t launches = 0;
  std::uint64_t synchronisations = 0;
  std::uint64_t allocations = 0;       // device and pinned
  std::uint64_t live_allocations = 0;  // those not yet freed
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
};

Counters counters();

// Lets `count` more allocations succeed, and fails the one after them. A negative count cancels that.
void fail_allocation_after(int count);

// Runs the grid, or leaves an error for cudaGetLastError if a GPU would refuse it.
void launch(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel);

}  // namespace droveway::simt

// NOLINTBEGIN(readability-identifier-naming): these are CUDA's names.
enum cudaError_t : std::uint16_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidDevice = 101,
  cudaErrorInvalidResourceHandle = 400,
  cudaErrorNotReady = 600,
};

enum cudaMemcpyKind : std::uint8_t { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };

struct cudaDeviceProp {
  char name[256];
  int major;
  int minor;
};

using cudaStream_t = droveway::simt::Stream*;
using cudaEvent_t = droveway::simt::Event*;
inline constexpr unsigned cudaStreamNonBlocking = 1;

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);

cudaError_t cudaMalloc(void** pointer, std::size_t bytes);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaMallocHost(void** pointer, std::size_t bytes);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream);

template <class T>
cudaError_t cudaMalloc(T** pointer, std::size_t bytes) {
  return cudaMalloc(reinterpret_cast<void**>(pointer), bytes);
}

template <class T>
cudaError_t cudaMallocHost(T** pointer, std::size_t bytes) {
  return cudaMallocHost(reinterpret_cast<void**>(pointer), bytes);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
// NOLINTEND(readability-identifier-naming)
