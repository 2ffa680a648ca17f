#include "service/viewer/live.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "host/ground/outline.h"
#include "kernels/core/hash.h"
#include "service/viewer/layers.h"
#include "service/viewer/palette.h"
#include "service/viewer/run_header.h"
#include "service/viewer/targets.h"

namespace droveway {
namespace {

constexpr std::uint32_t kGroupColours = 64;

// As it lies in memory, which the page reads with no copy per value.
template <class T>
void write_column(Writer& out, const std::vector<T>& column) {
  out.text({reinterpret_cast<const char*>(column.data()), column.size() * sizeof(T)});
}

// Runs of agents that differ only in their ids share a body.
void write(Writer& out, const std::vector<AgentInfo>& agents) {
  std::vector<AgentId> ids;
  std::vector<std::uint32_t> numbers;
  std::vector<const AgentInfo*> kinds;
  for (const AgentInfo& agent : agents) {
    const AgentInfo* last = kinds.empty() ? nullptr : kinds.back();
    if (last == nullptr || last->radius != agent.radius || last->max_speed != agent.max_speed ||
        last->flies != agent.flies || last->group != agent.group)
      kinds.push_back(&agent);
    ids.push_back(agent.id);
    numbers.push_back(static_cast<std::uint32_t>(kinds.size() - 1));
  }
  write_column(out, ids);
  write_column(out, numbers);
  out.number(kinds.size());
  for (const AgentInfo* kind : kinds) {
    out.text(kind->group);
    out.real(kind->radius);
    out.real(kind->max_speed);
    out.byte(kind->flies ? 1 : 0);
  }
}

}  // namespace

std::string live_frame(std::uint64_t tick, const AgentColumns& agents, std::span<const StageTime> stage_times,
                       std::uint64_t known_roster) {
  std::uint64_t roster = 0;
  for (const AgentId id : agents.id) roster += mix(0, id);
  roster = roster >> 16U | 1U;  // a JavaScript number holds it
  const std::size_t count = agents.id.size();
  std::vector<std::uint8_t> facings(count);
  std::vector<float> speeds(count);
  for (std::size_t row = 0; row < count; ++row) {
    facings[row] = angle_of({agents.facing_x[row], agents.facing_y[row]});
    speeds[row] = length(Vec3{agents.vx[row], agents.vy[row], agents.vz.empty() ? 0 : agents.vz[row]});
  }
  std::vector<std::uint32_t> targets(agents.target_id.size());
  for (std::size_t row = 0; row < targets.size(); ++row)
    targets[row] = static_cast<std::uint32_t>(target_row(agents, row));

  Writer out(1);
  out.number(tick);
  out.number(roster);
  write_column(out, roster == known_roster ? std::vector<AgentId>() : agents.id);
  for (const std::vector<float>* column : {&agents.x, &agents.y, &agents.z, &std::as_const(speeds)})
    write_column(out, *column);
  write_column(out, facings);
  write_column(out, agents.status);
  write_column(out, targets);
  out.number(stage_times.size());
  for (const StageTime& stage : stage_times) {
    out.text(stage.name);
    out.real(stage.seconds);
  }
  return out.bytes();
}

LiveBytes live_map(std::string_view title, const World& world) {
  return [name = std::string(title), settings = world.settings()] {
    Writer out(Detail(grid_of(settings.map)).quantum());
    write_run(out, name, settings);
    out.number(kGroupColours);
    for (std::uint32_t number = 0; number < kGroupColours; ++number) out.number(Groups::colour_of(number));
    return out.bytes();
  };
}

LiveBytes live_look(const World& world, std::string_view parts, std::optional<AgentId> agent) {
  const Inspector& inspector = world.inspector();
  const Detail detail(inspector.grid());
  std::vector<std::pair<std::string_view, std::function<void(Writer&)>>> layers;
  const auto take = [&](std::string_view name, const auto& read, auto... more) {
    if (parts.find(name) != std::string_view::npos)
      layers.emplace_back(name, [value = read(), more...](Writer& out) { write(out, value, more...); });
  };
  take("bodies", [&] { return inspector.agents(); });
  take("obstacles", [&] { return inspector.obstacles(); });
  take("markings", [&] { return markings_of(inspector); });
  // Goals are the fields without their arrows.
  if (parts.find("goals") != std::string_view::npos && parts.find("fields") == std::string_view::npos)
    layers.emplace_back("fields", [fields = inspector.fields(0)](Writer& out) { write(out, fields); });
  take("fields", [&] { return inspector.fields(detail.arrow_step()); });
  take("routes", [&] { return inspector.routes(); });
  take("portals", [&] { return inspector.portals(); });
  take("congestion", [&] { return inspector.congestion(); });
  take("clearance", [&] { return inspector.clearance(); }, detail.clearance_step());
  try {
    if (agent)
      layers.emplace_back(
          "why", [why = inspector.explain(*agent), tick = world.tick()](Writer& out) { write(out, why, tick); });
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it has left, as the page's next frame shows
  }
  return [layers = std::move(layers), quantum = detail.quantum()] {
    Writer out(quantum);
    out.number(layers.size());
    for (const auto& [name, write_layer] : layers) {
      Writer layer(quantum);
      write_layer(layer);
      out.text(name);
      out.text(layer.bytes());
    }
    return out.bytes();
  };
}

}  // namespace droveway
