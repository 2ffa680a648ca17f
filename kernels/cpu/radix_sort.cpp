#include "kernels/cpu/radix_sort.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace droveway {

void RadixSort::sort(int key_bits) {
  constexpr int kMostDigitBits = 11;
  const int passes = std::max(1, (key_bits + kMostDigitBits - 1) / kMostDigitBits);
  const int digit_bits = (key_bits + passes - 1) / passes;
  const std::uint32_t mask = (1U << digit_bits) - 1;
  handles_.resize(keys_.size());
  spare_handles_.resize(keys_.size());
  spare_keys_.resize(keys_.size());
  std::iota(handles_.begin(), handles_.end(), 0);

  std::array<std::uint32_t, 1U << kMostDigitBits> starts{};
  for (int pass = 0; pass < passes; ++pass) {
    const int shift = pass * digit_bits;
    std::fill_n(starts.begin(), mask + 1, 0);
    for (const std::uint32_t key : keys_) ++starts[(key >> shift) & mask];
    std::exclusive_scan(starts.begin(), starts.begin() + mask + 1, starts.begin(), 0U);
    for (std::size_t from = 0; from < keys_.size(); ++from) {
      const std::uint32_t to = starts[(keys_[from] >> shift) & mask]++;
      spare_keys_[to] = keys_[from];
      spare_handles_[to] = handles_[from];
    }
    keys_.swap(spare_keys_);
    handles_.swap(spare_handles_);
  }
}

}  // namespace droveway
