#pragma once

#include <cstdint>
#include <vector>

#include "host/model/map.h"
#include "kernels/core/grid.h"

namespace droveway::bench {

// The yardstick: A* on the eight-way grid with no corner cutting, as one would write it with care. It has a binary
// heap, flat stamped arrays, ready-made moves, an octile estimate, and ties that go to the deeper node.
class PlainAStar {
 public:
  explicit PlainAStar(const BlockedCells& cells);

  // The way's length in cells, or -1. It also lists the way.
  double find(Cell start, Cell goal);

 private:
  struct Label {
    std::uint32_t stamp = 0;  // twice the search's number, and one more once it is settled
    std::uint32_t cost = 0;
    std::uint32_t parent = 0;
  };

  struct Entry {
    std::uint64_t key;
    std::uint32_t node;
    bool operator<(const Entry& other) const { return key > other.key; }
  };

  int columns_;
  std::vector<std::uint8_t> moves_;
  std::vector<Label> labels_;
  std::vector<Entry> heap_;
  std::vector<std::uint32_t> way_;
  std::uint32_t stamp_ = 0;
};

}  // namespace droveway::bench
