#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "host/air/air_goal.h"
#include "host/air/octree.h"
#include "kernels/records.h"

namespace droveway {

// The routes that searches have lately found, for other flyers to borrow. A flock then costs a search or two.
class SharedRoutes {
 public:
  static constexpr std::size_t kMost = 64;

  struct Entry {
    float radius = 0;  // of the tree
    Faction faction = 0;
    Goals goals;
    std::vector<Vec3> corners;    // taut, from the start on
    bool is_partial = false;      // it ends short of its goals
    bool is_doubtful = false;     // there may be a way all the same
    std::uint64_t last_tick = 0;  // on which it is lent
  };

  // It takes the place of the oldest, if there is no room.
  void add(Entry entry);
  // Something has moved, and may have opened better ways. None is lent beyond this tick.
  void doubt(std::uint64_t last_tick);
  void drop_ended(std::uint64_t tick);
  void clear() { entries_.clear(); }

  // Writes clear corners from `from` to the goals, by way of an entry that makes them not much longer than the best
  // can be. Returns that entry, or null. If it is partial, the corners end where it does.
  const Entry* borrow(const Octree& tree, Faction faction, Vec3 from, const Goals& goals,
                      std::vector<Vec3>& corners) const;

 private:
  friend class Resume;

  std::deque<Entry> entries_;  // the newest first
};

}  // namespace droveway
