#pragma once

#include <vector>

#include "host/routes/corridor_search.h"
#include "host/routes/portal_graph.h"

namespace droveway {

// Hierarchical A* for agents of one size: portals choose the tiles, cells the way through them, and the
// exact walls which corners to cut.
class Router {
 public:
  Router(const Ground& ground, Size size, Workers& workers);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  [[nodiscard]] const Passage& passage() const { return passage_; }
  PassageChange update(const TileSet& rebuilt, Workers& workers);

  // Writes the corners from `from` to the goal, both ends included. `anchor` is where `from` joins the grid, and
  // the goal must be on its island. Returns the work done, in nodes.
  int find_route(Vec2 from, Cell anchor, const GoalCells& goal, std::vector<Vec2>& route);

  // The tiles that a field needs for agents in these regions: those that their routes cross, and a margin.
  const std::vector<int>& field_tiles(std::span<const TileRegion> starts, const GoalCells& goal);

 private:
  Passage passage_;
  PortalGraph graph_;
  CorridorSearch search_;
  TileSet corridor_;
};

}  // namespace droveway
