#pragma once

#include <cstdint>

#include "kernels/core/inline.h"

namespace droveway {

// Sets bits in a word that other threads are setting bits in too. The order cannot matter.
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
DW_SHARED void set_bits(std::uint32_t* word, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  atomicOr(word, bits);
#else
  if ((__atomic_load_n(word, __ATOMIC_RELAXED) & bits) != bits) __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

}  // namespace droveway
