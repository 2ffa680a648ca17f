#pragma once

#include <cstdint>

#include "kernels/core/lanes.h"

// Far from the origin floats are millimetres apart, so a slow step would round to nothing on every tick. Rounding at a
// different threshold in each tick keeps the mean right, and needs no remainder to be stored.
namespace droveway {

// From just over -0.5 to just under 0.5. Multiples of the golden ratio spread evenly over any run of ticks.
DW_SHARED float rounding_bias(std::uint64_t tick) {
  const auto turn = static_cast<std::uint32_t>(tick) * 0x9e3779b9U;
  return (static_cast<float>(turn >> 16U) / 65536 - 0.5F) * 0.99F;
}

// What to add to `coordinate` for a step. A step of zero stays zero.
template <class F>
DW_SHARED F biased(F step, F coordinate, float bias) {
  constexpr std::int32_t kExponent = 0x7f800000;
  const F spacing = Lanes<F>::from_bits(Lanes<F>::bits(coordinate) & kExponent) * 0x1p-23F;
  return step == 0.0F ? step : step + spacing * bias;
}

template <class F>
DW_SHARED Vec<F> biased(Vec<F> step, Vec<F> position, float bias) {
  return {biased(step.x, position.x, bias), biased(step.y, position.y, bias)};
}

}  // namespace droveway
