#pragma once

#include <cstdint>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "kernels/core/lanes.h"

// Lane types from the compiler's vector extensions. Float4 builds for any target; Float8 needs -mavx2.
namespace droveway {

using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

template <class F, class I>
struct VectorLanes {
  static constexpr int kWidth = sizeof(F) / sizeof(float);
  using Int = I;
  using Mask = I;

  DW_SHARED static I bits(F value) { return __builtin_bit_cast(I, value); }
  DW_SHARED static F to_float(I value) { return __builtin_convertvector(value, F); }
  template <class V>
  DW_SHARED static auto get(const V& lanes, int lane) {
    return lanes[lane];
  }
  template <class V, class T>
  DW_SHARED static void set(V& lanes, int lane, T value) {
    lanes[lane] = value;
  }
  DW_SHARED static void store(std::int32_t* to, I value) { __builtin_memcpy(to, &value, sizeof value); }
  DW_SHARED static Float4 row(const void* quad) {
    Float4 value;
    __builtin_memcpy(&value, quad, sizeof value);
    return value;
  }
};

template <>
struct Lanes<Float4> : VectorLanes<Float4, Int4> {
#ifdef __SSE2__
  DW_SHARED static Float4 sqrt(Float4 value) { return _mm_sqrt_ps(value); }
  DW_SHARED static bool any(Int4 mask) { return _mm_movemask_ps(__builtin_bit_cast(Float4, mask)) != 0; }
#else
  DW_SHARED static Float4 sqrt(Float4 v) { return Float4{::sqrtf(v[0]), ::sqrtf(v[1]), ::sqrtf(v[2]), ::sqrtf(v[3])}; }
  DW_SHARED static bool any(Int4 mask) { return (mask[0] | mask[1] | mask[2] | mask[3]) != 0; }
#endif

  DW_SHARED static Quad<Float4> load_quads(const void* const* quads) {
    const Float4 ab01 = __builtin_shufflevector(row(quads[0]), row(quads[1]), 0, 4, 1, 5);
    const Float4 cd01 = __builtin_shufflevector(row(quads[0]), row(quads[1]), 2, 6, 3, 7);
    const Float4 ab23 = __builtin_shufflevector(row(quads[2]), row(quads[3]), 0, 4, 1, 5);
    const Float4 cd23 = __builtin_shufflevector(row(quads[2]), row(quads[3]), 2, 6, 3, 7);
    return {__builtin_shufflevector(ab01, ab23, 0, 1, 4, 5), __builtin_shufflevector(ab01, ab23, 2, 3, 6, 7),
            __builtin_shufflevector(cd01, cd23, 0, 1, 4, 5), __builtin_shufflevector(cd01, cd23, 2, 3, 6, 7)};
  }
};

#ifdef __AVX2__
using Float8 = float __attribute__((vector_size(32)));
using Int8 = std::int32_t __attribute__((vector_size(32)));

template <>
struct Lanes<Float8> : VectorLanes<Float8, Int8> {
  DW_SHARED static Float8 sqrt(Float8 value) { return _mm256_sqrt_ps(value); }
  DW_SHARED static bool any(Int8 mask) { return _mm256_movemask_ps(__builtin_bit_cast(Float8, mask)) != 0; }

  // Lanes i and i + 4 share a register, so that no shuffle crosses its halves.
  DW_SHARED static Quad<Float8> load_quads(const void* const* quads) {
    Float8 rows[4];
    DW_UNROLL
    for (int i = 0; i < 4; ++i)
      rows[i] = __builtin_shufflevector(row(quads[i]), row(quads[i + 4]), 0, 1, 2, 3, 4, 5, 6, 7);
    const Float8 ab01 = __builtin_shufflevector(rows[0], rows[1], 0, 8, 1, 9, 4, 12, 5, 13);
    const Float8 cd01 = __builtin_shufflevector(rows[0], rows[1], 2, 10, 3, 11, 6, 14, 7, 15);
    const Float8 ab23 = __builtin_shufflevector(rows[2], rows[3], 0, 8, 1, 9, 4, 12, 5, 13);
    const Float8 cd23 = __builtin_shufflevector(rows[2], rows[3], 2, 10, 3, 11, 6, 14, 7, 15);
    return {__builtin_shufflevector(ab01, ab23, 0, 1, 8, 9, 4, 5, 12, 13),
            __builtin_shufflevector(ab01, ab23, 2, 3, 10, 11, 6, 7, 14, 15),
            __builtin_shufflevector(cd01, cd23, 0, 1, 8, 9, 4, 5, 12, 13),
            __builtin_shufflevector(cd01, cd23, 2, 3, 10, 11, 6, 7, 14, 15)};
  }
};
#endif

}  // namespace droveway
