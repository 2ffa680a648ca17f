#include "service/stress/largest_count.h"

#include <algorithm>

namespace droveway::stress {

int largest_count(int fewest, int most, const std::function<bool(int count)>& holds) {
  if (!holds(fewest)) return 0;
  int held = fewest;
  int failed = 0;
  while (failed == 0 ? held < most : failed - held > std::max(1, held / 20)) {
    const int count = failed == 0 ? held + std::min(held, most - held) : held + (failed - held) / 2;
    (holds(count) ? held : failed) = count;
  }
  return held;
}

}  // namespace droveway::stress
