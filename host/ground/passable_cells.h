#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "host/ground/islands.h"

namespace droveway {

// An open step out of a tile, standing for the stretch of border round it. Its twin is the same step, seen from
// the other side.
struct Portal {
  std::uint16_t cell = 0;
  std::uint8_t step = 0;
  bool operator==(const Portal&) const = default;
};

// One way over a link or a seam, from cell to cell. A wide link has one for each cell of its width.
struct Connection {
  Cell from;
  Cell to;
  std::uint32_t cost = 0;
  std::optional<LinkKey> link;  // none for a seam
  bool is_portal = false;       // it stands for those beside it in searches
  bool operator==(const Connection&) const = default;
};

// What an update did to the passable cells. An edit is major unless ways need only bend round it, as round a tree.
struct PassableChange {
  std::vector<int> tiles;       // those that differ at all
  std::vector<int> major;       // those with a major edit
  std::vector<int> shortening;  // those whose major edit may have made some way cheaper
  bool opened = false;          // some step or cell that was closed is open, or some connection is new
  bool connections = false;     // some connection has come or gone
};

// The ground as one traveller sees it: open steps, costs, portals, connections and connectivity.
// Fields and A* both read this, so they agree on what is passable.
class PassableCells {
 public:
  // A tile that one of these has read since its last edit, and that looks the same to this traveller, is shared.
  using Others = std::span<const PassableCells* const>;

  // The ground must be up to date and serve this size. Only if it `breaks` are there ways through obstacles.
  PassableCells(const Ground& ground, Traveller traveller, bool breaks, Others others, Workers& workers);

  PassableChange update(const TileSet& rebuilt, Others others, Workers& workers);

  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const Grid& grid() const { return ground_.grid(); }
  [[nodiscard]] const FloorHeights& heights() const { return ground_.heights(); }
  [[nodiscard]] Traveller traveller() const { return traveller_; }
  [[nodiscard]] Size size() const { return traveller_.size; }
  [[nodiscard]] float sweep_radius() const { return sweep_radius_; }
  // The walls that count: see Heeds::layers.
  [[nodiscard]] std::uint32_t heeds() const { return kAllLayers | faction_bit(traveller_.faction); }
  // Counts the updates that changed anything.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  // Of a straight walk, in metres of plain ground. Congestion is left out.
  [[nodiscard]] float cost_along(Spot from, Vec2 to) const;
  [[nodiscard]] bool has_weights() const { return weighted_tiles_ > 0; }
  [[nodiscard]] std::uint8_t lightest_weight() const { return lightest_.begin()->first; }
  [[nodiscard]] std::uint8_t weight(Cell cell) const { return tile(grid().tile_of(cell)).weight(local_index(cell)); }

  [[nodiscard]] const PassableTile& tile(int index) const { return *readings_[index].tile; }
  [[nodiscard]] const std::shared_ptr<const PassableTile>& shared_tile(int index) const {
    return readings_[index].tile;
  }
  [[nodiscard]] const std::vector<Portal>& portals(int tile) const { return portals_[tile]; }
  [[nodiscard]] unsigned steps(Cell cell) const { return tile(grid().tile_of(cell)).steps[local_index(cell)]; }
  [[nodiscard]] Region region(Cell cell) const { return tile(grid().tile_of(cell)).regions[local_index(cell)]; }
  [[nodiscard]] bool is_open(Cell cell) const { return grid().contains(cell) && region(cell) != 0; }
  // Where to stand in an open cell: at its centre if there is room, or else at its gap point.
  [[nodiscard]] Spot point_of(Cell cell) const {
    return is_squeezed(cell) && ground_.centre_clearance(cell) < size() ? ground_.gap_point(cell)
                                                                        : heights().centre(cell);
  }
  // True if it may have a step that is open only by way of gap points.
  [[nodiscard]] bool is_squeezed(Cell cell) const { return tile(grid().tile_of(cell)).is_squeezed; }
  [[nodiscard]] Island island(int tile, Region region) const { return islands_.of(tile, region); }
  [[nodiscard]] Island island(Cell cell) const { return island(grid().tile_of(cell), region(cell)); }

