#include "tests/simt/runtime.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "tests/simt/executor.h"
#include "tests/simt/fault.h"
#include "tests/simt/heap.h"

namespace droveway::simt {

struct Graph {
  std::vector<std::function<void()>> work;
};

struct Stream {
  // Shared with the events recorded since the last synchronisation, and set by the next.
  std::shared_ptr<bool> done = std::make_shared<bool>(false);
  int device = 0;
};

struct Event {
  std::shared_ptr<const bool> done;
  std::chrono::steady_clock::time_point time;
};

namespace {

constexpr unsigned kMaxBlocks = (1U << 31) - 1;
constexpr unsigned kMaxThreads = 1024;
constexpr std::size_t kMaxSharedBytes = 48 << 10;

// A copy whose host side the stream may still be using.
struct Transfer {
  cudaStream_t stream = nullptr;
  cudaMemcpyKind kind = cudaMemcpyHostToDevice;
  char* host = nullptr;
  std::vector<char> bytes;

  [[nodiscard]] bool overlaps(const void* pointer, std::size_t size) const {
    const auto* begin = static_cast<const char*>(pointer);
    return std::less<>()(host, begin + size) && std::less<>()(begin, host + bytes.size());
  }

  void finish() const {
    if (kind == cudaMemcpyDeviceToHost) {
      std::memcpy(host, bytes.data(), bytes.size());
    } else if (std::memcmp(host, bytes.data(), bytes.size()) != 0) {
      fault("the pinned source of a copy was changed before its stream was synchronised");
    }
  }
};

struct Device {
  std::mutex mutex;
  std::array<Heap, kMostDevices> memories;
  Heap pinned;
  Stream default_stream;
  std::vector<Transfer> transfers;
  Counters counters;
  int allocations_before_failure = -1;
};

Device& device() {
  static Device instance;
  return instance;
}

std::atomic<int> device_count = 1;
std::atomic<bool> broken = false;
std::atomic<bool> breaks_at_wait = false;

thread_local cudaError_t last_error = cudaSuccess;

thread_local int current_device = 0;
thread_local cudaStream_t recording_stream = nullptr;
thread_local std::unique_ptr<Graph> recording;

bool is_recording(cudaStream_t stream) { return recording && recording_stream == stream; }

cudaError_t fail(cudaError_t error) { return last_error = error; }

Heap& current_memory() { return device().memories[current_device]; }

Stream& stream_or_default(cudaStream_t stream) { return stream != nullptr ? *stream : device().default_stream; }

template <class Predicate>
void finish_transfers(Predicate chosen) {
  for (const Transfer& transfer : device().transfers) {
    if (chosen(transfer)) transfer.finish();
  }
  std::erase_if(device().transfers, chosen);
}

void finish_stream(cudaStream_t stream) {
  finish_transfers([&](const Transfer& transfer) { return transfer.stream == stream; });
  *std::exchange(stream_or_default(stream).done, std::make_shared<bool>(false)) = true;
}

cudaError_t allocate(Heap& heap, void** pointer, std::size_t bytes) {
  const std::scoped_lock lock(device().mutex);
  *pointer = nullptr;
  if (broken) return fail(cudaErrorIllegalAddress);
  if (recording) return fail(cudaErrorStreamCaptureUnsupported);
  if (bytes == 0) return cudaSuccess;
  int& countdown = device().allocations_before_failure;
  if (countdown != 0) *pointer = heap.allocate(bytes);
  if (countdown >= 0) --countdown;
  if (*pointer == nullptr) return fail(cudaErrorMemoryAllocation);
  ++device().counters.allocations;
  return cudaSuccess;
}

bool is_device(const void* pointer, std::size_t bytes) { return current_memory().bytes_from(pointer) >= bytes; }

bool is_host(const void* pointer, std::size_t bytes) {
  const std::size_t pinned_bytes = device().pinned.bytes_from(pointer);
  return pointer != nullptr && !is_device(pointer, 1) && (pinned_bytes == 0 || pinned_bytes >= bytes);
}

bool can_copy(const void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  const std::scoped_lock lock(device().mutex);
  return (kind == cudaMemcpyHostToDevice ? is_host : is_device)(from, bytes) &&
         (kind == cudaMemcpyDeviceToHost ? is_host : is_device)(to, bytes);
}

void copy_to_device(char* to, const char* from, std::size_t bytes, cudaStream_t stream) {
  device().counters.bytes_to_device += bytes;
  std::memcpy(to, from, bytes);
  // The driver stages pageable memory before it returns, but reads pinned memory later.
  if (device().pinned.bytes_from(from) != 0) {
    device().transfers.push_back({stream, cudaMemcpyHostToDevice, const_cast<char*>(from), {from, from + bytes}});
  }
}

void copy_to_host(char* to, const char* from, std::size_t bytes, cudaStream_t stream) {
  device().counters.bytes_to_host += bytes;
  // A stream has read an earlier upload's source by the time that it writes there.
  finish_transfers([&](const Transfer& transfer) {
    return transfer.stream == stream && transfer.kind == cudaMemcpyHostToDevice && transfer.overlaps(to, bytes);
  });
  device().transfers.push_back({stream, cudaMemcpyDeviceToHost, to, {from, from + bytes}});
  std::memset(to, kPoison, bytes);
}

}  // namespace

Counters counters() {
  const std::scoped_lock lock(device().mutex);
  Counters totals = device().counters;
  totals.live_allocations = device().pinned.size();
  for (const Heap& memory : device().memories) totals.live_allocations += memory.size();
  return totals;
}

void fail_allocation_after(int count) {
  const std::scoped_lock lock(device().mutex);
  device().allocations_before_failure = count;
}

void set_device_count(int count) { device_count = count; }

void set_broken(bool is_broken) { broken = is_broken; }

void break_at_next_wait() { breaks_at_wait = true; }

void submit(Stream* stream, std::function<void()> work) {
  if (stream != nullptr && stream->device != current_device) fault("work was queued in the stream of another GPU");
  if (broken) return;
  if (is_recording(stream)) {
    recording->work.push_back(std::move(work));
    return;
  }
  work();
  const std::scoped_lock lock(device().mutex);
  ++device().counters.calls;
}

void launch(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel) {
  if (blocks == 0 || blocks > kMaxBlocks || threads == 0 || threads > kMaxThreads) {
    fail(cudaErrorInvalidConfiguration);
  } else if (shared_bytes > kMaxSharedBytes) {
    fail(cudaErrorInvalidValue);
  } else {
    run_grid(blocks, threads, shared_bytes, kernel);
    const std::scoped_lock lock(device().mutex);
    ++device().counters.launches;
  }
}

}  // namespace droveway::simt

