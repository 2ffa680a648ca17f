#pragma once

#include <cstddef>

namespace droveway {

// The sum of a path's legs. A path of Spots is measured as seen from above.
template <class Sum = float, class Path>
Sum length_along(const Path& path) {
  Sum sum = 0;
  for (std::size_t leg = 1; leg < path.size(); ++leg) sum += length(path[leg] - path[leg - 1]);
  return sum;
}

}  // namespace droveway
