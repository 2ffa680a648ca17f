#pragma once

#include <cstdint>
#include <vector>

#include "kernels/records.h"

namespace droveway {

// A stable sort of handles by key. Keeps its memory from tick to tick.
class RadixSort {
 public:
  // Fill this with a key per handle, then call sort.
  std::vector<std::uint32_t>& keys() { return keys_; }
  [[nodiscard]] const std::vector<Handle>& handles() const { return handles_; }

  void sort(int key_bits);

 private:
  std::vector<std::uint32_t> keys_;
  std::vector<std::uint32_t> spare_keys_;
  std::vector<Handle> handles_;
  std::vector<Handle> spare_handles_;
};

}  // namespace droveway
