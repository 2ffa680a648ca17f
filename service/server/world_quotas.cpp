#include "service/server/world_quotas.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/limits.h"
#include "host/model/checks.h"
#include "service/server/errors.h"

namespace droveway {

WorldQuotas::WorldQuotas(Hosting& hosting)
    : memory_(hosting.memory),
      most_agents_(hosting.options.quotas.agents_per_world),
      place_(hosting.worlds, 1),
      cells_(hosting.map_cells, 0),
      agents_(hosting.agents, 0) {}

void WorldQuotas::admit_map(const Map& map) {
  check_map("world.map", map);
  const Grid grid = grid_of(map);
  cells_.resize(static_cast<std::uint64_t>(grid.columns) * grid.rows * grid.floors +
                map.air.voxels.solid.size() / limits::kVoxelsPerCell);
}

void WorldQuotas::admit_agents(std::uint64_t count) {
  if (count > most_agents_) {
    throw CallError(v1::REASON_OVER_QUOTA,
                    fmt::format("the snapshot has {} agents, and the quota is {}", count, most_agents_));
  }
  agents_.resize(count);
}

void WorldQuotas::reserve_agents(std::uint64_t present, std::uint64_t spawns) {
  const std::uint64_t wanted = std::min<std::uint64_t>(present + spawns, limits::kAgents);
  if (spawns > 0 && wanted > most_agents_) {
    throw CallError(v1::REASON_OVER_QUOTA,
                    fmt::format("this would make {} agents in one world, and the quota is {}", wanted, most_agents_));
  }
  // Less than they will take. This only spares a tick that would have to be undone.
  constexpr std::int64_t kLeastAgentBytes = 256;
  memory_.check(static_cast<std::int64_t>(wanted - present) * kLeastAgentBytes, 0, MemoryQuota::Purpose::kTick);
  agents_.resize(wanted);
}

}  // namespace droveway
