#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/ground/passable_cells.h"

namespace droveway {

// The cheapest ways within one tile, from each of its cells to each of a few ends. A route is read off these, so
// no search of cells is needed. Travellers who see a tile alike share one.
class TileWays {
 public:
  struct Layout {
    TileSteps steps;
    std::vector<std::uint8_t> weights;  // none if all are plain
    std::vector<std::uint16_t> ends;
    bool operator==(const Layout&) const = default;
  };

  struct Way {
    std::uint32_t end;
    std::uint32_t cost;
  };

  explicit TileWays(Layout layout);
  // Reuses its memory.
  void set_weights(std::span<const std::uint8_t> weights);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] int end_count() const { return static_cast<int>(layout_.ends.size()); }
  // The end at a cell, or -1.
  [[nodiscard]] int end_at(int cell) const;
  // To each end of the same region.
  [[nodiscard]] std::span<const Way> ways_from(int end) const {
    return {&ways_[first_ways_[end]], first_ways_[end + 1] - first_ways_[end]};
  }

  // For these two, the cell must be in the end's region.
  [[nodiscard]] std::uint32_t cost(int cell, int end) const;
  // Appends the cells where the way turns, with its first and last. `first` is the tile's first cell.
  void trace(int cell, int end, Cell first, std::vector<Cell>& turns) const;

 private:
  void find_ways();
  void solve();
  template <class CostTo>
  void add_ways(const CostTo& cost_to);
  [[nodiscard]] int step_toward(int end, int cell) const;

  Layout layout_;
  std::vector<Way> ways_;
  std::vector<std::uint32_t> first_ways_{0};  // by end, and one more
  std::vector<std::uint8_t> steps_toward_;    // by end, then 4 bits per cell. None for plain open ground
};

}  // namespace droveway
