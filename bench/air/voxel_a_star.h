#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "host/model/map.h"

namespace droveway::bench {

// The textbook search: 26 neighbours with no cut corners, the exact open-air estimate, a binary heap, and ties broken
// toward the goal. It keeps its arrays between searches.
class VoxelAStar {
 public:
  explicit VoxelAStar(const Voxels& voxels);

  // The length of the shortest way; negative if there is none.
  double find(const std::array<int, 3>& start, const std::array<int, 3>& goal);

 private:
  struct Step {
    std::array<int, 3> along;
    int offset;
    std::uint32_t cost;
    std::uint32_t sweeps;  // a bit for each step that must be open for this one to be
  };

  struct Label {
    std::uint32_t stamp = 0;
    std::uint32_t cost = 0;
  };

  struct Entry {
    std::uint32_t priority;
    std::uint32_t cost;
    int voxel;
    bool operator<(const Entry& other) const {
      return priority != other.priority ? priority > other.priority : cost < other.cost;
    }
  };

  [[nodiscard]] int index_of(const std::array<int, 3>& at) const {
    return ((at[2] + 1) * rows_ + at[1] + 1) * columns_ + at[0] + 1;
  }

  int columns_;  // with a solid border
  int rows_;
  std::vector<std::uint8_t> solid_;
  std::vector<Step> steps_;
  std::vector<Label> labels_;
  std::vector<Entry> open_;
  std::uint32_t stamp_ = 0;
};

}  // namespace droveway::bench
