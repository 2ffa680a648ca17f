#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

// The part of the CUDA runtime that the back end uses. Work is done at once, but the host may not rely on that:
// - a copy to the host leaves poison there until the stream is synchronised;
// - it is a fault to change the pinned source of a copy to the device before then;
// - an event has no time before then.
// A graph keeps its calls' arguments as they were recorded. While a thread records one, it may not allocate or wait.

namespace droveway::simt {

struct Stream;
struct Event;
struct Graph;

// Totals since the program started.
struct Counters {
  std::uint64_t launches = 0;  // of kernels, in a graph or not
  std::uint64_t graph_launches = 0;
  std::uint64_t graphs_recorded = 0;
  std::uint64_t calls = 0;  // that queue work: a graph is one
  std::uint64_t synchronisations = 0;
  std::uint64_t allocations = 0;       // device and pinned
  std::uint64_t live_allocations = 0;  // those not yet freed
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
};

Counters counters();

// Lets `count` more allocations succeed, and fails the one after them. A negative count cancels that.
void fail_allocation_after(int count);

inline constexpr int kMostDevices = 4;
// What each says that it has. It does not limit allocations.
inline constexpr std::size_t kDeviceBytes = std::size_t{1} << 34U;
// It is 1 at first. A stream or memory of one GPU is refused while another is current.
void set_device_count(int count);
// As after a kernel's bad access: until it is mended, every call fails. Those that free something still do so.
void set_broken(bool is_broken);
// The same, from the next wait on, which is where a real GPU first reports a kernel's fault.
void break_at_next_wait();

// Does the work now, or adds it to the graph that the stream is recording.
void submit(Stream* stream, std::function<void()> work);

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
  cudaErrorIllegalState = 401,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorStreamCaptureUnsupported = 900,
};

enum cudaStreamCaptureMode : std::uint8_t { cudaStreamCaptureModeThreadLocal = 1 };
enum cudaStreamCaptureStatus : std::uint8_t { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive };

enum cudaMemcpyKind : std::uint8_t { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };

struct cudaDeviceProp {
  char name[256];
  int major;
  int minor;
};

using cudaStream_t = droveway::simt::Stream*;
using cudaEvent_t = droveway::simt::Event*;
using cudaGraph_t = droveway::simt::Graph*;
using cudaGraphExec_t = droveway::simt::Graph*;
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventRecordDefault = 0;
inline constexpr unsigned cudaEventRecordExternal = 1;

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);

cudaError_t cudaMalloc(void** pointer, std::size_t bytes);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaMemGetInfo(std::size_t* spare, std::size_t* total);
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
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph, unsigned long long flags);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable);
cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream);
// NOLINTEND(readability-identifier-naming)
