// Runs each standard scene in several variants, with default settings. DROVEWAY_VARIANTS=N runs N of each.
#include "tests/crowd/scenes.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/support/environment.h"

namespace droveway::test {
namespace {

// Variant 0 is the scene as given. The rest are reseeded and shifted, and take the tick rates in turn; all but
// variant 3 are turned too.
std::vector<Scene> variants() {
  const int count = count_from_environment("DROVEWAY_VARIANTS", 4);
  std::vector<Scene> all;
  for (int variant = 0; variant < count; ++variant) {
    const int degrees = variant == 3 ? 0 : variant * 107 % 360;
    const Vec2 shift = Dice(variant).in(box(-3, -3, 3, 3));
    for (Scene& scene : standard_scenes(variant)) {
      if (variant > 0) {
        scene = displaced(scene, static_cast<float>(degrees) * 0.0174533F, shift);
        scene.tick_rate = std::array<float, 3>{30, 20, 60}[variant % 3];
      }
      scene.name += fmt::format("_v{}_{}deg_{}hz", variant, degrees, scene.tick_rate);
      all.push_back(std::move(scene));
    }
  }
  return all;
}

void play(const Scene& scene, Trial& trial) {
  trial.excuse(scene.limits.excused_from, scene.limits.excused_to);
  auto next = scene.later.begin();
  Commands due = scene.start;
  for (long tick = 0; tick < std::lround(scene.seconds * scene.tick_rate); ++tick) {
    for (; next != scene.later.end() && std::lround(next->first * scene.tick_rate) <= tick; ++next) {
      due = due + next->second;
    }
    trial.step(due);
    due.clear();
    if (trial.size() == scene.holders) break;
  }
}

// Gathers figures on one line, and those over their limits on another.
struct Verdict {
  std::string shown;
  std::string missed;

  void check(std::string_view name, double value, double limit) {
    if (!(value <= limit)) missed += fmt::format(" {} {:.3g} > {};", name, value, limit);
  }

  void show(std::string_view name, double value, std::optional<double> limit) {
    if (!limit) return;
    shown += fmt::format(" {}={:.3g}", name, value);
    check(name, value, *limit);
  }
};

Verdict judge(const Limits& limits, const Trial& trial) {
  const Quality quality = trial.quality();
  Verdict verdict;
  verdict.show("done_by", quality.clear_seconds.value_or(INFINITY), limits.done_by);
  verdict.show("still_out", static_cast<double>(quality.still_out),
               limits.done_by && quality.still_out > 0 ? 0 : limits.still_out);
  verdict.show("stall", quality.longest_stall_seconds, limits.stall);
  verdict.show("rest_by", quality.last_motion_seconds, limits.rest_by);
  if (limits.ends_in) {
    float farthest = 0;
    for (const Vec2 at : trial.positions()) farthest = std::max(farthest, distance(at, limits.ends_in->center));
    verdict.show("ends_within", farthest, limits.ends_in->radius);
  }
  verdict.show("overlap", quality.overlap_worst, limits.overlap_worst);
  verdict.show("p99", quality.overlap_p99, limits.overlap_p99);
  verdict.show("reversals", quality.reversals_per_agent_second, limits.reversals);
  verdict.check("wall", quality.wall_penetration, 0.01);
  verdict.check("speed", quality.top_speed_ratio, 1.05);
  verdict.check("drift", quality.drift, 0.01);
  verdict.check("lost", static_cast<double>(quality.lost_agents), 0);
  verdict.shown += fmt::format(" stuck={}", quality.stuck_agents);
  return verdict;
}

class Scenes : public testing::TestWithParam<Scene> {};

TEST_P(Scenes, StayWithinLimits) {
  const Scene& scene = GetParam();
  Trial trial(scene.bounds, scene.tick_rate);
  play(scene, trial);
  const Verdict verdict = judge(scene.limits, trial);
  fmt::print("{} {:30}{}{}{}\n", verdict.missed.empty() ? "ok  " : "FAIL", scene.name, verdict.shown,
             verdict.missed.empty() ? "" : " |", verdict.missed);
  EXPECT_EQ(verdict.missed, "");
}

INSTANTIATE_TEST_SUITE_P(Standard, Scenes, testing::ValuesIn(variants()), testing::PrintToStringParamName());

}  // namespace
}  // namespace droveway::test
