#pragma once

#include <optional>
#include <vector>

#include "host/routes/near_search.h"
#include "host/routes/portal_search.h"

namespace droveway {

// Hierarchical A*: portals choose the tiles, each tile's ways lead through it, and the exact walls say which corners
// to cut. It only reads the graph, so several can work at once. It keeps its memory, so a search allocates nothing.
// Each `anchor` is where `from` joins the grid.
class RouteFinder {
 public:
  static constexpr int kAllHops = 1 << 30;

  // The goal must be reachable. The graph and the goal must last until the search ends.
  void begin(const PortalGraph& graph, const GoalCells& goal);
  // Takes its work off `nodes`, and returns false if they ran out first. `from` may differ from call to call.
  // Otherwise it writes a route that starts at `from`, refined for this many hops.
  bool advance(const Mover& mover, Spot from, Cell anchor, int hops, int& nodes, Route& route);
  // All in one go, and then closer round the walls.
  void find(const PortalGraph& graph, const GoalCells& goal, Spot from, Cell anchor, Route& route);

  // Adds corners for more of a route's hops. Returns false, having spoilt it, if an edit has closed them.
  bool refine(const PortalGraph& graph, const Mover& mover, const GoalCells& goal, int hops, int& nodes, Route& route);
  // Writes a whole route if a walk through the tiles round the anchor costs less than `bound`.
  bool find_near(const Mover& mover, const Congestion* congestion, const GoalCells& goal, Spot from, Cell anchor,
                 std::uint32_t bound, int& nodes, Route& route);
  // With no search: a way to the portal of this tile that looks best, or to the goal if that is in it.
  void find_quick(const PortalGraph& graph, const Mover& mover, const GoalCells& goal, Spot from, Cell anchor,
                  Route& route);

 private:
  friend class Resume;

  // Moves turns_ to the route.
  void append_turns(const Mover& mover, Route& route);
  // The same, if they are all in one tile.
  void append_turns_in(int tile, const Mover& mover, Route& route);

  const PortalGraph* graph_ = nullptr;
  const GoalCells* goal_ = nullptr;
  bool has_begun_ = false;
  PortalSearch portal_search_;
  NearSearch near_search_;
  std::vector<Cell> turns_;
};

}  // namespace droveway
