#pragma once

#include <map>

#include "host/world/world.h"

namespace droveway {

// A few states of a world that rewinds, close together near the present and further apart before it. So a rewind of n
// ticks plays fewer than 2 n again, or at most 3. A world that does not rewind has none. Not thread safe.
class RecentStates {
 public:
  // From now on, and until the world has gone a long while without another, it keeps states.
  void expect_rewinds(std::uint64_t tick);
  // After each tick. It keeps the state if a rewind from tick `now` may want it. Throws as World::begin_save does.
  void offer(const World& world, std::uint64_t now);
  void forget_after(std::uint64_t tick);

  // The world at the latest tick that it has from `first` to `last`. Null if there is none, or that one is lost with
  // its GPU.
  std::unique_ptr<World> restore(std::uint64_t first, std::uint64_t last, const BackendOptions& backend);

 private:
  // Most are never wanted, and so are never encoded.
  struct State {
    std::function<std::string()> finish;
    std::string bytes;
  };

  std::map<std::uint64_t, State> states_;  // by tick
  std::uint64_t keeps_until_ = 0;
};

}  // namespace droveway
