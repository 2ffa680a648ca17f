#include "service/cli/report.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include <stdexcept>

#include "droveway/v1/scene.pb.h"

namespace droveway {
namespace {

constexpr std::uint32_t kReportVersion = 1;

}  // namespace

std::string as_text(const Report& report) {
  const RunFigures& run = report.figures;
  std::string text = fmt::format("back end       {}: {}\n", report.backend, report.backend_reason);
  text += fmt::format("ticks          {} in {:.3f} s\n", run.ticks, run.step_seconds);
  text += fmt::format("agents         {} at most, {} at the end\n", run.peak_agents, run.final_agents);
  if (run.refused_commands > 0) text += fmt::format("refused        {} of the commands\n", run.refused_commands);
  text += fmt::format("agent-steps/s  {:.0f}\n", run.agent_steps_per_second);
  text += fmt::format("tick           p50 {:.3f} ms, p99 {:.3f} ms\n", run.tick_p50_seconds * 1000,
                      run.tick_p99_seconds * 1000);
  text += "stages         mean per tick\n";
  for (const StageTime& stage : run.stages) {
    text += fmt::format("  {:<12} {:.3f} ms\n", stage.name, stage.seconds * 1000 / run.ticks);
  }
  return text + fmt::format("state hash     {:016x}\n", run.state_hash);
}

std::string as_json(const Report& report) {
  const RunFigures& run = report.figures;
  v1::Report message;
  message.set_version(kReportVersion);
  message.set_program_version(DROVEWAY_VERSION);
  message.set_simulation_version(kSimulationVersion);
  message.set_backend(report.backend);
  message.set_backend_reason(report.backend_reason);
  message.set_ticks(run.ticks);
  message.set_peak_agents(static_cast<std::uint32_t>(run.peak_agents));
  message.set_final_agents(static_cast<std::uint32_t>(run.final_agents));
  message.set_refused_commands(static_cast<std::uint32_t>(run.refused_commands));
  message.set_agent_steps(static_cast<double>(run.agent_steps));
  message.set_step_seconds(run.step_seconds);
  message.set_agent_steps_per_second(run.agent_steps_per_second);
  message.set_tick_p50_ms(run.tick_p50_seconds * 1000);
  message.set_tick_p99_ms(run.tick_p99_seconds * 1000);
  for (const StageTime& stage : run.stages) {
    v1::StageTime& entry = *message.add_stages();
    entry.set_name(std::string(stage.name));
    entry.set_seconds(stage.seconds);
  }
  message.set_state_hash(fmt::format("{:016x}", run.state_hash));

  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.always_print_primitive_fields = true;
  options.preserve_proto_field_names = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw std::runtime_error("the report cannot be put into JSON: " + status.ToString());
  return json;
}

}  // namespace droveway
