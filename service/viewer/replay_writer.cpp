#include "service/viewer/replay_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/ground/outline.h"
#include "service/viewer/layers.h"

namespace droveway {
namespace {

constexpr double kFrameSeconds = 1.0 / 15;
constexpr double kRouteSeconds = 0.2;
constexpr double kOverlaySeconds = 0.5;
constexpr double kCellsReadPerByte = 64;  // so that reading a huge map counts against a layer's budget

template <class... Kinds>
bool has_any(std::span<const Command> commands) {
  return std::ranges::any_of(commands, [](const Command& one) { return (std::holds_alternative<Kinds>(one) || ...); });
}

}  // namespace

ReplayWriter::ReplayWriter(const WorldSettings& settings, std::uint64_t ticks, const ReplayLimits& limits,
                           std::uint64_t start)
    : settings_(settings),
      ticks_(start + ticks),
      detail_(grid_of(settings.map)),
      agents_(detail_.quantum(), ticks_in(kFrameSeconds), limits.poses, limits.agents),
      explanations_(detail_.quantum(), ticks, ticks_in(1), detail_.cells(), limits.explanation_work),
      obstacles_{"obstacles", {ticks_in(kFrameSeconds), limits.layer_bytes}},
      markings_{"markings", {ticks_in(kFrameSeconds), limits.layer_bytes}},
      fields_{"fields", {ticks_in(kOverlaySeconds), limits.layer_bytes}},
      routes_{"routes", {ticks_in(kRouteSeconds), limits.layer_bytes}},
      portals_{"portals", {ticks_in(kOverlaySeconds), limits.layer_bytes}},
      clearance_{"clearance", {ticks_in(kOverlaySeconds), limits.layer_bytes}},
      congestion_{"congestion", {ticks_in(kOverlaySeconds), limits.layer_bytes}} {}

template <class WriteLayer>
void ReplayWriter::sample(Layer& layer, std::uint64_t tick, const WriteLayer& write_layer, std::uint64_t least_cost) {
  if (!layer.is_stale || (tick != ticks_ && !layer.series.is_due(tick))) return;
  Writer out(detail_.quantum());
  write_layer(out);
  layer.series.add(tick, out.bytes(), std::max<std::uint64_t>(out.bytes().size(), least_cost));
}

void ReplayWriter::add_tick(std::span<const Command> commands, const StepResult& step, const World& world) {
  const Inspector& inspector = world.inspector();
  const std::uint64_t tick = step.tick;
  agents_.add_tick(commands, world, tick == ticks_);
  explanations_.add_tick(step, world, agents_, tick == ticks_);

  if (has_any<AddObstacle, MoveObstacle, RemoveObstacle>(commands)) obstacles_.is_stale = true;
  sample(obstacles_, tick, [&](Writer& out) {
    const std::vector<ObstacleInfo> obstacles = inspector.obstacles();
    write(out, obstacles);
    obstacles_.is_stale = std::ranges::any_of(obstacles, &ObstacleInfo::moving);
  });

  if (has_any<SetArea, RemoveArea, SetLink, SwitchLink, RemoveLink>(commands)) markings_.is_stale = true;
  sample(markings_, tick, [&](Writer& out) {
    write(out, markings_of(inspector));
    markings_.is_stale = false;
  });

  // A larger agent makes the world measure clearance farther.
  if (step.tiles_rebuilt > 0 || has_any<Spawn, Change>(commands)) clearance_.is_stale = true;
  const auto write_clearance = [&](Writer& out) {
    write(out, inspector.clearance(), detail_.clearance_step());
    clearance_.is_stale = false;
  };
  const auto map_cost = static_cast<std::uint64_t>(detail_.cells() / kCellsReadPerByte);
  sample(clearance_, tick, write_clearance, map_cost);

  sample(fields_, tick, [&](Writer& out) { write(out, inspector.fields(detail_.arrow_step())); }, map_cost);
  sample(routes_, tick, [&](Writer& out) { write(out, inspector.routes()); });
  sample(portals_, tick, [&](Writer& out) { write(out, inspector.portals()); });
  sample(congestion_, tick, [&](Writer& out) { write(out, inspector.congestion()); });
}

std::vector<std::string> ReplayWriter::notes() const {
  std::vector<std::string> notes;
  const auto note_stride = [&](std::string_view name, const auto& series) {
    if (!series.is_thinned()) return;
    const double seconds = static_cast<double>(std::min(series.stride(), ticks_)) / settings_.tick_rate;
    notes.push_back(fmt::format("Samples of the {} are {:.2f} s apart.", name, seconds));
  };
  if (agents_.one_agent_in() > 1) notes.push_back(fmt::format("One agent in {} is shown.", agents_.one_agent_in()));
  note_stride("agents", agents_.frames());
  for (const Layer* layer : layers()) note_stride(layer->name, layer->series);
  if (const int step = detail_.clearance_step(); step > 1) {
    notes.push_back(fmt::format("Clearance shows one cell in {} along each axis.", step));
  }
  if (const int step = detail_.map_step();
      step > 1 && (!settings_.map.cells.blocked.empty() || settings_.map.floors.count > 0)) {
    notes.push_back(fmt::format("Blocked cells show one in {} along each axis.", step));
  }
  if (explanations_.ran_short()) {
    notes.push_back(
        fmt::format("Only {} explanations were kept, those of agents in trouble first.", explanations_.count()));
  }
  return notes;
}

std::string ReplayWriter::bytes(std::string_view title, std::span<const Figure> figures) const {
  Writer out(detail_.quantum());
  write_run(out, title, settings_);
  out.number(ticks_);
  out.number(figures.size());
  for (const Figure& figure : figures) {
    out.text(figure.name);
    out.text(figure.value);
  }
  const std::vector<std::string> sentences = notes();
  out.number(sentences.size());
  for (const std::string& sentence : sentences) out.text(sentence);

  agents_.write(out);
  explanations_.write(out);
  out.number(layers().size());
  for (const Layer* layer : layers()) {
    out.text(layer->name);
    out.number(layer->series.stride());
    out.number(layer->series.samples().size());
    for (const auto& [tick, value] : layer->series.samples()) {
      out.number(tick);
      out.text(value);
    }
  }
  return out.bytes();
}

std::uint64_t ReplayWriter::ticks_in(double seconds) const {
  return std::max<std::uint64_t>(1, std::llround(seconds * settings_.tick_rate));
}

std::vector<const ReplayWriter::Layer*> ReplayWriter::layers() const {
  return {&obstacles_, &markings_, &fields_, &routes_, &portals_, &clearance_, &congestion_};
}

}  // namespace droveway
