#pragma once

#include <span>
#include <vector>

#include "host/routes/goal_cells.h"
#include "host/routes/open_list.h"
#include "host/routes/portal_graph.h"
#include "host/routes/route.h"

namespace droveway {

// A* on the portal graph, from the goal outward, so that it still serves an agent that walks on while it waits.
// It can stop and go on later, as long as the graph's revision is the same. It keeps its memory between searches.
class PortalSearch {
 public:
  // For a route from a cell. Both of these return the work done, in nodes.
  int begin(const PortalGraph& graph, const GoalCells& goal, Cell start);
  // For the routes from many, which add_tiles_from then gives.
  int begin(const PortalGraph& graph, const GoalCells& goal, std::span<const Cell> starts);
  // Looks for the cheapest route that leaves the tile of `start`, and takes its work off `nodes`.
  // Returns false if they ran out first.
  bool advance(Cell start, int& nodes);

  // Once advance has returned true. kUnreached if no route leaves the tile.
  [[nodiscard]] std::uint32_t cost() const { return best_; }
  void write_hops(std::vector<Hop>& hops) const;

  // Adds the tiles that the routes cross from every way out of a cell's region. It takes its work off `nodes`, and
  // returns false if they ran out first.
  bool add_tiles_from(Cell start, TileSet& tiles, int& nodes);

 private:
  friend class Resume;

  using Node = PortalGraph::Node;
  enum Phase : std::uint8_t { kOpen, kSettled, kTraced, kPhases };

  // Of leaving a tile by a node.
  struct Label {
    std::uint32_t stamp = 0;  // the search's first stamp, plus a Phase
    std::uint32_t cost = 0;   // to the goal
    Node next = 0;            // by which it leaves the next tile
  };

  // A tile that this call of advance or add_tiles_from has been through.
  struct Visit {
    std::uint64_t call = 0;
    std::size_t first = 0;  // in offered_
  };

  int begin_at(const PortalGraph& graph, const GoalCells& goal);
  void offer(Node node, std::uint32_t cost, Node next);
  // Settles the node at the head of the open list, or returns kNoNode if it already was.
  Node settle_next();
  void begin_call();
  FourCosts* offered_in(int tile, std::size_t fours);
  void try_way_out(Node node);

  const PortalGraph* graph_ = nullptr;
  std::vector<Label> labels_;
  std::uint32_t stamp_ = 0;
  OpenList<8> open_;
  std::vector<Visit> visits_;       // by tile
  std::vector<FourCosts> offered_;  // the least cost so far from each end of those tiles, which spares most offers
  std::size_t offered_count_ = 0;
  std::uint64_t call_ = 0;
  Cell toward_;  // it heads for the box between these two
  Cell far_corner_;
  bool is_for_many_ = false;
  std::uint32_t estimate_scale_ = 0;  // in 256ths
  std::uint32_t estimate_cap_ = 0;
  Cell start_;
  std::uint32_t best_ = kUnreached;
  Node way_out_ = PortalGraph::kNoNode;
};

}  // namespace droveway
