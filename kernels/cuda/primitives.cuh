#pragma once

#include <cstdint>

#include "kernels/cuda/device.cuh"

namespace droveway::cuda {

using DeviceWords = DevicePointer<std::uint32_t>;

// Sorting and summing, by CUB, which is slow to compile. Nothing here waits for the stream, and a call allocates only
// if it is the largest so far. Thrust's sort would not do: in some releases it waits, which is illegal in a graph.
class Primitives {
 public:
  struct Pairs {
    DeviceWords keys;
    DeviceWords values;
  };

  explicit Primitives(const Stream& stream) : stream_(stream) {}

  // By the lowest bits of the keys. Keeps equal keys in order.
  void sort(Pairs from, Pairs to, int count, int key_bits);
  // Replaces each word with the sum of those before it.
  void sum_before(DeviceWords words, int count);

 private:
  template <class Call>
  void run(const char* action, const Call& call);

  const Stream& stream_;
  DeviceBuffer<char> scratch_;
};

}  // namespace droveway::cuda
