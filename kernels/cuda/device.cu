#include <cstdio>

#include "kernels/backend_choice.h"
#include "kernels/cuda/device.cuh"
#include "kernels/gpus.h"

namespace droveway::cuda {
namespace {

// For destructors, which must not throw.
void report(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  static_cast<void>(std::fprintf(stderr, "CUDA error while %s: %s\n", action, cudaGetErrorString(status)));
}

// The runtime aligns both kinds to 256 bytes.
class Memory final : public std::pmr::memory_resource {
 public:
  explicit Memory(bool is_pinned) : is_pinned_(is_pinned) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    if (!is_pinned_) return allocate_on_device(bytes);
    void* address = nullptr;
    check(cudaMallocHost(&address, bytes), "allocating pinned memory");
    return address;
  }
  void do_deallocate(void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    report(is_pinned_ ? cudaFreeHost(address) : cudaFree(address), "freeing memory");
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  bool is_pinned_;
};

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or this thread's next launch, for any world, would report it again
  const std::string message = std::string("CUDA error (") + action + "): " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw BackendError(message);
  int device = 0;
  static_cast<void>(cudaGetDevice(&device));
  throw GpuLost(message, device);
}

int count_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    static_cast<void>(cudaGetLastError());
    throw BackendError(std::string("no usable NVIDIA GPU was found (") +
                       (status == cudaSuccess ? "the driver lists none" : cudaGetErrorString(status)) + ")");
  }
  return count;
}

std::string name_of_device(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "reading the GPU's properties");
  return properties.name;
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "asking which GPU is current");
  return device;
}

OnDevice::OnDevice(int device) : device_(device) {
  if (device_ != before_) check(cudaSetDevice(device_), "choosing a GPU");
}

OnDevice::~OnDevice() {
  if (device_ != before_) report(cudaSetDevice(before_), "choosing a GPU");
}

Stream::Stream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream"); }
Stream::~Stream() { report(cudaStreamDestroy(stream_), "destroying a stream"); }

Event::Event() { check(cudaEventCreate(&event_), "creating an event"); }
Event::~Event() { report(cudaEventDestroy(event_), "destroying an event"); }

void Event::set(const Stream& stream) const {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream.handle(), &status), "recording an event");
  // A graph keeps an event's time only if it is external, and that flag is refused outside one.
  const unsigned flags = status == cudaStreamCaptureStatusNone ? cudaEventRecordDefault : cudaEventRecordExternal;
  check(cudaEventRecordWithFlags(event_, stream.handle(), flags), "recording an event");
}

double Event::seconds_since(const Event& earlier) const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.event_, event_), "reading an event");
  return milliseconds / 1000.0;
}

void Graph::record(const Stream& stream, const std::function<void()>& queue) {
  forget();
  // Thread-local, so that other worlds' threads may go on allocating.
  check(cudaStreamBeginCapture(stream.handle(), cudaStreamCaptureModeThreadLocal), "recording a graph");
  cudaGraph_t recorded = nullptr;
  try {
    queue();
  } catch (...) {
    if (cudaStreamEndCapture(stream.handle(), &recorded) == cudaSuccess)
      report(cudaGraphDestroy(recorded), "destroying a graph");
    static_cast<void>(cudaGetLastError());
    throw;
  }
  check(cudaStreamEndCapture(stream.handle(), &recorded), "recording a graph");
  const cudaError_t status = cudaGraphInstantiateWithFlags(&graph_, recorded, 0);
  report(cudaGraphDestroy(recorded), "destroying a graph");
  check(status, "preparing a graph");
}

void Graph::forget() {
  if (graph_ != nullptr) report(cudaGraphExecDestroy(graph_), "destroying a graph");
  graph_ = nullptr;
}

void* allocate_on_device(std::size_t bytes) {
  if (const double share = gpu_memory_kept_free(); share > 0) {
    std::size_t spare = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&spare, &total), "asking how much GPU memory is free");
    if (spare < bytes + static_cast<std::size_t>(share * static_cast<double>(total)))
      throw BackendError("the GPU's memory is full, but for the share that is kept free");
  }
  void* address = nullptr;
  check(cudaMalloc(&address, bytes), "allocating GPU memory");
  return address;
}

void FreeOnDevice::operator()(void* address) const { report(cudaFree(address), "freeing GPU memory"); }

std::pmr::memory_resource* pinned_memory() {
  static Memory memory(true);
  return &memory;
}

std::pmr::memory_resource* device_memory() {
  static Memory memory(false);
  return &memory;
}

}  // namespace droveway::cuda
