#pragma once

#include <cstdint>

#include "kernels/core/lanes.h"

namespace droveway {

// Folds a word into a hash with SplitMix64's finaliser, which needs nothing that a GPU lacks.
DW_SHARED std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  std::uint64_t value = (hash ^ word) + 0x9e3779b97f4a7c15ULL;
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
  return value ^ (value >> 31U);
}

DW_SHARED std::uint64_t word_of(Vec2 vector) {
  const std::uint64_t x = static_cast<std::uint32_t>(Lanes<float>::bits(vector.x));
  const std::uint64_t y = static_cast<std::uint32_t>(Lanes<float>::bits(vector.y));
  return x << 32U | y;
}

DW_SHARED std::uint64_t mix(std::uint64_t hash, Vec2 vector) { return mix(hash, word_of(vector)); }

}  // namespace droveway
