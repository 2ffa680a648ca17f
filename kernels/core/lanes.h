#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/core/inline.h"
#include "kernels/core/vec.h"

// Stage maths is written over a lane type F: `float` in a CUDA thread, a vector of floats on the CPU.
// A lane's result never depends on the other lanes, which is what makes every width give the same bits.
namespace droveway {

// Four consecutive 32-bit words of a record.
template <class F>
struct Quad {
  F a, b, c, d;
};

template <class F>
struct Lanes;

template <>
struct Lanes<float> {
  static constexpr int kWidth = 1;
  using Int = std::int32_t;
  using Mask = bool;

  DW_SHARED static float sqrt(float value) { return ::sqrtf(value); }
  DW_SHARED static bool any(bool mask) { return mask; }
  DW_SHARED static Int bits(float value) { return __builtin_bit_cast(Int, value); }
  DW_SHARED static float to_float(Int value) { return static_cast<float>(value); }
  template <class V>
  DW_SHARED static V get(V lanes, int /*lane*/) {
    return lanes;
  }
  template <class V, class T>
  DW_SHARED static void set(V& lanes, int /*lane*/, T value) {
    lanes = value;
  }
  DW_SHARED static void store(std::int32_t* to, Int value) { *to = value; }
  DW_SHARED static Quad<float> load_quads(const void* const* quads) {
    Quad<float> quad{};
    __builtin_memcpy(&quad, __builtin_assume_aligned(quads[0], 16), sizeof quad);
    return quad;
  }
};

template <class F>
using Int = Lanes<F>::Int;
template <class F>
using Mask = Lanes<F>::Mask;
template <class F>
inline constexpr int kWidth = Lanes<F>::kWidth;

// The record that each lane works on.
template <class F>
struct Slots {
  std::int32_t at[kWidth<F>];
};

// Consecutive slots. Lanes past the end repeat the last one.
template <class F>
DW_SHARED Slots<F> slots_from(int first, int end) {
  Slots<F> slots{};
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) slots.at[lane] = first + lane < end ? first + lane : end - 1;
  return slots;
}

// The `index`th quad of each lane's record.
template <class F, class Record>
DW_SHARED Quad<F> load_quad(const Record* records, const Slots<F>& slots, int index = 0) {
  static_assert(alignof(Record) >= 16);
  const void* quads[kWidth<F>];
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) {
    quads[lane] = reinterpret_cast<const char*>(records + slots.at[lane]) + 16 * index;
  }
  return Lanes<F>::load_quads(quads);
}

template <class F>
DW_SHARED F splat(float value) {
  return value - F{};
}

// Written as selects, because x86 and GPU instructions for these disagree on -0 and NaN.
template <class F>
DW_SHARED F lesser(F a, F b) {
  return a < b ? a : b;
}
template <class F>
DW_SHARED F greater(F a, F b) {
  return a > b ? a : b;
}
template <class F>
DW_SHARED F clamped(F value, F low, F high) {
  return lesser(greater(value, low), high);
}
template <class F>
DW_SHARED F magnitude(F value) {
  return greater(value, -value);
}

template <class F>
DW_SHARED F root(F value) {
  return Lanes<F>::sqrt(value);
}

template <class F>
DW_SHARED Vec<F> choose(Mask<F> mask, Vec<F> yes, Vec<F> no) {
  return {mask ? yes.x : no.x, mask ? yes.y : no.y};
}

// Smaller than any length that matters, and large enough to divide by.
inline constexpr float kTiny = 1e-12F;
inline constexpr float kHuge = 1e30F;

template <class F>
DW_SHARED F length(Vec<F> vector) {
  return root(length_squared(vector));
}

// The zero vector stays zero.
template <class F>
DW_SHARED Vec<F> unit(Vec<F> vector) {
  return vector * (1.0F / greater(length(vector), splat<F>(kTiny)));
}

template <class F>
DW_SHARED Vec<F> capped(Vec<F> vector, F limit) {
  const F size = length(vector);
  return choose<F>(size > limit, vector * (limit / greater(size, splat<F>(kTiny))), vector);
}

template <class F>
DW_SHARED Vec2 lane_of(Vec<F> vector, int lane) {
  return {Lanes<F>::get(vector.x, lane), Lanes<F>::get(vector.y, lane)};
}

// floor(value), held within [0, count). Clamps first: float to int is not portable out of range.
DW_SHARED int index_in(float value, int count) {
  return static_cast<int>(clamped(value, 0.0F, static_cast<float>(count - 1)));
}

}  // namespace droveway
