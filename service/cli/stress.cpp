#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <optional>
#include <stdexcept>

#include "host/levels/moving_ai.h"
#include "host/world/choose_backend.h"
#include "service/cli/commands.h"
#include "service/cli/output_file.h"
#include "service/cli/progress.h"
#include "service/cli/stress_plot.h"
#include "service/cli/stress_report.h"
#include "service/stress/largest_count.h"
#include "service/wire/scene_run.h"

namespace droveway {
namespace {

constexpr int kMostSeconds = 3600;  // every tick's times are kept

stress::Recipe recipe_for(const StressOptions& options) {
  stress::Recipe recipe{.name = options.workload, .seed = options.seed, .avoidance = options.avoidance};
  if (options.map.empty()) return recipe;
  if (options.workload != "city") throw std::runtime_error("--map is only for the city workload");
  recipe.city_map = read_moving_ai_map(options.map);
  return recipe;
}

std::vector<int> counts_to_sweep(const StressOptions& options, int room) {
  const bool is_default = options.agents.empty() && !options.hold_hz;
  const std::vector<int> counts = is_default ? std::vector{1000, 10'000} : options.agents;
  const int most = counts.empty() ? stress::kFewestAgents : std::ranges::max(counts);
  if (most > room) {
    throw std::runtime_error(
        fmt::format("{}: its largest connected part has room for {} agents, not {}", options.map.string(), room, most));
  }
  return counts;
}

int ticks_to_time(double seconds) {
  if (seconds > kMostSeconds) {
    throw std::runtime_error(fmt::format("--seconds must be at most {}, not {}", kMostSeconds, seconds));
  }
  return static_cast<int>(ticks_in(seconds, stress::TwoStreams::kTickRate));
}

void print_now(const std::string& text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

}  // namespace

void run_stress(const StressOptions& options) {
  stress::Recipe recipe = recipe_for(options);
  const int room = stress::most_agents(recipe);
  const std::vector<int> counts = counts_to_sweep(options, room);
  const int ticks = ticks_to_time(options.seconds);
  check_outputs_are_separate({options.map}, {options.report, options.plot});
  const ChosenBackend backend = choose_backend(options.backend);

  // Opened once the input is known to be good, and before a long run that a bad path would waste.
  std::optional<OutputFile> report_file;
  std::optional<OutputFile> plot_file;
  if (!options.report.empty()) report_file.emplace(options.report);
  if (!options.plot.empty()) plot_file.emplace(options.plot);

  if (!backend.reason.empty()) print_now(fmt::format("--backend auto: {}\n\n", backend.reason));
  std::map<int, stress::Measurement> runs;
  const auto run_with = [&](int agents) -> const stress::Measurement& {
    if (!runs.contains(agents)) {
      recipe.agents = agents;
      stress::Workload workload = stress::make_workload(recipe);
      Progress progress("tick", ticks);
      std::uint64_t done = 0;
      runs[agents] = stress::measure(workload, backend.options, ticks, [&](const World&) { progress.show(done++); });
    }
    return runs[agents];
  };

  StressReport report{options};
  for (const int agents : counts) print_now(as_text(run_with(agents)) + '\n');
  if (options.hold_hz) {
    const auto holds = [&](int agents) {
      const stress::Measurement& run = run_with(agents);
      print_now(fmt::format("{:>8} agents: p99 {:.3f} ms on {}\n", agents, run.tick.p99 * 1e3, run.backend));
      return run.tick.p99 <= 1 / *options.hold_hz;
    };
    const int most = std::min(options.max_agents, room);
    report.hold = {*options.hold_hz, stress::largest_count(stress::kFewestAgents, most, holds), most};
    print_now(as_text(*report.hold) + '\n');
  }

  for (const auto& [agents, run] : runs) report.runs.push_back(run);
  if (report_file) report_file->finish(as_json(report));
  if (plot_file) plot_file->finish(stress_plot(report));
}

}  // namespace droveway
