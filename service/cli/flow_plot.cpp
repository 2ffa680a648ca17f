#include "service/cli/flow_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "service/cli/svg.h"

namespace droveway {
namespace {

constexpr std::array<std::string_view, 8> kTraceColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                        "#56b4e9", "#d55e00", "#7a5195", "#8c8c00"};

struct Trace {
  std::string name;
  std::string_view colour;
  std::vector<std::pair<double, double>> points;
  std::string_view dashes = "none";
  bool is_joined = true;
};

struct Chart {
  std::string_view up;
  std::string_view across;
  std::vector<Trace> traces;
};

// From 0, in steps of 1, 2 or 5 times a power of ten.
struct LinearAxis {
  LinearAxis(double most, double first_pixel, double last_pixel) : start(first_pixel) {
    most = most > 0 ? most : 1;
    step = std::pow(10, std::floor(std::log10(most / 6)));
    step *= most <= 12 * step ? 2 : (most <= 30 * step ? 5 : 10);
    steps = static_cast<int>(std::ceil(most / step));
    per_unit = (last_pixel - first_pixel) / (steps * step);
  }

  [[nodiscard]] double pixel(double value) const { return start + value * per_unit; }

  double start;
  double step = 1;
  int steps = 1;
  double per_unit = 1;
};

// Moves `top` down past it.
std::string draw_chart(const Chart& chart, double& top) {
  constexpr double kLeft = 60;
  constexpr double kRight = 700;
  constexpr double kHeight = 230;
  constexpr double kLegendPitch = 18;
  double widest = 0;
  double tallest = 0;
  for (const Trace& trace : chart.traces) {
    for (const auto& [x, y] : trace.points) {
      widest = std::max(widest, x);
      tallest = std::max(tallest, y);
    }
  }
  const double bottom = top + kHeight;
  const LinearAxis across(widest, kLeft, kRight);
  const LinearAxis up(tallest, bottom, top);
  std::string drawn = svg::text(20, top - 16, chart.up, "font-weight='bold'") +
                      svg::text((kLeft + kRight) / 2, bottom + 38, chart.across, "text-anchor='middle'");
  for (int step = 0; step <= across.steps; ++step) {
    const double x = across.pixel(step * across.step);
    drawn += svg::line(x, top, x, bottom, svg::kFaint) +
             svg::text(x, bottom + 18, fmt::format("{:g}", step * across.step), "text-anchor='middle'");
  }
  for (int step = 0; step <= up.steps; ++step) {
    const double y = up.pixel(step * up.step);
    drawn += svg::line(kLeft, y, kRight, y, svg::kFaint) +
             svg::text(kLeft - 8, y + 4, fmt::format("{:g}", step * up.step), "text-anchor='end'");
  }
  for (const Trace& trace : chart.traces) {
    std::string points;
    for (const auto& [x, y] : trace.points) {
      points += fmt::format("{:.1f},{:.1f} ", across.pixel(x), up.pixel(y));
      if (!trace.is_joined || trace.points.size() == 1) drawn += svg::dot(across.pixel(x), up.pixel(y), trace.colour);
    }
    if (trace.is_joined) drawn += svg::curve(points, trace.colour, trace.dashes);
    top += kLegendPitch;
    drawn += svg::line(kRight + 20, top - 12, kRight + 44, top - 12, trace.colour, trace.dashes) +
             svg::text(kRight + 50, top - 8, trace.name);
  }
  top = std::max(top, bottom) + 85;
  return drawn;
}

// Weidmann, Transporttechnik der Fussgänger, 1993.
Trace people() {
  constexpr double kJam = 5.4;
  constexpr int kPoints = 54;
  Trace trace{"People (Weidmann 1993)", svg::kInk, {}, "5 4"};
  for (int point = 1; point <= kPoints; ++point) {
    const double density = kJam * point / kPoints;
    trace.points.emplace_back(density, 1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / kJam))));
  }
  return trace;
}

}  // namespace

std::string flow_plot(const Flows& flows) {
  const auto middle_of = [&](std::size_t sample) { return (static_cast<double>(sample) + 0.5) * flows.sample_seconds; };
  const auto over_time = [&](Trace trace, const std::vector<double>& samples) {
    for (const double value : samples) trace.points.emplace_back(middle_of(trace.points.size()), value);
    return trace;
  };
  Chart flow{"Flow, agents a second", "Seconds"};
  for (std::size_t index = 0; const LineFlow& line : flows.lines) {
    const std::string_view colour = kTraceColours[index++ % kTraceColours.size()];
    if (line.forward > 0 || line.backward == 0)
      flow.traces.push_back(over_time({line.name, colour}, line.forward_flow));
    if (line.backward > 0)
      flow.traces.push_back(over_time({line.name + ", backward", colour, {}, "5 4"}, line.backward_flow));
  }
  Chart density{"Density, agents a square metre", "Seconds"};
  Chart speed{"Speed, m/s", "Seconds"};
  Chart diagram{"Speed, m/s", "Agents a square metre"};
  for (std::size_t index = 0; const AreaCrowding& area : flows.areas) {
    const std::string_view colour = kTraceColours[index++ % kTraceColours.size()];
    density.traces.push_back(over_time({area.name, colour}, area.density));
    speed.traces.push_back({area.name, colour});
    diagram.traces.push_back({.name = area.name, .colour = colour, .is_joined = false});
    for (std::size_t sample = 0; sample < area.density.size(); ++sample) {
      if (area.density[sample] == 0) continue;
      speed.traces.back().points.emplace_back(middle_of(sample), area.speed[sample]);
      diagram.traces.back().points.emplace_back(area.density[sample], area.speed[sample]);
    }
  }
  if (!flows.areas.empty()) diagram.traces.push_back(people());

  double top = 45;
  std::string drawn;
  for (const Chart* chart : {&diagram, &flow, &density, &speed}) {
    if (!chart->traces.empty()) drawn += draw_chart(*chart, top);
  }
  return svg::document(980, top - 30, drawn);
}

}  // namespace droveway