using namespace droveway::simt;

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return "no error";
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorInvalidResourceHandle:
      return "invalid resource handle";
    case cudaErrorIllegalState:
      return "the operation cannot be performed in the present state";
    case cudaErrorStreamCaptureUnsupported:
      return "operation not permitted when stream is capturing";
    case cudaErrorIllegalAddress:
      return "an illegal memory access was encountered";
    case cudaErrorNotReady:
      return "device not ready";
  }
  return "unrecognized error code";
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = std::exchange(last_error, cudaSuccess);
  return broken ? cudaErrorIllegalAddress : error;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = device_count;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= device_count) return fail(cudaErrorInvalidDevice);
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (device < 0 || device >= device_count) return fail(cudaErrorInvalidDevice);
  *properties = {"SIMT executor", 9, 0};
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) { return allocate(current_memory(), pointer, bytes); }

cudaError_t cudaMemGetInfo(std::size_t* spare, std::size_t* total) {
  const std::scoped_lock lock(device().mutex);
  if (broken) return fail(cudaErrorIllegalAddress);
  *total = kDeviceBytes;
  *spare = kDeviceBytes - current_memory().bytes();
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) { return allocate(device().pinned, pointer, bytes); }

cudaError_t cudaFree(void* pointer) {
  const std::scoped_lock lock(device().mutex);
  const auto frees = [&](Heap& memory) { return memory.free(pointer); };
  return pointer == nullptr || std::ranges::any_of(device().memories, frees) ? cudaSuccess
                                                                             : fail(cudaErrorInvalidValue);
}

