#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "host/ground/passable_tile.h"
#include "host/row_pool.h"

namespace droveway {

// Cells that are joined by walking, on any floors. The numbers can change with every update.
using Island = std::uint32_t;
inline constexpr Island kNoIsland = ~Island{0};

// Which regions are joined to which. An update costs by the tiles that changed. If they no longer hold their
// surroundings together, it also walks as far as it takes to find the way round, or the whole of the part cut off.
class Islands {
 public:
  // A step from a region to one of another tile, which must list the same step back.
  struct Join {
    Region own = 0;
    Region other = 0;
    int tile = 0;
    auto operator<=>(const Join&) const = default;
  };

  // Fills in a tile's joins as they are now, and returns its count of regions.
  using JoinsOf = std::function<Region(int tile, std::vector<Join>& joins)>;

  explicit Islands(const Grid& grid) : grid_(grid), tiles_(grid.tile_count()), window_(grid) {}

  // `changed` has every tile whose regions may differ, and both tiles of every join that has come or gone.
  void update(std::span<const int> changed, const JoinsOf& joins_of);

  [[nodiscard]] Island of(int tile, Region region) const {
    return region == 0 ? kNoIsland : root_of(labels_[row_of(tile, region)]);
  }

 private:
  struct Tile {
    Range rows;  // one for each region
    std::vector<Join> joins;
  };

  struct Place {
    int tile = 0;
    Region region = 0;
  };

  // Some of the window's regions, in sets of those that are joined within it.
  struct Pieces {
    std::vector<std::uint32_t> firsts;  // by place in the window: where its regions start in `sets`
    std::vector<std::uint32_t> sets;
    std::uint32_t count = 0;
    [[nodiscard]] std::uint32_t at(int place, Region region) const { return sets[firsts[place] + region - 1]; }
  };

  [[nodiscard]] std::uint32_t row_of(int tile, Region region) const { return tiles_[tile].rows.first + region - 1; }
  [[nodiscard]] Island root_of(Island label) const {
    while (parents_[label] != label) label = parents_[label];
    return label;
  }
  Island fresh_label();
  Island merge(Island a, Island b);
  void read(int tile, const JoinsOf& joins_of);
  [[nodiscard]] Pieces pieces_of_window() const;
  // Labels the regions of the window's first `changed` tiles. Returns places that were joined, and may be no longer.
  std::vector<Place> label_window(int changed, const Pieces& before);
  // Gives a label of its own to each part of an island that these places show to have been cut off.
  void split(std::span<const Place> places);
  void renumber();

  Grid grid_;
  std::vector<Tile> tiles_;
  RowPool rows_;
  std::vector<Island> labels_;          // by row
  std::vector<Island> parents_;         // by label; labels are merged when their islands are
  std::vector<std::uint8_t> depths_;    // by label
  std::vector<std::uint32_t> flooded_;  // by row, during a split: the flood that has it, from 1
  TileSet window_;                      // the changed tiles, and then those that they join
  std::vector<Join> joins_;
};

}  // namespace droveway
