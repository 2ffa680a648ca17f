#pragma once

#include "kernels/core/inline.h"

namespace droveway {

// The first index in [first, end) that passes, or `end`. All after one that passes must pass too.
template <class Test>
DW_SHARED int first_where(int first, int end, const Test& passes) {
  while (first < end) {
    const int middle = first + (end - first) / 2;
    if (passes(middle)) {
      end = middle;
    } else {
      first = middle + 1;
    }
  }
  return first;
}

}  // namespace droveway
