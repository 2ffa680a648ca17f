#pragma once

#include <memory>
#include <vector>

#include "host/routes/goal_cells.h"
#include "host/routes/portal_graph.h"
#include "host/routes/route_cache.h"

namespace droveway {

// The routers whose tiles a router may share.
struct OtherRouters {
  std::vector<const PassableCells*> cells;
  std::vector<const PortalGraph*> graphs;
};

// The routing graph as one traveller sees it. What it holds depends on the ground and the congestion alone, whatever
// the order of the edits, and whenever it caught up with them.
class Router {
 public:
  // What the updates since forget_edits have done. See PassableChange.
  struct Edits {
    TileSet changed;
    TileSet major;
    TileSet shortening;
    bool opened = false;
  };

  // With null `congestion` it is for queries: it knows of no crowds, and breaks through nothing.
  Router(const Ground& ground, Traveller traveller, const Congestion* congestion, const OtherRouters& others,
         Workers& workers);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  [[nodiscard]] const PassableCells& passable() const { return passable_; }
  [[nodiscard]] const PortalGraph& graph() const { return graph_; }
  RouteCache& cache() { return cache_; }

  // It must not be read between these two.
  void fall_behind(const TileSet& rebuilt);
  void catch_up(const OtherRouters& others, Workers& workers);

  [[nodiscard]] const Edits& edits() const { return edits_; }
  void forget_edits();

 private:
  PassableCells passable_;
  PortalGraph graph_;
  RouteCache cache_{graph_};
  TileSet behind_;
  Edits edits_;
};

// Where some agents are bound. It keeps their router in use.
struct Destination {
  bool operator==(const Destination&) const = default;

  std::shared_ptr<Router> router;
  GoalCells cells;
};

}  // namespace droveway
