#include "cub_platform.cuh"
#include "kernels/cuda/primitives.cuh"

namespace droveway::cuda {

template <class Call>
void Primitives::run(const char* action, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), action);
  check(call(scratch_.room_for(std::max<std::size_t>(bytes, 1)).for_device(), bytes), action);
}

void Primitives::sort(Pairs from, Pairs to, int count, int key_bits) {
  run("sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, from.keys.for_device(), to.keys.for_device(),
                                           from.values.for_device(), to.values.for_device(), count, 0, key_bits,
                                           stream_.handle());
  });
}

void Primitives::sum_before(DeviceWords words, int count) {
  run("summing", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, words.for_device(), words.for_device(), count,
                                         stream_.handle());
  });
}

}  // namespace droveway::cuda
