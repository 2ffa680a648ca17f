#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

#include "kernels/backend_choice.h"
#include "kernels/cuda/thrust_ops.cuh"
#include "thrust_platform.cuh"

namespace droveway::cuda {
namespace {

template <class Call>
void checked(const char* action, const Call& call) {
  try {
    call();
  } catch (const thrust::system_error& error) {
    throw BackendError(std::string("CUDA error (") + action + "): " + error.what());
  }
}

}  // namespace

char* Arena::allocate(std::ptrdiff_t bytes) {
  auto block = std::ranges::find_if(blocks_, [](const Block& b) { return !b.in_use; });
  if (block == blocks_.end()) block = blocks_.emplace(blocks_.end());
  char* address = block->memory.room_for(std::max<std::size_t>(bytes, 1)).for_device();
  block->in_use = true;
  return address;
}

void Arena::deallocate(const char* address, std::size_t /*bytes*/) {
  for (Block& block : blocks_) block.in_use = block.in_use && block.memory.data().for_device() != address;
}

void sort_by_key(const Stream& stream, Arena& arena, DevicePointer<std::uint32_t> keys,
                 DevicePointer<std::uint32_t> values, int count) {
  checked("sorting", [&] {
    thrust::stable_sort_by_key(thrust_policy(arena, stream.handle()), keys.for_device(), (keys + count).for_device(),
                               values.for_device());
  });
}

// thrust::copy_if would be shorter, but it waits for the stream to learn the count.
void compact(const Stream& stream, Arena& arena, DevicePointer<std::uint32_t> values,
             DevicePointer<std::uint32_t> flags, int count, DevicePointer<std::uint32_t> places,
             DevicePointer<std::uint32_t> kept) {
  stream.zero(flags + count, 1);
  checked("compacting", [&] {
    thrust::exclusive_scan(thrust_policy(arena, stream.handle()), flags.for_device(), (flags + count + 1).for_device(),
                           places.for_device());
    thrust::scatter_if(thrust_policy(arena, stream.handle()), values.for_device(), (values + count).for_device(),
                       places.for_device(), flags.for_device(), kept.for_device());
  });
}

}  // namespace droveway::cuda
