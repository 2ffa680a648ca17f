#pragma once

#include <cstdint>
#include <vector>

#include "host/routes/goal_cells.h"
#include "host/routes/portal_graph.h"
#include "host/routes/route.h"

namespace droveway {

// The hops of recent long routes, for others who set off from close by to much the same place.
// Any change to the graph outdates them all.
class RouteCache {
 public:
  explicit RouteCache(const PortalGraph& graph) : graph_(graph) {}

  // Null if there is none.
  [[nodiscard]] const std::vector<Hop>* find(Cell start, const GoalCells& goal) const;
  void add(Cell start, const GoalCells& goal, const std::vector<Hop>& hops);

 private:
  friend class Resume;

  static constexpr std::size_t kEntries = 1024;

  struct Entry {
    std::uint64_t key = 0;
    std::vector<Hop> hops;
  };

  [[nodiscard]] std::uint64_t key_of(Cell start, const GoalCells& goal) const;

  const PortalGraph& graph_;
  std::vector<Entry> entries_;  // a key has one place, and takes it from any other
};

}  // namespace droveway
