#pragma once

#include <memory>
#include <vector>

#include "host/routes/goal_cells.h"
#include "host/routes/portal_graph.h"
#include "host/routes/route_cache.h"

namespace droveway {

// All that planning for one traveller needs, kept in step with the ground.
class Router {
 public:
  // What the updates since forget_edits have done. See PassableChange.
  struct Edits {
    TileSet changed;
    TileSet major;
    TileSet shortening;
    bool opened = false;
  };

  // See PortalGraph for `congestion` and `others`.
  Router(const Ground& ground, Traveller traveller, const Congestion* congestion, PortalGraph::Others others,
         Workers& workers);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  [[nodiscard]] const PassableCells& passable() const { return passable_; }
  [[nodiscard]] const PortalGraph& graph() const { return graph_; }
  RouteCache& cache() { return cache_; }

  void update(const TileSet& rebuilt, PortalGraph::Others others, Workers& workers);
  void reprice(int most_tiles, Workers& workers) { graph_.reprice(most_tiles, workers); }
  [[nodiscard]] const Edits& edits() const { return edits_; }
  void forget_edits();

 private:
  friend class Resume;

  PassableCells passable_;
  PortalGraph graph_;
  RouteCache cache_{graph_};
  Edits edits_;
};

// Where some agents are bound. It keeps their router alive.
struct Destination {
  std::shared_ptr<Router> router;
  GoalCells cells;
};

}  // namespace droveway
