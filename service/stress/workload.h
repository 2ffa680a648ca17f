#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/world/world.h"
#include "service/stress/two_streams.h"

// Generated worlds of any size, for measuring. docs/command-line.md describes each.
namespace droveway::stress {

inline constexpr int kFewestAgents = 20;
inline constexpr int kMostAgents = 4'000'000;  // more would pass the limit on a map's cells

// The same recipe always gives the same commands.
struct Recipe {
  std::string name;
  int agents = 0;
  std::uint32_t seed = 1;
  Avoidance avoidance = Avoidance::kCrowd;
  BlockedCells city_map;  // at 1 m a cell; if it is empty, the city is a generated street plan
};

struct Workload {
  WorldSettings settings;
  std::vector<Command> opening;  // for tick 0
  // Gives the commands for the tick after `last`. It has state, so it serves one world. It may be empty.
  std::function<std::vector<Command>(const StepResult& last)> script;
  int warm_up_ticks = TwoStreams::kWarmUpTicks;
};

std::vector<std::string> workload_names();

// The largest count that make_workload accepts with the rest of this recipe.
int most_agents(const Recipe& recipe);

// Throws InputError for an unknown name, or a count that does not fit.
Workload make_workload(const Recipe& recipe);

// As --avoidance and reports spell it.
std::string_view name_of(Avoidance avoidance);

// Throws std::runtime_error if the step refused a command.
void require_accepted(const StepResult& step);

}  // namespace droveway::stress
