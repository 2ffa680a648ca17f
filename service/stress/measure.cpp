#include "service/stress/measure.h"

#include <algorithm>
#include <numeric>

#include "kernels/stopwatch.h"

namespace droveway::stress {
namespace {

constexpr int kLongestWarmUp = 20 * TwoStreams::kTickRate;

// See Measurement.
struct Times {
  double tick = 0;
  double frame = 0;
  double host = 0;
};

std::size_t count_with(const World& world, std::initializer_list<Status> statuses) {
  std::size_t count = 0;
  for (const Status status : statuses) count += world.count_with(status);
  return count;
}

// Returns with the world at the end of the run, and with the samples freed.
void run(Workload& workload, World& world, const Watcher& watcher, Measurement& result) {
  const StepResult* last = nullptr;
  const auto step = [&](std::span<const Command> commands) {
    const double inside_before = world.backend_seconds();
    Stopwatch watch;
    last = &world.step(commands);
    Times times{.tick = watch.lap()};
    const double packing = world.picture()->pack({}).seconds;
    times.frame = watch.lap();
    times.host = times.tick + times.frame - packing - (world.backend_seconds() - inside_before);
    require_accepted(*last);
    return times;
  };
  const auto step_on = [&] { return workload.script ? step(workload.script(*last)) : step({}); };
  const auto is_planning = [&] { return world.count_unplanned() * 100 > world.agent_count(); };

  result.first_tick_seconds = step(workload.opening).tick;
  for (result.warm_up_ticks = 1; result.warm_up_ticks < kLongestWarmUp; ++result.warm_up_ticks) {
    if (result.warm_up_ticks >= workload.warm_up_ticks && !is_planning()) break;
    step_on();
  }

  std::vector<double> ticks;
  std::vector<double> frames;
  std::vector<double> hosts;
  std::vector<std::vector<double>> stages(last->stage_times.size());
  if (watcher) watcher(world);
  for (int tick = 0; tick < result.timed_ticks; ++tick) {
    const Times times = step_on();
    ticks.push_back(times.tick);
    frames.push_back(times.frame);
    hosts.push_back(times.host);
    for (std::size_t stage = 0; stage < stages.size(); ++stage)
      stages[stage].push_back(last->stage_times[stage].seconds);
    if (watcher) watcher(world);
  }

  result.tick = spread_of(ticks);
  result.frame = spread_of(frames);
  result.host = spread_of(hosts);
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    result.stages.push_back({last->stage_times[stage].name, spread_of(stages[stage])});
  }
  result.state_hash = last->state_hash;
}

}  // namespace

Spread spread_of(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const auto percentile = [&](std::size_t percent) { return seconds[(seconds.size() * percent + 99) / 100 - 1]; };
  return {std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(seconds.size()), percentile(50),
          percentile(99), seconds.back()};
}

Measurement measure(Workload& workload, const BackendOptions& backend, int timed_ticks, const Watcher& watcher) {
  const Memory before = memory_in_use();
  World world(workload.settings, backend);
  Measurement result{.backend = world.backend_name(), .timed_ticks = timed_ticks};
  run(workload, world, watcher, result);
  result.agents = world.agent_count();
  result.under_way =
      count_with(world, {Status::kMoving, Status::kPartial, Status::kStuck, Status::kDriven, Status::kEngaged});
  result.memory = memory_in_use() - before;
  return result;
}

}  // namespace droveway::stress
