#pragma once

#include <deque>

#include "tests/support/simulation.h"

namespace droveway::test {

// Steps a world on every back end, and compares them after each tick.
class Lockstep {
 public:
  explicit Lockstep(const WorldSettings& settings) {
    for (const BackendOptions& backend : every_backend()) worlds_.emplace_back(settings, backend);
  }

  testing::AssertionResult step(const Commands& commands) {
    worlds_.front().step(commands);
    for (std::size_t index = 1; index < worlds_.size(); ++index) {
      worlds_[index].step(commands);
      const testing::AssertionResult same = same_tick(worlds_.front(), worlds_[index]);
      if (!same) return same;
    }
    return testing::AssertionSuccess();
  }

  [[nodiscard]] const Simulation& first() const { return worlds_.front(); }

 private:
  std::deque<Simulation> worlds_;
};

}  // namespace droveway::test
