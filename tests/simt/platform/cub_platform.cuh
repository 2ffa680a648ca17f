#pragma once

// Stands in for kernels/cuda/platform/cub_platform.cuh. As in CUB, a call with no scratch only says how much it needs.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "cuda_platform.cuh"

// NOLINTBEGIN(readability-identifier-naming): these are CUB's names.
namespace cub {

template <class Work>
cudaError_t with_scratch(void* scratch, std::size_t& bytes, int count, cudaStream_t stream, const Work& work) {
  const std::size_t needed = sizeof(int) * count + 1;
  if (scratch == nullptr) {
    bytes = needed;
    return cudaSuccess;
  }
  if (bytes < needed) return cudaErrorInvalidValue;
  droveway::simt::submit(stream, [=] {
    std::memset(scratch, 0, needed);
    work();
  });
  return cudaGetLastError();
}

struct DeviceRadixSort {
  static cudaError_t SortPairs(void* scratch, std::size_t& bytes, const unsigned* keys, unsigned* sorted_keys,
                               const unsigned* values, unsigned* sorted_values, int count, int first_bit, int end_bit,
                               cudaStream_t stream) {
    return with_scratch(scratch, bytes, count, stream, [=] {
      std::vector<int> order(count);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](int item) { return keys[item] << (32 - end_bit) >> first_bit; });
      for (int place = 0; place < count; ++place) {
        sorted_keys[place] = keys[order[place]];
        sorted_values[place] = values[order[place]];
      }
    });
  }
};

struct DeviceScan {
  static cudaError_t ExclusiveSum(void* scratch, std::size_t& bytes, const unsigned* values, unsigned* sums, int count,
                                  cudaStream_t stream) {
    return with_scratch(scratch, bytes, count, stream, [=] { std::exclusive_scan(values, values + count, sums, 0U); });
  }
};

}  // namespace cub
// NOLINTEND(readability-identifier-naming)