  // In ascending order of their first cell's tile, its place there, and the link.
  [[nodiscard]] std::span<const Connection> connections() const { return connections_; }
  [[nodiscard]] bool has_connection(std::optional<LinkKey> link, Cell from, Cell to) const;
  // Both ways over one link.
  [[nodiscard]] std::span<const Connection> connections_of(LinkKey link) const;
  // Adds the islands that links lead to from those listed, or if `backward`, those that they lead from.
  void follow_links(std::vector<Island>& islands, bool backward) const;

 private:
  // Returns the tiles as they were, by their place in `rebuilt`; null where nothing has changed.
  std::vector<std::shared_ptr<const PassableTile>> read_tiles(const TileSet& rebuilt, Others others, Workers& workers);
  void count_weights(const PassableTile& tile, int change);
  void classify(const TileSet& rebuilt, std::span<const std::shared_ptr<const PassableTile>> before,
                PassableChange& change) const;
  void update_connections(const TileSet& rebuilt, PassableChange& change);
  Region list_joins(int index, std::vector<Islands::Join>& joins) const;
  void list_linked_islands();

  const Ground& ground_;
  Traveller traveller_;
  float sweep_radius_;
  std::vector<TileReading> readings_;         // by tile
  std::vector<std::vector<Portal>> portals_;  // by tile
  bool breaks_;
  std::map<LinkKey, std::vector<Connection>> link_connections_;
  std::map<std::uint64_t, Box> breach_bounds_;               // by obstacle: see Breach
  std::map<int, std::vector<Connection>> seam_connections_;  // by tile
  std::vector<Connection> connections_;
  Islands islands_;
  std::array<std::vector<std::pair<Island, Island>>, 2> linked_islands_;  // sorted; forward, then backward
  std::map<std::uint8_t, int> lightest_;                                  // how many tiles have each lightest weight
  int weighted_tiles_ = 0;
  std::uint64_t revision_ = 0;
  TileSet changed_;
};

// One agent, on cells that may be those of a slightly larger one. Its straight walks are tested with its own radius.
// It is for one thread, and must not outlast an edit.
struct Mover {
  // NOLINTNEXTLINE(google-explicit-constructor): the cells stand for a body of just their size
  Mover(const PassableCells& cells) : passable(cells), sweep_radius(cells.sweep_radius()) {}
  Mover(const PassableCells& cells, float radius)
      : passable(cells),
        sweep_radius(sweep_radius_of(size_of(radius, cells.grid().cell_size), cells.grid().cell_size)) {}

  // See Ground::is_clear.
  template <class End>
  [[nodiscard]] bool can_walk(Spot from, End to) const {
    return passable.ground().is_clear(from, to, sweep_radius, passable.heeds(), &last_hits);
  }

  const PassableCells& passable;
  float sweep_radius;
  mutable LastHits last_hits;
};

// Those that start at a cell, of connections in the order of PassableCells::connections.
std::span<const Connection> connections_from(std::span<const Connection> connections, const Grid& grid, Cell cell);

// The connections of a link, in order along its width. An end with no room for the traveller has none.
std::vector<Connection> find_connections(const PassableCells& passable, LinkId id, const Link& link);

// The nearest open cell in view of a point, which may lie against a wall.
std::optional<Cell> landing_at(const PassableCells& passable, Spot point);

// Adds one of a row of them, side by side, that starts at `first`. It says whether that is a portal.
void add_beside(const PassableCells& passable, Connection connection, std::size_t first,
                std::vector<Connection>& connections);

// The ways into an obstacle that can be broken, square to each of its edges, and out beyond any others behind it.
struct Breach {
  std::vector<Connection> connections;
  Box bounds;  // of all the ground that they depend on
};
Breach find_breach(const PassableCells& passable, std::uint64_t obstacle);

// The open steps from a tile to other floors, in the order of PassableCells::connections.
std::vector<Connection> find_seam_connections(const PassableCells& passable, int tile);

// The portals of a tile. Every pair of regions that a step joins gets at least one.
void find_portals(const PassableCells& passable, int tile, std::vector<Portal>& portals);

}  // namespace droveway
