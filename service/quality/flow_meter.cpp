#include "service/quality/flow_meter.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "host/shape_math.h"

namespace droveway {
namespace {

// The first and last to cross meet no queue, so the field leaves them out.
std::optional<double> steady_per_tick(const std::vector<std::uint32_t>& ticks) {
  constexpr std::size_t kFewest = 10;
  const std::size_t first = ticks.size() / 5;
  const std::size_t last = ticks.size() * 4 / 5;
  if (ticks.size() < kFewest || ticks[first] == ticks[last]) return std::nullopt;
  return static_cast<double>(last - first) / (ticks[last] - ticks[first]);
}

}  // namespace

FlowMeter::FlowMeter(const Measures& measures, const World& world, float tick_rate)
    : tick_rate_(tick_rate),
      sample_ticks_(static_cast<std::uint32_t>(std::clamp(std::round(measures.sample_seconds * tick_rate), 1.0, 1e9))) {
  const auto band_of = [&](const Shape& shape, std::optional<float> z) {
    return z ? world.inspector().zone_of(shape, z).band : Band{};
  };
  for (const Measures::Line& line : measures.lines)
    lines_.push_back({line, band_of(Circle{(line.from + line.to) * 0.5F, length(line.to - line.from) / 2}, line.z)});
  for (const Measures::Region& area : measures.areas)
    areas_.push_back({area.name, {area.shape, band_of(area.shape, area.z)}, bounds_of(area.shape)});
}

void FlowMeter::count_crossings(Vec2 from, Spot to) {
  for (Line& line : lines_) {
    const Vec2 along = line.given.to - line.given.from;
    const float was = cross(along, from - line.given.from);
    const float now = cross(along, to - line.given.from);
    if ((was > 0) == (now > 0) || !line.band.holds(to.z)) continue;
    const float place = dot(from + (to - from) * (was / (was - now)) - line.given.from, along);
    if (place >= 0 && place <= length_squared(along)) (was > 0 ? line.forward : line.backward).push_back(ticks_);
  }
}

void FlowMeter::observe(const World& world) {
  constexpr float kRounding = 0.01F;  // a step that differs from the velocity by more was a jump
  std::swap(before_, now_);
  world.read_agents(now_);
  for (Region& area : areas_) area.samples.resize(ticks_ / sample_ticks_ + 1);
  std::size_t old = 0;
  for (std::size_t row = 0; row < now_.id.size(); ++row) {
    const Spot spot({now_.x[row], now_.y[row]}, now_.z.empty() ? 0 : now_.z[row]);
    const Vec2 velocity{now_.vx[row], now_.vy[row]};
    const Vec2 walked_from = spot - velocity * (1 / tick_rate_);
    while (old < before_.id.size() && before_.id[old] < now_.id[row]) ++old;
    const bool was_there = old < before_.id.size() && before_.id[old] == now_.id[row];
    const Vec2 from = was_there ? Vec2{before_.x[old], before_.y[old]} : walked_from;
    count_crossings(length(from - walked_from) <= kRounding ? from : walked_from, spot);
    for (Region& area : areas_) {
      if (!contains(area.bounds, spot) || !contains(area.zone, spot)) continue;
      ++area.samples.back().agents;
      area.samples.back().speeds += length(velocity);
    }
  }
  ++ticks_;
}

double FlowMeter::ticks_in(std::size_t sample) const {
  return static_cast<double>(std::min<std::size_t>(sample_ticks_, ticks_ - sample * sample_ticks_));
}

LineFlow FlowMeter::flow_of(const Line& line) const {
  const auto per_second = [&](const std::vector<std::uint32_t>& ticks) {
    std::vector<double> flow((std::size_t{ticks_} + sample_ticks_ - 1) / sample_ticks_);
    for (const std::uint32_t tick : ticks) ++flow[tick / sample_ticks_];
    for (std::size_t sample = 0; sample < flow.size(); ++sample) flow[sample] *= tick_rate_ / ticks_in(sample);
    return flow;
  };
  std::vector<std::uint32_t> both;
  std::ranges::merge(line.forward, line.backward, std::back_inserter(both));
  const std::optional<double> steady = steady_per_tick(both);
  return {line.given.name,
          length(line.given.to - line.given.from),
          static_cast<std::uint32_t>(line.forward.size()),
          static_cast<std::uint32_t>(line.backward.size()),
          steady ? std::optional(*steady * tick_rate_) : std::nullopt,
          per_second(line.forward),
          per_second(line.backward)};
}

AreaCrowding FlowMeter::crowding_of(const Region& area) const {
  AreaCrowding crowding{area.name, area_of(area.zone.shape)};
  Sample total;
  for (std::size_t index = 0; const Sample& sample : area.samples) {
    crowding.density.push_back(sample.agents / ticks_in(index++) / crowding.square_metres);
    crowding.speed.push_back(sample.speeds / std::max(sample.agents, 1.0));
    total = {total.agents + sample.agents, total.speeds + sample.speeds};
  }
  crowding.mean_density = total.agents / std::max(ticks_, 1U) / crowding.square_metres;
  crowding.mean_speed = total.speeds / std::max(total.agents, 1.0);
  return crowding;
}

Flows FlowMeter::flows() const {
  Flows flows{static_cast<double>(sample_ticks_) / tick_rate_};
  for (const Line& line : lines_) flows.lines.push_back(flow_of(line));
  for (const Region& area : areas_) flows.areas.push_back(crowding_of(area));
  return flows;
}

}  // namespace droveway
