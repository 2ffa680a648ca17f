#pragma once

#include <cstdint>

#include "kernels/core/inline.h"

namespace droveway {

// Sets bits in a word that other threads are setting bits in too. The order cannot matter.
// NOLINTBEGIN(readability-non-const-parameter): the builtins write through them
DW_SHARED void set_bits(std::uint64_t* word, std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  // Most find their bits set. A stale read only costs the atomic that it would have saved.
  if ((*static_cast<volatile std::uint64_t*>(word) & bits) == bits) return;
  atomicOr(reinterpret_cast<unsigned long long*>(word), bits);
#else
  if ((__atomic_load_n(word, __ATOMIC_RELAXED) & bits) != bits) __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

// Sets a byte to the value that other threads may be giving it too.
DW_SHARED void raise_flag(std::uint8_t* flag, int value = 1) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile std::uint8_t*>(flag) = value;
#else
  __atomic_store_n(flag, value, __ATOMIC_RELAXED);
#endif
}

// Lowers a word that other threads may be lowering too.
DW_SHARED void lower_to(std::uint32_t* word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicMin(word, value);
#else
  std::uint32_t known = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (value < known && !__atomic_compare_exchange_n(word, &known, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

// For a word that holds an answer that any thread may work out, and every thread would find the same.
DW_SHARED std::uint32_t recall(const std::uint32_t* word) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile std::uint32_t*>(word);
#else
  return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

DW_SHARED void remember(std::uint32_t* word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile std::uint32_t*>(word) = value;
#else
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
#endif
}
// NOLINTEND(readability-non-const-parameter)

}  // namespace droveway
