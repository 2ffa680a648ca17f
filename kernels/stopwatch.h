#pragma once

#include <chrono>
#include <utility>

namespace droveway {

// For reports only: nothing in a tick may depend on time.
class Stopwatch {
 public:
  // The seconds since the last lap, or since it was made.
  double lap() {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now - std::exchange(start_, now)).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace droveway
