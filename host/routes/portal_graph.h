#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/ground/passable_cells.h"
#include "host/routes/tile_ways.h"

namespace droveway {

// The upper level of the hierarchy. A node is a cell where a route can leave a tile or enter it, by a portal or a
// connection. A tile's nodes are the ends of its TileWays, in the same order. They keep their numbers until an edit
// changes how many the tile has.
class PortalGraph {
 public:
  using Node = std::uint32_t;
  static constexpr Node kNoNode = ~Node{0};

  struct Place {
    Cell cell;
    int tile = 0;
    Node source = kNoNode;         // the node that crosses to this one
    std::uint32_t entry_cost = 0;  // of that crossing
    Node target = kNoNode;         // the node that this one crosses to
  };

  // Tiles that come out the same as in one of `others` share its ways. Null `congestion` is none.
  using Others = std::span<const PortalGraph* const>;
  PortalGraph(const PassableCells& passable, const Congestion* congestion, Others others, Workers& workers);

  void update(const PassableChange& change, Others others);
  // Takes up the changes in congestion.
  void reprice(Others others);

  [[nodiscard]] const PassableCells& passable() const { return passable_; }
  [[nodiscard]] const Congestion* congestion() const { return congestion_; }
  // Counts the updates that changed some tile's nodes, or which of them are joined. A search can outlast any other.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // Some numbers below it are not in use.
  [[nodiscard]] std::size_t node_count() const { return places_.size(); }
  [[nodiscard]] const Place& place(Node node) const { return places_[node]; }
  [[nodiscard]] Node first_node(int tile) const { return tiles_[tile].nodes.first; }
  [[nodiscard]] const TileWays& ways(int tile) const { return *tiles_[tile].ways; }
  // The connection that leaves by a node; null for a portal.
  [[nodiscard]] const Connection* connection_from(Node node) const;

  // No walk between two cells costs less.
  [[nodiscard]] std::uint32_t least_walk(Cell a, Cell b) const;
  // No route from a cell costs less if it takes a link that is cheaper than walking. kUnreached if there is none.
  [[nodiscard]] std::uint32_t least_by_shortcut(Cell from) const;

 private:
  struct Tile {
    std::shared_ptr<TileWays> ways;
    Range nodes;
  };

  void list_connections();
  // Returns true if its nodes, or which of them are joined, have changed.
  bool lay_out(int tile, Others others);
  [[nodiscard]] std::shared_ptr<TileWays> ways_for(int tile, Others others);
  // Joins a tile's nodes to those that they cross to and from, both ways.
  void join_up(int tile);
  void cross(Node from, Node to, std::uint32_t cost);
  [[nodiscard]] Node exit_node(const Connection& exit) const;
  [[nodiscard]] Node arrival_node(const Connection& exit) const;
  [[nodiscard]] std::span<const Connection> exits_of(int tile) const;
  [[nodiscard]] std::span<const std::uint32_t> arrivals_of(int tile) const;

  const PassableCells& passable_;
  const Congestion* congestion_;
  std::vector<Tile> tiles_;
  std::vector<Place> places_;
  std::vector<Connection> exits_;        // the connections that are portals, by first tile
  std::vector<std::uint32_t> arrivals_;  // places in exits_, by last tile
  std::vector<Connection> shortcuts_;
  std::uint8_t lightest_ = kPlainWeight;
  RowPool node_rows_;
  TileWays::Layout layout_;
  std::shared_ptr<TileWays> open_ways_;  // the last that were made for plain open ground
  std::uint64_t priced_revision_ = 0;    // of congestion, that every tile has taken up
  std::uint64_t revision_ = 0;
};

}  // namespace droveway
