#include "service/cli/report.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <stdexcept>

#include "droveway/v1/scene.pb.h"

namespace droveway {
namespace {

constexpr std::uint32_t kReportVersion = 1;

std::string clear_time(const Quality& quality) {
  if (quality.clear_seconds) return fmt::format("{:.1f} s for {} agents", *quality.clear_seconds, quality.reached);
  if (quality.still_out == 0) return "none: no agent was told to move";
  return fmt::format("none: {} of {} have touched their goal", quality.reached, quality.reached + quality.still_out);
}

void encode(const Quality& quality, v1::Quality& message) {
  message.set_reached(static_cast<std::uint32_t>(quality.reached));
  message.set_still_out(static_cast<std::uint32_t>(quality.still_out));
  if (quality.clear_seconds) message.set_clear_seconds(*quality.clear_seconds);
  message.set_longest_stall_seconds(quality.longest_stall_seconds);
  message.set_overlap_p99(quality.overlap_p99);
  message.set_overlap_worst(quality.overlap_worst);
  message.set_wall_penetration(quality.wall_penetration);
  message.set_reversals_per_agent_second(quality.reversals_per_agent_second);
  message.set_stuck_agents(static_cast<std::uint32_t>(quality.stuck_agents));
  message.set_stuck_at_end(static_cast<std::uint32_t>(quality.stuck_now));
}

void encode(const Flows& flows, v1::Report& report) {
  report.set_sample_seconds(flows.sample_seconds);
  for (const LineFlow& line : flows.lines) {
    v1::LineFlow& message = *report.add_lines();
    message.set_name(line.name);
    message.set_length(line.length);
    message.set_forward(line.forward);
    message.set_backward(line.backward);
    if (line.steady_flow) message.set_steady_flow(*line.steady_flow);
    message.mutable_forward_flow()->Add(line.forward_flow.begin(), line.forward_flow.end());
    message.mutable_backward_flow()->Add(line.backward_flow.begin(), line.backward_flow.end());
  }
  for (const AreaCrowding& area : flows.areas) {
    v1::AreaCrowding& message = *report.add_areas();
    message.set_name(area.name);
    message.set_square_metres(area.square_metres);
    message.set_mean_density(area.mean_density);
    message.set_mean_speed(area.mean_speed);
    message.mutable_density()->Add(area.density.begin(), area.density.end());
    message.mutable_speed()->Add(area.speed.begin(), area.speed.end());
  }
}

std::string as_text(const Flows& flows) {
  std::string text;
  for (const LineFlow& line : flows.lines) {
    text += fmt::format("line           {}: {} forward, {} backward", line.name, line.forward, line.backward);
    if (line.steady_flow) {
      text += fmt::format("; steadily {:.2f} a second, {:.2f} per metre", *line.steady_flow,
                          *line.steady_flow / line.length);
    }
    text += '\n';
  }
  for (const AreaCrowding& area : flows.areas) {
    text += fmt::format("area           {}: {:.2f} a square metre, {:.2f} at most; {:.2f} m/s\n", area.name,
                        area.mean_density, std::ranges::max(area.density), area.mean_speed);
  }
  return text;
}

}  // namespace

std::vector<Figure> quality_figures(const Report& report) {
  if (!report.quality) return {{"quality", "not measured for a crowd this large; add --report"}};
  const Quality& quality = *report.quality;
  return {
      {"clear time", clear_time(quality)},
      {"longest stall", fmt::format("{:.1f} s", quality.longest_stall_seconds)},
      {"overlap", fmt::format("p99 {:.1f}%, worst {:.1f}%", quality.overlap_p99 * 100, quality.overlap_worst * 100)},
      {"into walls", fmt::format("{:.3f} m at most", quality.wall_penetration)},
      {"reversals", fmt::format("{:.2f} per agent-second", quality.reversals_per_agent_second)},
      {"stuck agents", fmt::format("{} ever, {} at the end", quality.stuck_agents, quality.stuck_now)}};
}

std::string as_text(const Report& report) {
  const RunFigures& run = report.figures;
  std::string text = fmt::format("back end       {}: {}\n", report.backend, report.backend_reason);
  text += fmt::format("ticks          {} in {:.3f} s\n", run.ticks, run.step_seconds);
  text += fmt::format("agents         {} at most, {} at the end\n", run.peak_agents, run.final_agents);
  if (run.refused_commands > 0) text += fmt::format("refused        {} of the commands\n", run.refused_commands);
  for (const Figure& figure : quality_figures(report)) text += fmt::format("{:<14} {}\n", figure.name, figure.value);
  text += as_text(report.flows);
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
  if (report.quality) encode(*report.quality, *message.mutable_quality());
  encode(report.flows, message);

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
