#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "host/levels/text_file.h"
#include "host/world/choose_backend.h"
#include "service/cli/commands.h"
#include "service/cli/flow_plot.h"
#include "service/cli/output_file.h"
#include "service/cli/picture_file.h"
#include "service/cli/progress.h"
#include "service/cli/report.h"
#include "service/cli/trajectory.h"
#include "service/viewer/replay_page.h"
#include "service/viewer/replay_writer.h"
#include "service/wire/scene_run.h"

namespace droveway {
namespace {

// Empty for a command that was applied to all that it names.
std::string trouble_with(const CommandResult& result) {
  if (result.refusal != Refusal::kNone) return "refused: " + result.message;
  const std::vector<AgentId>& ids = result.unknown_ids;
  if (ids.empty()) return {};
  return fmt::format("skipped {} unknown id{}, starting with {}", ids.size(), ids.size() == 1 ? "" : "s", ids[0]);
}

void print_troubles(const std::filesystem::path& scene, std::uint64_t tick, std::span<const CommandResult> results,
                    Progress& progress) {
  for (std::size_t index = 0; index < results.size(); ++index) {
    const std::string trouble = trouble_with(results[index]);
    if (trouble.empty()) continue;
    progress.clear();
    fmt::print(stderr, "{}: tick {}, command {} of {} {}\n", scene.string(), tick, index + 1, results.size(), trouble);
  }
}

// Measuring quality takes a pass over the agents and their neighbours each tick, so a larger crowd has it only when a
// report is asked for.
constexpr std::size_t kMostAgentsMeasured = 20000;

bool has_heights(const Scene& scene) {
  const auto spawns_flyers = [](const Command& command) {
    return std::holds_alternative<Spawn>(command) && std::get<Spawn>(command).flies;
  };
  return scene.world.map.floors.count > 0 || std::ranges::any_of(scene.script, [&](const auto& entry) {
           return std::ranges::any_of(entry.second.commands(), spawns_flyers);
         });
}

std::uint32_t ticks_to_run(const SimulateOptions& options, const Scene& scene) {
  if (!options.seconds && scene.duration_seconds == 0) {
    throw std::runtime_error(options.scene.string() + ": give duration_seconds in the scene, or --seconds");
  }
  const std::uint32_t ticks = ticks_in(options.seconds.value_or(scene.duration_seconds), scene.world.tick_rate);
  if (const auto late = scene.script.lower_bound(ticks); late != scene.script.end()) {
    fmt::print(stderr, "{}: the run ends before the commands for tick {}\n", options.scene.string(), late->first);
  }
  return ticks;
}

}  // namespace

void simulate(const SimulateOptions& options) {
  const Scene scene = load_scene(options.scene);
  for (const std::string& warning : scene.map_warnings) {
    fmt::print(stderr, "{}: {}\n", scene.map_files.front().string(), warning);
  }
  std::vector<std::filesystem::path> inputs = scene.map_files;
  inputs.push_back(options.scene);
  check_outputs_are_separate(inputs, {options.trajectory, options.report, options.html, options.png, options.plot});
  if (!options.plot.empty() && scene.measures.empty())
    throw std::runtime_error(options.scene.string() + ": --plot needs lines or areas under measures in the scene");
  const ChosenBackend backend = choose_backend(options.backend);
  World world = blaming(options.scene, 0, [&] { return World(scene.world, backend.options); });
  const std::uint32_t ticks = ticks_to_run(options, scene);

  // Opened once the input is known to be good, and before a long run that a bad path would waste.
  std::optional<Trajectory> trajectory;
  std::optional<OutputFile> report_file;
  std::optional<OutputFile> html_file;
  std::optional<OutputFile> plot_file;
  std::optional<PictureFile> picture;
  std::optional<ReplayWriter> replay_writer;
  FlowMeter flow_meter(scene.measures, world, scene.world.tick_rate);
  std::optional<QualityMeter> meter(std::in_place, scene.world.tick_rate);
  if (!options.trajectory.empty()) trajectory.emplace(options.trajectory, has_heights(scene));
  if (!options.plot.empty()) plot_file.emplace(options.plot);
  if (!options.report.empty()) report_file.emplace(options.report);
  if (!options.png.empty()) picture.emplace(options.png, options.png_kind, scene.world);
  if (!options.html.empty()) {
    html_file.emplace(options.html);
    replay_writer.emplace(scene.world, ticks);
  }

  Progress progress("tick", ticks);
  const auto after_tick = [&](const StepResult& step, std::span<const CommandResult> results) {
    print_troubles(options.scene, step.tick - 1, results, progress);
    const std::span<const Command> commands = commands_at(scene, step.tick - 1).commands();
    if (!report_file && world.agent_count() > kMostAgentsMeasured) meter.reset();
    if (meter) meter->observe(commands, step, world);
    if (!scene.measures.empty()) flow_meter.observe(world);
    if (trajectory) trajectory->add_tick(world);
    if (replay_writer) replay_writer->add_tick(commands, step, world);
    if (picture) picture->add_tick(commands, world);
    progress.show(step.tick);
  };
  Report report{.backend = world.backend_name(),
                .backend_reason = backend.reason.empty() ? "as asked" : backend.reason,
                .figures = run_scene(scene, world, ticks, after_tick)};
  progress.clear();
  if (meter) report.quality = meter->quality();
  report.flows = flow_meter.flows();

  if (trajectory) trajectory->close();
  if (report_file) report_file->finish(as_json(report));
  if (plot_file) plot_file->finish(flow_plot(report.flows));
  if (html_file)
    html_file->finish(replay_page(replay_writer->bytes(options.scene.stem().string(), quality_figures(report))));
  if (picture) fmt::print("picture        {}\n", picture->finish(world));
  fmt::print("{}", as_text(report));
}

}  // namespace droveway