cudaError_t cudaFreeHost(void* pointer) {
  const std::scoped_lock lock(device().mutex);
  const std::size_t bytes = device().pinned.bytes_from(pointer);
  finish_transfers([&](const Transfer& transfer) { return transfer.overlaps(pointer, bytes); });
  return pointer == nullptr || device().pinned.free(pointer) ? cudaSuccess : fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  if (broken) return fail(cudaErrorIllegalAddress);
  if (bytes == 0) return cudaSuccess;
  if (!can_copy(to, from, bytes, kind)) return fail(cudaErrorInvalidValue);
  submit(stream, [=] {
    if (!can_copy(to, from, bytes, kind)) fault("a graph copies memory that has been freed");
    const std::scoped_lock lock(device().mutex);
    if (kind == cudaMemcpyHostToDevice) {
      copy_to_device(static_cast<char*>(to), static_cast<const char*>(from), bytes, stream);
    } else if (kind == cudaMemcpyDeviceToHost) {
      copy_to_host(static_cast<char*>(to), static_cast<const char*>(from), bytes, stream);
    } else {
      std::memcpy(to, from, bytes);
    }
  });
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  if (broken) return fail(cudaErrorIllegalAddress);
  if (bytes == 0) return cudaSuccess;
  if (!can_copy(to, to, bytes, cudaMemcpyDeviceToDevice)) return fail(cudaErrorInvalidValue);
  submit(stream, [=] { std::memset(to, value, bytes); });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  if (broken) return fail(cudaErrorIllegalAddress);
  *stream = new Stream{.device = current_device};
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == nullptr) return fail(cudaErrorInvalidResourceHandle);
  const std::scoped_lock lock(device().mutex);
  finish_stream(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (recording) return fail(cudaErrorStreamCaptureUnsupported);
  const std::scoped_lock lock(device().mutex);
  ++device().counters.synchronisations;
  finish_stream(stream);
  if (breaks_at_wait.exchange(false)) broken = true;
  return broken ? fail(cudaErrorIllegalAddress) : cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new Event;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  if (event == nullptr) return fail(cudaErrorInvalidResourceHandle);
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (event == nullptr) return fail(cudaErrorInvalidResourceHandle);
  if (flags == cudaEventRecordExternal && !is_recording(stream)) return fail(cudaErrorIllegalState);
  if (flags != cudaEventRecordExternal && is_recording(stream)) {
    *event = {};  // it only orders the graph's work, and has no time
    return cudaSuccess;
  }
  submit(stream, [=] {
    const std::scoped_lock lock(device().mutex);
    *event = {stream_or_default(stream).done, std::chrono::steady_clock::now()};
  });
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const std::scoped_lock lock(device().mutex);
  if (start == nullptr || end == nullptr || !start->done || !end->done) return fail(cudaErrorInvalidResourceHandle);
  if (!*start->done || !*end->done) return cudaErrorNotReady;
  *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count();
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (recording) return fail(cudaErrorIllegalState);
  recording = std::make_unique<Graph>();
  recording_stream = stream;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = is_recording(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (!is_recording(stream)) return fail(cudaErrorIllegalState);
  *graph = recording.release();
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph, unsigned long long /*flags*/) {
  *runnable = new Graph(*graph);
  const std::scoped_lock lock(device().mutex);
  ++device().counters.graphs_recorded;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) { return cudaGraphDestroy(runnable); }

// Its work goes to the stream that recorded it.
cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  if (runnable == nullptr) return fail(cudaErrorInvalidValue);
  submit(stream, [=] {
    for (const std::function<void()>& work : runnable->work) work();
  });
  const std::scoped_lock lock(device().mutex);
  ++device().counters.graph_launches;
  return last_error;
}
