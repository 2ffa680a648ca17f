#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "host/routes/goal_cells.h"
#include "host/routes/portal_graph.h"
#include "host/routes/route.h"

namespace droveway {

// The hops of recent long routes, for others who set off from close by to much the same place. The longer the route,
// the farther off they may be. Once congestion has changed, a route is good only for a moment after it was found.
class RouteCache {
 public:
  explicit RouteCache(const PortalGraph& graph) : graph_(graph) {}

  // Null if there is none.
  [[nodiscard]] const std::vector<Hop>* find(Cell start, const GoalCells& goal, std::uint64_t tick) const;
  void add(Cell start, const GoalCells& goal, const std::vector<Hop>& hops, std::uint64_t tick);
  void clear() { entries_ = {}; }

 private:
  friend class Resume;

  static constexpr std::size_t kEntries = 4096;

  struct Entry {
    std::uint64_t tick = 0;
    std::uint64_t congestion_revision = 0;
    std::vector<Hop> hops;
  };

  // `shift` gives the side of the block of cells that counts as the same start.
  [[nodiscard]] std::uint64_t key_of(Cell start, int shift, const GoalCells& goal) const;

  const PortalGraph& graph_;
  std::map<std::uint64_t, Entry> entries_;
};

}  // namespace droveway
