#pragma once

#include <algorithm>
#include <atomic>
#include <thread>

#include "service/server/chores.h"
#include "service/server/disk_quota.h"
#include "service/server/memory_quota.h"
#include "service/server/metrics.h"
#include "service/server/options.h"
#include "service/server/quota.h"
#include "service/server/scheduler.h"

namespace droveway {

inline int core_count() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

// With the quotas that were left to the machine.
ServerOptions settled(ServerOptions options);

// What the worlds of one server share. Thread safe.
struct Hosting {
  explicit Hosting(ServerOptions given) : options(settled(std::move(given))) {}

  const ServerOptions options;
  Quota worlds{"worlds", options.quotas.worlds};
  Quota agents{"agents in all worlds", options.quotas.agents};
  Quota map_cells{"map cells in all worlds", options.quotas.map_cells};
  Quota calls{"calls in progress", options.quotas.calls};
  MemoryQuota memory{options.quotas.memory_bytes};
  DiskQuota disk{options.store.state_dir, options.quotas.disk_bytes};
  // Twice the cores, so that long ticks on every core still leave the system room to fit short ones in.
  Scheduler scheduler{options.ticks_at_once > 0 ? options.ticks_at_once : 2 * core_count(),
                      std::chrono::milliseconds(10)};
  Chores chores{core_count()};
  Metrics metrics;
  std::atomic<bool> ready = true;      // new worlds are taken
  std::atomic<bool> stopping = false;  // no request is
};

}  // namespace droveway
