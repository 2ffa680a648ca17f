#include "service/cli/stress_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "service/cli/svg.h"

namespace droveway {
namespace {

// In pixels.
constexpr double kTop = 110;
constexpr double kBottom = 440;
constexpr double kSweepLeft = 70;
constexpr double kSweepRight = 560;
constexpr double kBarsLeft = 690;
constexpr double kLongestBar = 170;

using svg::bar;
using svg::kFaint;
using svg::line;
using svg::text;

struct Series {
  std::string_view name;
  double stress::Spread::* seconds;
  std::string_view colour;
};

// Each is drawn over those before it, which are never less.
constexpr std::array<Series, 3> kSeries = {{{"max", &stress::Spread::max, "#b8b8b8"},
                                            {"p99", &stress::Spread::p99, "#e69f00"},
                                            {"p50", &stress::Spread::p50, "#0072b2"}}};

// Spans whole powers of ten.
struct LogAxis {
  LogAxis(double least, double most, double first_pixel, double last_pixel)
      : low(static_cast<int>(std::floor(std::log10(least)))),
        high(std::max(low + 1, static_cast<int>(std::ceil(std::log10(most))))),
        start(first_pixel),
        per_decade((last_pixel - first_pixel) / (high - low)) {}

  [[nodiscard]] double pixel(double value) const { return start + (std::log10(value) - low) * per_decade; }

  int low;
  int high;
  double start;
  double per_decade;
};

std::string heading(const StressReport& report) {
  const StressOptions& options = report.options;
  std::string title = options.workload;
  // {:?} spells out the bytes that XML cannot hold.
  if (!options.map.empty()) title += fmt::format(" on {:?}", options.map.filename().string());
  if (report.hold) title += ": " + as_text(*report.hold);
  std::string drawn = text(20, 30, title, "font-size='18' font-weight='bold'");
  drawn += text(20, 52,
                fmt::format("{}, {} avoidance, seed {}, {} ticks timed in each run", report.runs.front().backend,
                            stress::name_of(options.avoidance), options.seed, report.runs.front().timed_ticks));
  for (double x = kSweepRight - 50; const Series& series : kSeries) {
    drawn += bar(x, kTop - 18, 12, series.colour) + text(x + 17, kTop - 18, series.name);
    x -= 60;
  }
  return drawn;
}

std::string sweep(const StressReport& report) {
  constexpr double kLeastMs = 1e-6;  // a coarse clock can give 0, which has no logarithm
  const auto ms = [](const stress::Measurement& run, double stress::Spread::* seconds) {
    return std::max(run.tick.*seconds * 1e3, +kLeastMs);
  };
  const double hz = report.hold ? report.hold->hz : stress::TwoStreams::kTickRate;
  double least = 1e3 / hz;
  double most = least;
  for (const stress::Measurement& run : report.runs) {
    least = std::min(least, ms(run, &stress::Spread::p50));
    most = std::max(most, ms(run, &stress::Spread::max));
  }
  const LogAxis across(report.runs.front().agents, report.runs.back().agents, kSweepLeft, kSweepRight);
  const LogAxis up(least, most, kBottom, kTop);

  std::string drawn = text(20, kTop - 18, "Tick time, ms", "font-weight='bold'");
  drawn += text((kSweepLeft + kSweepRight) / 2, kBottom + 42, "Agents", "text-anchor='middle'");
  for (int power = across.low; power <= across.high; ++power) {
    const double x = across.pixel(std::pow(10, power));
    const std::string label = fmt::format("{}{}", std::pow(10, power % 3), std::array{"", "k", "M"}.at(power / 3));
    drawn += line(x, kTop, x, kBottom, kFaint) + text(x, kBottom + 20, label, "text-anchor='middle'");
  }
  for (int power = up.low; power <= up.high; ++power) {
    const double y = up.pixel(std::pow(10, power));
    drawn += line(kSweepLeft, y, kSweepRight, y, kFaint);
    drawn += text(kSweepLeft - 8, y + 4, fmt::format("{:g}", std::pow(10, power)), "text-anchor='end'");
  }
  const double budget = up.pixel(1e3 / hz);
  drawn += line(kSweepLeft, budget, kSweepRight, budget, svg::kInk, "5 4");
  drawn += text(kSweepLeft + 8, budget - 6, fmt::format("{} Hz", hz));

  for (const Series& series : kSeries) {
    std::string points;
    for (const stress::Measurement& run : report.runs) {
      const double x = across.pixel(static_cast<double>(run.agents));
      const double y = up.pixel(ms(run, series.seconds));
      points += fmt::format("{:.1f},{:.1f} ", x, y);
      drawn += svg::dot(x, y, series.colour);
    }
    drawn += svg::curve(points, series.colour);
  }
  return drawn;
}

std::string stages(const stress::Measurement& run) {
  double longest = 1e-9;
  for (const stress::StageSpread& stage : run.stages) longest = std::max(longest, stage.spread.max);
  const double pitch = (kBottom - kTop) / static_cast<double>(run.stages.size());
  std::string drawn = text(kBarsLeft - 80, kTop - 18, fmt::format("Stages at {} agents: p50 / max, ms", run.agents),
                           "font-weight='bold'");
  for (double y = kTop + pitch / 2; const stress::StageSpread& stage : run.stages) {
    drawn += text(kBarsLeft - 8, y, stage.name, "text-anchor='end'");
    for (const Series& series : kSeries) {
      drawn += bar(kBarsLeft, y, stage.spread.*series.seconds / longest * kLongestBar, series.colour);
    }
    drawn += text(kBarsLeft + stage.spread.max / longest * kLongestBar + 6, y,
                  fmt::format("{:.2f} / {:.2f}", stage.spread.p50 * 1e3, stage.spread.max * 1e3));
    y += pitch;
  }
  return drawn;
}

}  // namespace

std::string stress_plot(const StressReport& report) {
  return svg::document(980, 500, heading(report) + sweep(report) + stages(report.runs.back()));
}

}  // namespace droveway
