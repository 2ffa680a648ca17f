#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "service/stress/memory.h"
#include "service/stress/workload.h"

namespace droveway::stress {

// In seconds. Percentiles are by nearest rank, so each is a time that some tick took.
struct Spread {
  double mean = 0;
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

// There must be at least one.
Spread spread_of(std::vector<double> seconds);

struct StageSpread {
  std::string_view name;
  Spread spread;
};

// Times are wall time.
struct Measurement {
  std::string backend;
  std::size_t agents = 0;
  std::size_t under_way = 0;      // the agents that were moving, stuck or driven at the end
  double first_tick_seconds = 0;  // spawning and the first plans
  int warm_up_ticks = 0;
  int timed_ticks = 0;
  Spread tick;   // World::step
  Spread frame;  // packing every column for the wire, after that
  Spread host;   // both, less the time inside the back end
  std::vector<StageSpread> stages;
  Memory memory;  // that the world holds at the end
  std::uint64_t state_hash = 0;
};

// Called before the first timed tick, and after each. What it keeps counts as the world's memory.
using Watcher = std::function<void(const World& world)>;

// Runs the workload in a new world. The warm-up goes on past the workload's own, for up to 20 s in all, while over 1%
// of the agents wait for a plan. Throws if a command is refused, and whatever World throws.
Measurement measure(Workload& workload, const BackendOptions& backend, int timed_ticks, const Watcher& watcher = {});

}  // namespace droveway::stress
