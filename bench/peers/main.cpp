// Times the two streams on one thread, in DetourCrowd and in both of our avoidance modes. An iteration is a tick.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <stdexcept>

#include "bench/peers/ratio_reporter.h"
#include "bench/stage_totals.h"
#include "bench/two_streams.h"
#ifdef DROVEWAY_HAS_DETOUR
#include "bench/peers/detour_crowd.h"
#endif

namespace droveway::bench {
namespace {

constexpr int kAgents = 10'000;
constexpr int kTimedSeconds = 2;
constexpr int kTimedTicks = kTimedSeconds * TwoStreams::kTickRate;

// Counts the work, and throws unless the crowd really made way towards its goals.
void finish(benchmark::State& state, const TwoStreams& workload, const std::vector<float>& x_before,
            const std::vector<float>& x_after) {
  double metres = 0;
  for (std::size_t id = 0; id < kAgents; ++id) {
    metres += id < workload.eastward.starts.size() ? x_after[id] - x_before[id] : x_before[id] - x_after[id];
  }
  const double speed = metres / kAgents / kTimedSeconds;
  if (!(speed > TwoStreams::kSpeed / 4)) {
    throw std::runtime_error(fmt::format("the crowd nears its goals at only {:.2f} m/s", speed));
  }
  state.counters["speed_to_goal"] = speed;
  state.SetItemsProcessed(state.iterations() * kAgents);
}

std::vector<float> x_of(const World& world) {
  AgentColumns agents;
  world.read_agents(agents);
  return agents.x;
}

void time_droveway(benchmark::State& state, Avoidance avoidance) {
  const TwoStreams workload(kAgents);
  World world(workload.settings(avoidance), {.kind = BackendKind::kCpu, .threads = 1});
  require_accepted(world.step(workload.commands()));
  while (world.tick() < TwoStreams::kWarmUpTicks) world.step();

  const std::vector<float> x_before = x_of(world);
  std::vector<StageTime> stages;
  std::uint64_t hash = 0;
  while (state.KeepRunning()) {
    const StepResult& step = world.step();
    add_stage_times(step.stage_times, stages);
    hash = step.state_hash;
  }
  finish(state, workload, x_before, x_of(world));

  std::string label = fmt::format("{}, hash {:016x}, wall ms per tick:", world.backend_name(), hash);
  for (const StageTime& stage : stages)
    label += fmt::format(" {} {:.2f}", stage.name, stage.seconds * 1e3 / kTimedTicks);
  state.SetLabel(label);
}

#ifdef DROVEWAY_HAS_DETOUR
void time_detour_crowd(benchmark::State& state) {
  const TwoStreams workload(kAgents);
  DetourCrowd crowd(workload);
  for (int tick = 0; tick < TwoStreams::kWarmUpTicks; ++tick) crowd.step();
  crowd.require_working();

  const std::vector<float> x_before = crowd.x();
  while (state.KeepRunning()) crowd.step();
  crowd.require_working();
  finish(state, workload, x_before, crowd.x());
}
#endif

void same_span(benchmark::internal::Benchmark* entry) { entry->Iterations(kTimedTicks)->Unit(benchmark::kMillisecond); }

#ifdef DROVEWAY_HAS_DETOUR
BENCHMARK(time_detour_crowd)->Name("DetourCrowd")->Apply(same_span);
#endif
BENCHMARK_CAPTURE(time_droveway, plain, Avoidance::kPlainOrca)->Name("plain_orca")->Apply(same_span);
BENCHMARK_CAPTURE(time_droveway, crowd, Avoidance::kCrowd)->Name("crowd")->Apply(same_span);

}  // namespace
}  // namespace droveway::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  droveway::bench::RatioReporter reporter("DetourCrowd");
  return benchmark::RunSpecifiedBenchmarks(&reporter) > 0 ? 0 : 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
