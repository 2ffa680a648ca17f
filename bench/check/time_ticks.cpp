#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "bench/check/checks.h"
#include "kernels/stopwatch.h"
#include "service/stress/measure.h"

namespace droveway::bench {
namespace {

using Clock = std::chrono::steady_clock;
using stress::TwoStreams;

constexpr std::size_t kWarmUp = TwoStreams::kWarmUpTicks;
constexpr std::size_t kFewestTimed = 5;

struct Timing {
  std::string backend;
  std::vector<std::uint64_t> hashes;  // of ticks 1, 2, ...
  double first_tick_seconds = 0;      // spawning, planning and solving both fields
  std::vector<double> tick_seconds;   // after the warm-up
  std::vector<StageTime> stages;      // summed over the same ticks
};

Timing run(const TwoStreams& workload, Avoidance avoidance, const BackendOptions& backend, std::size_t fewest_ticks,
           std::size_t most_ticks, Clock::time_point deadline) {
  World world(workload.settings(avoidance), backend);
  Timing timing{.backend = world.backend_name()};
  std::vector<Command> commands = workload.commands();
  while (world.tick() < most_ticks && (world.tick() < fewest_ticks || Clock::now() < deadline)) {
    Stopwatch watch;
    const StepResult& step = world.step(commands);
    const double seconds = watch.lap();
    commands.clear();
    stress::require_accepted(step);
    timing.hashes.push_back(step.state_hash);
    if (step.tick == 1) timing.first_tick_seconds = seconds;
    if (step.tick <= kWarmUp) continue;
    timing.tick_seconds.push_back(seconds);
    timing.stages.resize(step.stage_times.size());
    for (std::size_t stage = 0; stage < timing.stages.size(); ++stage) {
      timing.stages[stage].name = step.stage_times[stage].name;
      timing.stages[stage].seconds += step.stage_times[stage].seconds;
    }
  }
  return timing;
}

// The cells for p50, p99, agent-steps per second and the stages.
std::string figures_of(const Timing& timing, int agents) {
  if (timing.tick_seconds.empty()) return " | | | no time left to finish the warm-up";
  const stress::Spread tick = stress::spread_of(timing.tick_seconds);
  const auto ticks = static_cast<double>(timing.tick_seconds.size());
  std::string stages;
  for (const StageTime& stage : timing.stages) {
    stages += fmt::format("{}{} {:.3f}", stages.empty() ? "" : ", ", stage.name, stage.seconds * 1e3 / ticks);
  }
  return fmt::format("{:.3f} | {:.3f} | {:.2f} | {}", tick.p50 * 1e3, tick.p99 * 1e3, agents / tick.mean / 1e6, stages);
}

void print_row(const TickOptions& options, const Timing& timing, const std::string& hashes) {
  fmt::print("| {} | {} | {} | {:.0f} | {} | {} | {} |\n", options.agents, name_of(options.avoidance), timing.backend,
             timing.first_tick_seconds * 1e3, timing.tick_seconds.size(), figures_of(timing, options.agents), hashes);
}

}  // namespace

bool time_ticks(const Pairing& pairing, const TickOptions& options) {
  const Clock::time_point start = Clock::now();
  const auto allowed = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(options.seconds));
  const TwoStreams workload(options.agents);

  const Timing subject = run(workload, options.avoidance, pairing.subject, kWarmUp + kFewestTimed,
                             kWarmUp + options.timed_ticks, start + allowed / 2);
  print_row(options, subject, "");
  if (Clock::now() >= start + allowed) {
    fmt::print("| {} | {} | reference | | | | | | | not compared: no time left |\n", options.agents,
               name_of(options.avoidance));
    return true;
  }

  const Timing reference =
      run(workload, options.avoidance, pairing.reference, 1, subject.hashes.size(), start + allowed);
  const auto differing = std::ranges::mismatch(reference.hashes, subject.hashes).in1;
  const bool equal = differing == reference.hashes.end();
  print_row(options, reference,
            equal ? fmt::format("equal to tick {}", reference.hashes.size())
                  : fmt::format("**MISMATCH first on tick {}**", differing - reference.hashes.begin() + 1));
  return equal;
}

}  // namespace droveway::bench
