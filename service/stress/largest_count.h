#pragma once

#include <functional>

namespace droveway::stress {

// The largest count from `fewest` to `most` that `holds`, to within 5%, or 0 if `fewest` does not. It takes cost to
// grow with the count, and never tries over twice a count that held, since large ones are slow to try.
int largest_count(int fewest, int most, const std::function<bool(int count)>& holds);

}  // namespace droveway::stress
