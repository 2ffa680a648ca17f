#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "host/model/map.h"

namespace droveway {

// The lowest and the highest of the surfaces among these; both 0 if there is none.
inline std::pair<int, int> range_of(std::span<const std::uint16_t> levels) {
  int low = 0;
  int high = 0;
  for (const int level : levels) {
    if (level == Floors::kNoSurface) continue;
    low = low == 0 ? level : std::min(low, level);
    high = std::max(high, level);
  }
  return {low, high};
}

// Shades ground by its height.
class Relief {
 public:
  explicit Relief(const Floors& floors) : range_(range_of(floors.levels)) {}

  // From 0 for the lowest to 1 for the highest.
  [[nodiscard]] float part_of(int level) const {
    return static_cast<float>(level - range_.first) / static_cast<float>(std::max(range_.second - range_.first, 1));
  }

 private:
  std::pair<int, int> range_;
};

}  // namespace droveway
