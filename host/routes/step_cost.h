#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "kernels/records.h"

namespace droveway {

inline constexpr std::uint32_t kDiagonalCost = 362;  // kCellCost * sqrt 2

constexpr std::uint32_t step_cost(int step) { return step % 2 == 0 ? kCellCost : kDiagonalCost; }

// With the weights of the cells at its two ends.
inline std::uint32_t step_cost(int step, unsigned from_weight, unsigned to_weight) {
  return step_cost(step) * (from_weight + to_weight) / (2 * kPlainWeight);
}

// The cost between two cells of open ground.
inline std::uint32_t octile_cost(Cell a, Cell b) {
  const auto across = static_cast<std::uint32_t>(std::abs(a.x - b.x));
  const auto up = static_cast<std::uint32_t>(std::abs(a.y - b.y));
  return kCellCost * std::max(across, up) + (kDiagonalCost - kCellCost) * std::min(across, up);
}

}  // namespace droveway
