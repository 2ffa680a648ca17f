#include "service/cli/doctor.h"

#include <fmt/core.h>

#include <stdexcept>

#include "host/world/choose_backend.h"
#include "host/world/world.h"
#include "service/cli/build_facts.h"

namespace droveway {
namespace {

BackendOptions cpu_with(InstructionSet set) { return {.kind = BackendKind::kCpu, .instruction_set = set}; }

std::string name_of(const BackendOptions& options) {
  return World({.map = {.bounds = {{0, 0}, {4, 4}}}}, options).backend_name();
}

// Prints a line. A back end that the machine lacks is no fault.
bool is_sound(const char* label, const BackendOptions& options) {
  std::string name;
  try {
    name = name_of(options);
    compare_backends(options, {.kind = BackendKind::kCpu, .threads = 1, .instruction_set = InstructionSet::kScalar});
    fmt::print("{:<10}{} passes the comparison\n", label, name);
    return true;
  } catch (const BackendError& error) {
    fmt::print("{:<10}{}: {}\n", label, name.empty() ? "not available" : name + " FAILS", error.what());
    return name.empty();
  }
}

}  // namespace

std::string version_line() {
  return fmt::format("droveway {} (commit {}; simulation version {}; back ends: {})", DROVEWAY_VERSION, kBuiltCommit,
                     kSimulationVersion, kBuiltBackends);
}

void doctor() {
  fmt::print("{}\n\n", version_line());
  bool sound = is_sound("portable", cpu_with(InstructionSet::kPortable));
  sound &= is_sound("AVX2", cpu_with(InstructionSet::kAvx2));
  sound &= is_sound("AVX-512", cpu_with(InstructionSet::kAvx512));
  sound &= is_sound("GPU", {.kind = BackendKind::kCuda});
  const ChosenBackend chosen = choose_backend({});
  fmt::print("\nWorlds run on {}", name_of(cpu_with(InstructionSet::kBest)));
  if (chosen.options.kind == BackendKind::kCuda) {
    fmt::print(", and on the GPU from {} agents", chosen.options.gpu_from_agents);
  }
  fmt::print(".\n");
  if (!sound) throw std::runtime_error("a back end fails the comparison. Report it, with the lines above");
}

}  // namespace droveway
