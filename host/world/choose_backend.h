#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kernels/backend_choice.h"

namespace droveway {

struct ChosenBackend {
  BackendOptions options;  // with `kind` settled
  std::string reason;      // why kAuto chose as it did; empty if the caller chose
};

// A GPU is taken only if a short run on it gives the CPU's hashes. With no such GPU, kAuto falls back to the CPU and
// kCuda throws BackendError. kAuto also times both, to find the size of world from which a GPU is faster. Call it once
// per process, not per world.
ChosenBackend choose_backend(const BackendOptions& wanted);

// The least count of agents at which `gpu_seconds` is below `cpu_seconds`, by doubling. It gives up once a tick
// is too long to time at start-up.
std::optional<int> find_crossover(const std::function<double(int)>& cpu_seconds,
                                  const std::function<double(int)>& gpu_seconds);

// That short run. Throws BackendError if either back end cannot start, or their hashes differ.
void compare_backends(const BackendOptions& tried, const BackendOptions& trusted);

}  // namespace droveway
