#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/stopwatch.h"

namespace droveway::bench {

// The time of the quickest pass.
template <class Job>
double least_seconds(int passes, const Job& job) {
  double least = HUGE_VAL;
  for (int pass = 0; pass < passes; ++pass) {
    Stopwatch watch;
    job();
    least = std::min(least, watch.lap());
  }
  return least;
}

}  // namespace droveway::bench
