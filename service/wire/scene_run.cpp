#include "service/wire/scene_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "host/input_error.h"
#include "service/stress/measure.h"

namespace droveway {
namespace {

void add_stage_times(std::span<const StageTime> tick, std::vector<StageTime>& totals) {
  totals.resize(tick.size());
  for (std::size_t stage = 0; stage < tick.size(); ++stage) {
    totals[stage].name = tick[stage].name;
    totals[stage].seconds += tick[stage].seconds;
  }
}

}  // namespace

std::uint32_t ticks_in(double seconds, float tick_rate) {
  constexpr std::uint32_t kMost = std::numeric_limits<std::uint32_t>::max();
  const double ticks = std::round(seconds * tick_rate);
  if (std::isnan(ticks) || ticks < 1 || ticks > kMost) {
    throw InputError(Refusal::kInvalidValue, fmt::format("a run must last from 1 to {} ticks, not {} seconds at {} Hz",
                                                         kMost, seconds, tick_rate));
  }
  return static_cast<std::uint32_t>(ticks);
}

const CommandBatch& commands_at(const Scene& scene, std::uint64_t tick) {
  static const CommandBatch no_commands;
  const auto entry = scene.script.find(tick);
  return entry == scene.script.end() ? no_commands : entry->second;
}

RunFigures run_scene(const Scene& scene, World& world, std::uint32_t ticks, const TickObserver& observer) {
  using Clock = std::chrono::steady_clock;
  RunFigures figures{.ticks = ticks};
  std::vector<double> tick_seconds;
  for (std::uint32_t done = 0; done < ticks; ++done) {
    const CommandBatch& batch = commands_at(scene, world.tick());

    const Clock::time_point start = Clock::now();
    const StepResult& step = world.step(batch.commands());
    tick_seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());

    const std::vector<CommandResult> results = batch.all_results(step.results);
    for (const CommandResult& result : results) figures.refused_commands += result.refusal == Refusal::kNone ? 0 : 1;
    figures.final_agents = world.agent_count();
    figures.peak_agents = std::max(figures.peak_agents, figures.final_agents);
    figures.agent_steps += figures.final_agents;
    figures.step_seconds += tick_seconds.back();
    figures.state_hash = step.state_hash;
    add_stage_times(step.stage_times, figures.stages);
    if (observer) observer(step, results);
  }

  if (ticks == 0) return figures;
  const stress::Spread spread = stress::spread_of(std::move(tick_seconds));
  figures.tick_p50_seconds = spread.p50;
  figures.tick_p99_seconds = spread.p99;
  if (figures.step_seconds > 0) {
    figures.agent_steps_per_second = static_cast<double>(figures.agent_steps) / figures.step_seconds;
  }
  return figures;
}

}  // namespace droveway
