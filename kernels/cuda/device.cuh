#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <memory_resource>
#include <string>
#include <utility>

#include "cuda_platform.cuh"

// Owning wrappers for the CUDA runtime. Every call is checked, and a failure throws BackendError.
namespace droveway::cuda {

void check(cudaError_t status, const char* action);

// Throws, saying why, if there is none.
int count_devices();
std::string name_of_device(int device);

int current_device();

// Makes a GPU this thread's current one, and then puts back the one that was, which may be a game's.
class OnDevice {
 public:
  explicit OnDevice(int device);
  ~OnDevice();
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  int device_;
  int before_ = current_device();
};

// An address on the device. It has no operator*, so host code cannot read through it by mistake.
template <class T>
class DevicePointer {
 public:
  DevicePointer() = default;
  explicit DevicePointer(T* address) : address_(address) {}
  DevicePointer operator+(std::size_t count) const { return DevicePointer(address_ + count); }
  // Only to pass to a kernel, CUB or the runtime.
  [[nodiscard]] T* for_device() const { return address_; }

 private:
  T* address_ = nullptr;
};

struct Launch {
  const char* name;
  int blocks;
  int threads;
  std::size_t shared_bytes = 0;
};

// One thread per item.
inline Launch over(const char* name, int items, int threads, std::size_t shared_bytes = 0) {
  return {name, (items + threads - 1) / threads, threads, shared_bytes};
}

__device__ __forceinline__ int thread_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

// A queue of work. Each world has its own.
class Stream {
 public:
  Stream();
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // To queue work in it.
  [[nodiscard]] cudaStream_t handle() const {
    has_work_ = true;
    return stream_;
  }
  void wait() const {
    if (!std::exchange(has_work_, false)) return;
    check(cudaStreamSynchronize(stream_), "waiting for the GPU");
    ++waits_;
  }
  // Waits as its scope ends, even by an exception. Declare it after the host memory that copies are queued into.
  class Drain {
   public:
    explicit Drain(const Stream& stream) : stream_(stream) {}
    ~Drain() {
      if (stream_.has_work_) static_cast<void>(cudaStreamSynchronize(stream_.stream_));
    }
    Drain(const Drain&) = delete;
    Drain& operator=(const Drain&) = delete;

   private:
    const Stream& stream_;
  };

  // How often it has been waited for.
  [[nodiscard]] std::uint64_t waits() const { return waits_; }

  template <class... Params, class... Args>
  void launch(const Launch& shape, void (*kernel)(Params...), const Args&... args) const {
    if (shape.blocks == 0) return;
    launch_kernel(kernel, shape.blocks, shape.threads, shape.shared_bytes, handle(), args...);
    check(cudaGetLastError(), shape.name);
  }

  template <class T>
  void upload(DevicePointer<T> to, const T* from, std::size_t count) const {
    copy(to.for_device(), from, count * sizeof(T), cudaMemcpyHostToDevice);
  }
  // The result is there after wait().
  template <class T>
  void download(std::remove_const_t<T>* to, DevicePointer<T> from, std::size_t count) const {
    copy(to, from.for_device(), count * sizeof(T), cudaMemcpyDeviceToHost);
  }
  template <class T>
  void duplicate(DevicePointer<T> to, DevicePointer<T> from, std::size_t count) const {
    copy(to.for_device(), from.for_device(), count * sizeof(T), cudaMemcpyDeviceToDevice);
  }
  template <class T>
  void zero(DevicePointer<T> to, std::size_t count) const {
    if (count > 0) check(cudaMemsetAsync(to.for_device(), 0, count * sizeof(T), handle()), "clearing GPU memory");
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, kind, handle()), "copying GPU memory");
  }

  cudaStream_t stream_ = nullptr;
  mutable bool has_work_ = false;
  mutable std::uint64_t waits_ = 0;
};

// A point in a stream, for timing.
class Event {
 public:
  Event();
  ~Event();
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void set(const Stream& stream) const;
  // Once the stream has passed both.
  [[nodiscard]] double seconds_since(const Event& earlier) const;

 private:
  cudaEvent_t event_ = nullptr;
};

// A recorded run of work that is queued again with one call.
class Graph {
 public:
  Graph() = default;
  ~Graph() { forget(); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // Records what `queue` gives the stream, and runs none of it. `queue` must neither allocate nor wait.
  void record(const Stream& stream, const std::function<void()>& queue);
  void forget();
  [[nodiscard]] bool is_recorded() const { return graph_ != nullptr; }
  void launch(const Stream& stream) const { check(cudaGraphLaunch(graph_, stream.handle()), "launching a graph"); }

 private:
  cudaGraphExec_t graph_ = nullptr;
};

void* allocate_on_device(std::size_t bytes);
struct FreeOnDevice {
  void operator()(void* address) const;
};

// Device memory that only grows, so that a steady tick allocates nothing.
template <class T>
class DeviceBuffer {
 public:
  [[nodiscard]] DevicePointer<T> data() const { return DevicePointer<T>(static_cast<T*>(memory_.get())); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  // What it held is lost if it has to grow.
  DevicePointer<T> room_for(std::size_t count) {
    if (count > capacity_) {
      const std::size_t capacity = std::max(count, capacity_ + capacity_ / 2);
      memory_.reset(allocate_on_device(capacity * sizeof(T)));
      capacity_ = capacity;
    }
    return data();
  }

  void grow_keeping(std::size_t count, const Stream& stream) {
    if (count <= capacity_) return;
    DeviceBuffer larger;
    stream.duplicate(larger.room_for(std::max(count, capacity_ + capacity_ / 2)), data(), capacity_);
    stream.wait();
    *this = std::move(larger);
  }

 private:
  std::unique_ptr<void, FreeOnDevice> memory_;
  std::size_t capacity_ = 0;
};

// Page-locked host memory, which the GPU copies to and from at full speed and without stopping the host.
std::pmr::memory_resource* pinned_memory();
// Of the current device. The host must not touch it.
std::pmr::memory_resource* device_memory();

}  // namespace droveway::cuda
