#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/routes/open_list.h"
#include "host/routes/tile_flood.h"

namespace droveway {

// One tile's share of an island.
struct TileRegion {
  int tile = 0;
  Region region = 0;
  auto operator<=>(const TileRegion&) const = default;
};

// The upper level of the hierarchy: portals, joined to their twins and to the others of their region.
// The costs within a tile are found when a search first needs them. Searches run from the goal outward.
class PortalGraph {
 public:
  explicit PortalGraph(const Passage& passage);

  void forget(const PassageChange& change);

  // Adds the tiles that the cheapest route from `start` crosses. The goal must be on its island.
  void add_route(Cell start, const GoalCells& goal, TileSet& tiles);
  // The same, for every way out of each region.
  void add_routes(std::span<const TileRegion> starts, const GoalCells& goal, TileSet& tiles);

 private:
  // A portal: its tile, times kMostPortals, plus its place in the tile.
  using Node = std::uint32_t;
  static constexpr Node kMostPortals = 512;
  static constexpr Node kNoNode = ~Node{0};

  struct Label {
    std::uint32_t cost = kUnreached;  // to the goal
    Node next = kNoNode;              // toward the goal
    bool settled = false;
    bool traced = false;
  };

  struct Tile {
    std::vector<std::uint32_t> costs;       // between each pair of portals
    std::vector<bool> measured;             // by row of `costs`
    std::uint64_t congestion_revision = 0;  // that `costs` are for
    std::vector<Label> labels;
    std::uint64_t search = 0;  // the search that `labels` belongs to
  };

  void begin_search(const GoalCells& goal, std::optional<Cell> toward);
  // Settles and returns the next portal, with its priority; nothing once there are no more.
  std::optional<OpenList::Entry> settle_next();
  void offer(int tile, std::size_t place, std::uint32_t cost, Node next);
  void trace(Node node, TileSet& tiles);
  std::span<Label> labels_of(int tile);
  std::span<const std::uint32_t> costs_from(int tile, std::size_t place);

  const Passage& passage_;
  std::vector<Tile> tiles_;
  std::uint64_t search_ = 0;
  std::optional<Cell> toward_;
  OpenList open_;
  TileFlood flood_;
  TileFlood start_flood_;
};

}  // namespace droveway
