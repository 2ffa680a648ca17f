#pragma once

#include <cstdint>
#include <vector>

#include "host/model/map.h"
#include "kernels/core/grid.h"

namespace droveway::bench {

// The textbook fast marching method (Sethian, 1996): floats, four neighbours and a binary heap, on flat arrays with a
// blocked border. It finds costs only, and no headings.
class FastMarching {
 public:
  explicit FastMarching(const BlockedCells& cells);

  void solve(Cell goal);
  // In cells. Infinite if the goal cannot be reached.
  [[nodiscard]] float cost(Cell cell) const { return costs_[index_of(cell)]; }

 private:
  [[nodiscard]] int index_of(Cell cell) const { return (cell.y + 1) * stride_ + cell.x + 1; }

  int stride_;
  std::vector<std::uint8_t> blocked_;
  std::vector<std::uint8_t> settled_;
  std::vector<float> costs_;
  std::vector<std::pair<float, int>> heap_;
};

}  // namespace droveway::bench
