#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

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
// Cells that are joined at all. The numbers change with every update.
using Island = std::uint32_t;
inline constexpr Island kNoIsland = ~Island{0};

struct PassageTile {
  std::array<std::uint8_t, kTileCells> steps{};  // a bit per open step
  std::array<Region, kTileCells> regions{};
  std::vector<Portal> portals;
  Region region_count = 0;
  bool wide_open = false;          // every step within it is open
  std::uint32_t first_region = 0;  // where its regions start in the table of islands
};

// What an update did to a passage.
struct PassageChange {
  std::vector<int> tiles;  // those whose steps or portals differ
  bool opened = false;     // some step or cell that was closed is open
};

// The clearance grid as agents of one size see it: open steps, portals and connectivity.
// Fields and A* both read this, so they agree on what is passable.
class Passage {
 public:
  // The ground must be up to date and serve this size.
  Passage(const Ground& ground, Size size, Workers& workers);

  PassageChange update(const TileSet& rebuilt, Workers& workers);

  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const Grid& grid() const { return ground_.grid(); }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] float sweep_radius() const { return sweep_radius_; }

  [[nodiscard]] const PassageTile& tile(int index) const { return tiles_[index]; }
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

 private:
  enum class Difference : std::uint8_t { kNone, kClosed, kOpened };

  Difference read_steps(int index);
  void join_twins(int index);
  void label_islands();

  const Ground& ground_;
  Size size_;
  float sweep_radius_;
  std::vector<PassageTile> tiles_;
  std::vector<Island> islands_;
  TileSet scratch_;
};

// The portals of a tile. Every pair of regions that a step joins gets at least one.
std::vector<Portal> find_portals(const Passage& passage, int tile);

}  // namespace droveway
