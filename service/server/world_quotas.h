#pragma once

#include "host/model/map.h"
#include "service/server/hosting.h"

namespace droveway {

// One world's part of the server's quotas, given back when this is destroyed. Calls throw CallError if there is no
// room.
class WorldQuotas {
 public:
  explicit WorldQuotas(Hosting& hosting);

  // Before memory is taken for the map. Also throws InputError.
  void admit_map(const Map& map);
  // Of a snapshot.
  void admit_agents(std::uint64_t count);
  // Makes room for this many more agents than are `present`, until the next count_agents. It fails the whole call
  // rather than one command, so that what a tick does never depends on other worlds.
  void reserve_agents(std::uint64_t present, std::uint64_t spawns);
  void count_agents(std::uint64_t count) { agents_.resize(count); }

 private:
  const MemoryQuota& memory_;
  std::uint64_t most_agents_;
  Quota::Share place_;
  Quota::Share cells_;
  Quota::Share agents_;
};

}  // namespace droveway
