#pragma once

#include <algorithm>
#include <cstddef>

namespace droveway {

// About the farthest corner of a route, up to `last`, that corner `first` can cut to. It can always reach the next.
// It strides out, and then halves back.
template <class CutsTo>
std::size_t farthest_cut(std::size_t first, std::size_t last, const CutsTo& cuts_to) {
  std::size_t reached = first + 1;
  std::size_t stride = 1;
  for (bool growing = true; stride > 0 && reached < last;) {
    const std::size_t next = std::min(reached + stride, last);
    if (cuts_to(next)) {
      reached = next;
    } else {
      growing = false;
      stride = next - reached;
    }
    stride = growing ? stride * 2 : stride / 2;
  }
  return reached;
}

}  // namespace droveway
