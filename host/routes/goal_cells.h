#pragma once

#include <span>
#include <vector>

#include "host/ground/passage.h"

namespace droveway {

struct GoalCell {
  int tile = 0;
  int cell = 0;            // within the tile
  std::uint32_t cost = 0;  // of the straight walk that is left
};

// The open cells from which an agent can walk straight to a goal. Searches and fields start from them.
class GoalCells {
 public:
  // An agent need only cover a point, but a path has to end on it.
  enum class Finish : std::uint8_t { kCovering, kOnThePoint };

  GoalCells(const Passage& passage, Goals goals, Finish finish = Finish::kCovering);

  [[nodiscard]] const Goals& goals() const { return goals_; }
  // In ascending order of tile, then cell.
  [[nodiscard]] std::span<const GoalCell> all() const { return cells_; }
  [[nodiscard]] std::span<const GoalCell> in_tile(int tile) const;
  [[nodiscard]] bool is_on(Island island) const;

 private:
  void add(const Passage& passage, const Shape& goal, Finish finish);

  Goals goals_;
  std::vector<GoalCell> cells_;
  std::vector<Island> islands_;
};

}  // namespace droveway
