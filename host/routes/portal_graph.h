#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "host/routes/tile_ways.h"

namespace droveway {

// The upper level of the hierarchy. A node is a cell where a route can leave a tile or enter it, by a portal or a
// connection. A tile's nodes are the ends of its TileWays, in the same order.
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
    // Copies, which spare a search several trips to memory for each node.
    Node first_of_tile = 0;
    std::span<const TileWays::Way> ways;
  };

  // Tiles that come out the same as in one of `others` share its ways. Null `congestion` is none.
  using Others = std::span<const PortalGraph* const>;
  PortalGraph(const PassableCells& passable, const Congestion* congestion, Others others, Workers& workers);

  void update(std::span<const int> tiles, Others others, Workers& workers);
  // Takes up changed congestion in at most this many tiles.
  void reprice(int most, Workers& workers);

  [[nodiscard]] const PassableCells& passable() const { return passable_; }
  [[nodiscard]] const Congestion* congestion() const { return congestion_; }
  // Counts the changes of any cost.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  [[nodiscard]] std::size_t node_count() const { return places_.size(); }
  [[nodiscard]] const Place& place(Node node) const { return places_[node]; }
  [[nodiscard]] Node first_node(int tile) const { return tiles_[tile].first_node; }
  [[nodiscard]] const TileWays& ways(int tile) const { return *tiles_[tile].ways; }
  // The connection that leaves by a node; null for a portal.
  [[nodiscard]] const Connection* connection_from(Node node) const;

  // No walk between two cells costs less.
  [[nodiscard]] std::uint32_t least_walk(Cell a, Cell b) const;
  // No route from a cell costs less if it takes a link that is cheaper than walking. kUnreached if there is none.
  [[nodiscard]] std::uint32_t least_by_shortcut(Cell from) const;

 private:
  friend class Resume;

  struct Tile {
    std::shared_ptr<TileWays> ways;
    Node first_node = 0;
    std::uint64_t congestion_revision = 0;
  };

  void build_ways(int tile, Others others);
  void reprice_ways(int tile);
  // Shared with no other graph.
  TileWays& own_ways(int tile);
  // With congestion. The result is in `buffer` or the passable cells; none if all are plain.
  std::span<const std::uint8_t> take_up_weights(int tile, std::array<std::uint8_t, kTileCells>& buffer);
  void number_nodes();
  void point_at_ways(int tile);
  [[nodiscard]] std::span<const Connection> exits_of(int tile) const;
  [[nodiscard]] std::span<const std::uint32_t> arrivals_of(int tile) const;

  const PassableCells& passable_;
  const Congestion* congestion_;
  std::vector<Tile> tiles_;
  std::vector<Place> places_;
  std::vector<Connection> exits_;        // the connections that are portals, by first tile
  std::vector<std::uint32_t> arrivals_;  // places in exits_, by last tile
  std::vector<Connection> shortcuts_;
  std::vector<int> repriced_;
  int next_to_reprice_ = 0;
  std::uint64_t priced_revision_ = 0;  // of congestion, that every tile has taken up
  std::uint64_t revision_ = 0;
};

}  // namespace droveway
