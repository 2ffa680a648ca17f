#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/crowd/trial.h"

namespace droveway::test {

// The most that each figure of Quality may be. Times are in seconds.
struct Limits {
  std::optional<double> done_by;
  std::optional<double> stall;
  std::optional<double> rest_by;
  std::optional<double> still_out;
  std::optional<Circle> ends_in;  // holds every agent's centre at the end
  double excused_from = -1;
  double excused_to = -1;
  double overlap_worst = 0.15;
  double overlap_p99 = 0.02;
  double reversals = 1;
};

struct Scene {
  std::string name;
  double seconds = 0;
  Limits limits;
  Commands start;
  std::map<double, Commands> later;  // by their time in seconds
  Box bounds = kArena;
  float tick_rate = 30;
  std::size_t holders = 0;  // the run is over once only they are left
};

inline void PrintTo(const Scene& scene, std::ostream* out) { *out << scene.name; }

// The standard scenes, with crowds placed from `seed`.
std::vector<Scene> standard_scenes(std::uint64_t seed);

// The same scene turned about the origin, then shifted. Walls stand where its bounds were.
Scene displaced(Scene scene, float radians, Vec2 shift);

}  // namespace droveway::test
