#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/cli/commands.h"
#include "service/stress/measure.h"

namespace droveway {

struct HoldResult {
  double hz = 0;
  int agents = 0;      // 0 if not even the fewest hold the rate
  int max_agents = 0;  // where the search stopped
};

struct StressReport {
  StressOptions options;
  std::vector<stress::Measurement> runs;  // at least one, in ascending count, with those that the search tried
  std::optional<HoldResult> hold;
};

// For people.
std::string as_text(const stress::Measurement& run);
std::string as_text(const HoldResult& hold);

// docs/command-line.md lists its keys.
std::string as_json(const StressReport& report);

}  // namespace droveway
