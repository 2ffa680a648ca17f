#pragma once

#include <array>
#include <bit>
#include <cstdint>

// Four floats at once, for the host's hot loops. Every CPU has instructions for these.
namespace droveway {

using Four = float __attribute__((vector_size(16)));
using FourCosts = std::uint32_t __attribute__((vector_size(16)));
// What comparing them gives: all ones where it is true.
using Marks = std::int32_t __attribute__((vector_size(16)));

// A bit for each lane that is marked.
inline unsigned bits_of(Marks marks) {
#ifdef __SSE__
  return __builtin_ia32_movmskps(std::bit_cast<Four>(marks));
#else
  const Marks bits = marks & Marks{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

inline std::array<Four, 4> transposed(const std::array<Four, 4>& rows) {
  const Four low_ab = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
  const Four low_cd = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
  const Four high_ab = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
  const Four high_cd = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
  return {__builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5), __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7),
          __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5), __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7)};
}

}  // namespace droveway
