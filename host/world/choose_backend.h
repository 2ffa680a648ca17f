#pragma once

#include <string>

#include "kernels/backend_choice.h"

namespace droveway {

struct ChosenBackend {
  BackendOptions options;  // with `kind` settled
  std::string reason;      // why kAuto chose as it did; empty if the caller chose
};

// A GPU is taken only if a short run on it gives the CPU's hashes. Otherwise kAuto falls back to the CPU and
// kCuda throws BackendError. Call it once per process, not per world.
ChosenBackend choose_backend(const BackendOptions& wanted);

// That short run. Throws BackendError if either back end cannot start, or their hashes differ.
void compare_backends(const BackendOptions& tried, const BackendOptions& trusted);

}  // namespace droveway
