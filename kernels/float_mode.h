#pragma once

#include <cfenv>

namespace droveway {

// Gives this thread the standard floating-point mode while it lives: rounding to nearest, denormals kept and no traps.
// A game may have set another, which would change the hashes.
class StandardFloatMode {
 public:
  StandardFloatMode() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&callers_); }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

 private:
  std::fenv_t callers_{};
};

}  // namespace droveway
