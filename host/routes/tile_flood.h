#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/routes/goal_cells.h"

namespace droveway {

// The cheapest walks within one tile, from a set of its cells to all the others.
class TileFlood {
 public:
  void spread(const Passage& passage, int tile, std::span<const GoalCell> sources);
  // kUnreached if there is no way within the tile.
  [[nodiscard]] std::uint32_t cost(int cell) const { return costs_[cell]; }

 private:
  std::array<std::uint32_t, kTileCells> costs_{};
  std::array<std::vector<std::uint16_t>, 32> buckets_;
};

}  // namespace droveway
