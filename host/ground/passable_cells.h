#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "host/ground/census.h"
#include "host/ground/ground.h"

namespace droveway {

// An open step out of a tile, standing for the stretch of border round it. Its twin is the same step, seen from
// the other side.
struct Portal {
  std::uint16_t cell = 0;
  std::uint8_t step = 0;
  std::uint16_t twin = 0;  // its place among the portals of the tile beyond

  bool operator==(const Portal& other) const { return cell == other.cell && step == other.step; }
};

// Cells of one tile that are joined within it. Numbered from 1; a cell that is too tight is in region 0.
using Region = std::uint16_t;
// Cells that are joined by walking, on any floors. The numbers change with every update.
using Island = std::uint32_t;
inline constexpr Island kNoIsland = ~Island{0};

using TileSteps = std::array<std::uint8_t, kTileCells>;  // a bit per open step

struct PassableTile {
  TileSteps steps{};
  std::array<Region, kTileCells> regions{};
  std::vector<std::uint8_t> weights;  // see Areas::weights
  std::vector<std::uint16_t> rim;     // the open cells that have a closed step
  std::vector<Portal> portals;
  std::uint32_t edition = 0;  // counts the changes to its steps and weights
  Region region_count = 0;
  std::uint8_t lightest = kPlainWeight;
  bool is_barred = false;          // a barred area closes some of it
  std::uint32_t first_region = 0;  // where its regions start in the table of islands
};

// One way over a link or a seam, from cell to cell. A wide link has one for each cell of its width.
struct Connection {
  Cell from;
  Cell to;
  std::uint32_t cost = 0;
  std::optional<LinkId> link;  // none for a seam
  bool is_portal = false;      // it stands for those beside it in searches
  bool operator==(const Connection&) const = default;
};

// What an update did to the passable cells. An edit is major unless ways need only bend round it, as round a tree.
struct PassableChange {
  std::vector<int> tiles;       // those that differ at all
  std::vector<int> major;       // those with a major edit
  std::vector<int> shortening;  // those whose major edit may have made some way cheaper
  bool opened = false;          // some step or cell that was closed is open, or some connection is new
};

// The ground as one traveller sees it: open steps, costs, portals, connections and connectivity.
// Fields and A* both read this, so they agree on what is passable.
class PassableCells {
 public:
  // The ground must be up to date and serve this size.
  PassableCells(const Ground& ground, Traveller traveller, Workers& workers);

  PassableChange update(const TileSet& rebuilt, Workers& workers);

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

  // See Ground::is_clear.
  [[nodiscard]] bool can_walk(Spot from, Vec2 to) const { return ground_.is_clear(from, to, sweep_radius_, heeds()); }
  [[nodiscard]] bool can_walk(Spot from, Spot to) const { return ground_.is_clear(from, to, sweep_radius_, heeds()); }
  // Of a straight walk, in metres of plain ground. Congestion is left out.
  [[nodiscard]] float cost_along(Spot from, Vec2 to) const;
  [[nodiscard]] bool has_weights() const { return has_weights_; }
  [[nodiscard]] std::uint8_t lightest_weight() const { return lightest_; }
  [[nodiscard]] std::uint8_t weight(Cell cell) const {
    const std::vector<std::uint8_t>& weights = tiles_[grid().tile_of(cell)].weights;
    return weights.empty() ? kPlainWeight : weights[local_index(cell)];
  }

  [[nodiscard]] const PassableTile& tile(int index) const { return tiles_[index]; }
  [[nodiscard]] unsigned steps(Cell cell) const { return tiles_[grid().tile_of(cell)].steps[local_index(cell)]; }
  [[nodiscard]] Region region(Cell cell) const { return tiles_[grid().tile_of(cell)].regions[local_index(cell)]; }
  [[nodiscard]] bool is_open(Cell cell) const { return grid().contains(cell) && region(cell) != 0; }
  [[nodiscard]] Island island(int tile, Region region) const {
    return region == 0 ? kNoIsland : islands_[tiles_[tile].first_region + region - 1];
  }
  [[nodiscard]] Island island(Cell cell) const { return island(grid().tile_of(cell), region(cell)); }
  // The tile that a portal leads to.
  [[nodiscard]] int tile_beyond(int tile, const Portal& portal) const {
    return grid().tile_of(grid().first_cell(tile) + local_cell(portal.cell) + step_offset(portal.step));
  }

  // In ascending order of their first cell's tile, its place there, and the link.
  [[nodiscard]] std::span<const Connection> connections() const { return connections_; }
  [[nodiscard]] bool has_connection(std::optional<LinkId> link, Cell from, Cell to) const;
  // Both ways over one link.
  [[nodiscard]] std::span<const Connection> connections_of(LinkId link) const;
  // Adds the islands that links lead to from those listed, or if `backward`, those that they lead from.
  void follow_links(std::vector<Island>& islands, bool backward) const;

 private:
  friend class Resume;

  // How a tile differs after reading it afresh.
  struct Difference {
    bool any = false;
    bool opened = false;
    bool major = false;
    TileSteps old_steps;
  };

  void read_tile(int index, Difference& difference);
  void update_connections(const TileSet& rebuilt, PassableChange& change);
  void join_twins(int index);
  void label_islands();
  void list_linked_islands();

  const Ground& ground_;
  Traveller traveller_;
  float sweep_radius_;
  std::vector<PassableTile> tiles_;
  std::map<LinkId, std::vector<Connection>> link_connections_;
  std::map<int, std::vector<Connection>> seam_connections_;  // by tile
  std::vector<Connection> connections_;
  std::vector<Island> islands_;
  std::array<std::vector<std::pair<Island, Island>>, 2> linked_islands_;  // sorted; forward, then backward
  std::uint8_t lightest_ = kPlainWeight;
  bool has_weights_ = false;
  std::uint64_t revision_ = 0;
  TileSet scratch_;
};

// Those that start at a cell, of connections in the order of PassableCells::connections.
std::span<const Connection> connections_from(std::span<const Connection> connections, const Grid& grid, Cell cell);

// The connections of a link, in order along its width. An end with no room for the traveller has none.
std::vector<Connection> find_connections(const PassableCells& passable, LinkId id, const Link& link);

// The open steps from a tile to other floors, in the order of PassableCells::connections.
std::vector<Connection> find_seam_connections(const PassableCells& passable, int tile);

// The portals of a tile. Every pair of regions that a step joins gets at least one.
std::vector<Portal> find_portals(const PassableCells& passable, int tile);

}  // namespace droveway
