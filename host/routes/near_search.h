#pragma once

#include <vector>

#include "host/routes/goal_cells.h"
#include "host/routes/open_list.h"

namespace droveway {

// A* over the cells of a tile and the eight round it, for walks too short to go by way of portals.
// It keeps its memory between searches.
class NearSearch {
 public:
  // The cells where the cheapest way turns, with both ends. Empty if none there costs less than `bound`.
  // Takes its work off `nodes`. Null `congestion` is none.
  const std::vector<Cell>& find(const PassableCells& passable, const Congestion* congestion, Cell start,
                                const GoalCells& goal, std::uint32_t bound, int& nodes);

 private:
  static constexpr int kSide = 3 * kTileSide;
  static constexpr std::uint8_t kNoStep = kSteps;

  struct Label {
    std::uint32_t cost = kUnreached;
    std::uint16_t stamp = 0;
    std::uint8_t step = kNoStep;  // that led here
    bool settled : 1 = false;
    bool is_goal : 1 = false;
  };

  // Null outside the window.
  Label* label_of(Cell cell);
  void trace_back(Cell cell);

  std::vector<Label> labels_;
  std::uint16_t stamp_ = 0;
  Cell corner_;
  OpenList<5> open_;
  std::vector<Cell> turns_;
};

}  // namespace droveway
