#pragma once

#include "kernels/core/lanes.h"

namespace droveway {

// The heights of the ground at which something counts. By default, all.
struct Band {
  float low = -kHuge;
  float high = kHuge;

  [[nodiscard]] DW_SHARED bool holds(float height) const { return height >= low && height <= high; }

  bool operator==(const Band&) const = default;
};

}  // namespace droveway
