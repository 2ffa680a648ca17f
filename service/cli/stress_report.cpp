#include "service/cli/stress_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace droveway {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kStressReportVersion = 1;

double per_agent(std::int64_t bytes, const stress::Measurement& run) {
  return static_cast<double>(bytes) / static_cast<double>(run.agents);
}

std::string time_row(std::string_view name, const stress::Spread& spread) {
  return fmt::format("{:<14} {:>9.3f} {:>9.3f} {:>9.3f} {:>9.3f}\n", name, spread.mean * 1e3, spread.p50 * 1e3,
                     spread.p99 * 1e3, spread.max * 1e3);
}

Json encode(const stress::Spread& spread) {
  return {{"mean_ms", spread.mean * 1e3},
          {"p50_ms", spread.p50 * 1e3},
          {"p99_ms", spread.p99 * 1e3},
          {"max_ms", spread.max * 1e3}};
}

Json encode(const stress::Measurement& run) {
  Json stages;
  for (const stress::StageSpread& stage : run.stages) stages[std::string(stage.name)] = encode(stage.spread);
  return {{"agents", run.agents},
          {"under_way", run.under_way},
          {"first_tick_ms", run.first_tick_seconds * 1e3},
          {"warm_up_ticks", run.warm_up_ticks},
          {"timed_ticks", run.timed_ticks},
          {"tick", encode(run.tick)},
          {"frame", encode(run.frame)},
          {"host", encode(run.host)},
          {"stages", stages},
          {"heap_bytes", run.memory.heap_bytes},
          {"heap_bytes_per_agent", per_agent(run.memory.heap_bytes, run)},
          {"resident_bytes", run.memory.resident_bytes},
          {"resident_bytes_per_agent", per_agent(run.memory.resident_bytes, run)},
          {"state_hash", fmt::format("{:016x}", run.state_hash)}};
}

}  // namespace

std::string as_text(const stress::Measurement& run) {
  const auto memory_row = [&](std::string_view name, std::int64_t bytes) {
    return fmt::format("{:<14} {:.1f} MB, {:.0f} bytes an agent\n", name, static_cast<double>(bytes) / 1e6,
                       per_agent(bytes, run));
  };
  std::string text = fmt::format("agents         {}, with {} under way at the end\n", run.agents, run.under_way);
  text += fmt::format("back end       {}\n", run.backend);
  text += fmt::format("ticks          {} timed, after {} of warm-up; the first took {:.1f} ms\n", run.timed_ticks,
                      run.warm_up_ticks, run.first_tick_seconds * 1e3);
  text += fmt::format("{:<14} {:>9} {:>9} {:>9} {:>9}\n", "ms", "mean", "p50", "p99", "max");
  text += time_row("tick", run.tick);
  for (const stress::StageSpread& stage : run.stages) text += time_row(fmt::format("  {}", stage.name), stage.spread);
  text += time_row("frame", run.frame) + time_row("host", run.host);
  text += memory_row("heap in use", run.memory.heap_bytes) + memory_row("resident", run.memory.resident_bytes);
  return text + fmt::format("state hash     {:016x}\n", run.state_hash);
}

std::string as_text(const HoldResult& hold) {
  if (hold.agents == 0) return fmt::format("not even {} agents hold {} Hz", stress::kFewestAgents, hold.hz);
  return fmt::format("{} agents hold {} Hz{}", hold.agents, hold.hz,
                     hold.agents == hold.max_agents ? ", and the search stops there" : "");
}

std::string as_json(const StressReport& report) {
  const StressOptions& options = report.options;
  Json json = {{"version", kStressReportVersion},
               {"program_version", DROVEWAY_VERSION},
               {"simulation_version", kSimulationVersion},
               {"workload", options.workload},
               {"map", options.map.empty() ? Json() : Json(options.map.string())},
               {"seed", options.seed},
               {"avoidance", stress::name_of(options.avoidance)},
               {"tick_rate", stress::TwoStreams::kTickRate},
               {"backend", report.runs.front().backend},
               {"hold", nullptr}};
  if (const auto& hold = report.hold) {
    json["hold"] = {{"hz", hold->hz}, {"agents", hold->agents}, {"max_agents", hold->max_agents}};
  }
  for (const stress::Measurement& run : report.runs) json["runs"].push_back(encode(run));
  // A path need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace droveway
