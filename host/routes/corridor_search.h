#pragma once

#include <vector>

#include "host/routes/goal_cells.h"
#include "host/routes/open_list.h"

namespace droveway {

// The lower level of the hierarchy: A* over the cells of a few tiles. Keeps its memory between searches.
class CorridorSearch {
 public:
  // The cells where the cheapest way turns, with both ends. Empty if the corridor holds no way.
  const std::vector<Cell>& find(const Passage& passage, const TileSet& corridor, Cell start, const GoalCells& goal);

  // By the last search.
  [[nodiscard]] int settled_count() const { return settled_count_; }

 private:
  static constexpr std::uint8_t kNoStep = kSteps;

  struct Label {
    std::uint32_t cost = kUnreached;
    std::uint8_t step = kNoStep;  // that led here
    bool settled = false;
    bool is_goal = false;
  };

  std::vector<Label> labels_;  // by the tile's place in the corridor, then by cell
  OpenList open_;
  std::vector<Cell> turns_;
  int settled_count_ = 0;
};

}  // namespace droveway
