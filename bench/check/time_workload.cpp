#include <fmt/core.h>

#include "bench/check/checks.h"
#include "service/stress/measure.h"

namespace droveway::bench {

bool time_workload(const Pairing& pairing, const stress::Recipe& recipe, int ticks) {
  const auto measure = [&](const BackendOptions& backend) {
    stress::Workload workload = stress::make_workload(recipe);
    return stress::measure(workload, backend, ticks);
  };
  const stress::Measurement subject = measure(pairing.subject);
  const stress::Measurement reference = measure(pairing.reference);
  const auto whole_ms = [](const stress::Measurement& run) { return (run.tick.mean + run.frame.mean) * 1e3; };
  const bool equal = subject.state_hash == reference.state_hash;
  fmt::print("| `{}` | {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.1f} | {} |\n", recipe.name, recipe.agents,
             whole_ms(subject), subject.frame.mean * 1e3, subject.host.mean * 1e3, subject.tick.p99 * 1e3,
             whole_ms(reference), whole_ms(reference) / whole_ms(subject), equal ? "equal" : "**MISMATCH**");
  return equal;
}

}  // namespace droveway::bench
