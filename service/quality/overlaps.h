#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/core/lanes.h"

namespace droveway {

// Each agent's deepest overlap on each tick, as a fraction of the pair's summed radii.
class Overlaps {
 public:
  struct Disc {
    Vec2 position;
    float radius = 0;
    std::uint32_t layers = 0;
    std::uint32_t avoids = 0;
    float z = 0;
    bool flies = false;  // it is a ball, and meets only others that fly
  };

  // Takes one sample per disc. A pair counts if either avoids the other. Walkers whose heights differ by `apart`
  // or more do not meet.
  void add_tick(std::span<const Disc> discs, float apart = kHuge);

  [[nodiscard]] double worst() const { return worst_; }
  // Rounded up to a multiple of 1 / kBins, and never above worst().
  [[nodiscard]] double quantile(double fraction) const;

 private:
  static constexpr int kBins = 10000;

  std::vector<std::uint64_t> histogram_ = std::vector<std::uint64_t>(kBins + 1);
  std::uint64_t samples_ = 0;
  double worst_ = 0;
};

}  // namespace droveway
