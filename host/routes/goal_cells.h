#pragma once

#include <span>
#include <vector>

#include "host/ground/passable_cells.h"

namespace droveway {

// The open cells from which an agent can walk straight to a goal. Searches and fields start from them.
class GoalCells {
 public:
  // An agent need only cover a point, but a path has to end on it.
  enum class Finish : std::uint8_t { kCovering, kOnThePoint };

  GoalCells() = default;
  GoalCells(const PassableCells& passable, Goals goals, Finish finish = Finish::kCovering);
  // Becomes the cells of a point. Reuses its memory.
  void assign(const PassableCells& passable, Spot point, Finish finish = Finish::kOnThePoint);
  void assign(const PassableCells& passable, const Goals& goals);

  bool operator==(const GoalCells& other) const { return goals_ == other.goals_ && cells_ == other.cells_; }

  [[nodiscard]] const Goals& goals() const { return goals_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  // In ascending order of tile, then cell.
  [[nodiscard]] std::span<const GoalCell> all() const { return cells_; }
  [[nodiscard]] std::span<const GoalCell> in_tile(int tile) const;
  // About the nearest of those in the same region as a cell. Null if there is none.
  [[nodiscard]] const GoalCell* nearest_to(const PassableCells& passable, Cell cell) const;
  // True if an edit to these tiles could give other cells.
  [[nodiscard]] bool may_change(const PassableCells& passable, const TileSet& edited) const;
  // Answers from the islands' labels, with no search. Not thread safe.
  [[nodiscard]] bool can_be_reached(const PassableCells& passable, Cell from) const {
    return can_be_reached(passable, passable.island(from));
  }
  [[nodiscard]] bool can_be_reached(const PassableCells& passable, Island from) const;

 private:
  friend class Resume;

  void find_cells(const PassableCells& passable, Finish finish);
  void add(const PassableCells& passable, const Zone& zone, Finish finish);

  Goals goals_;
  Box bounds_;
  std::vector<GoalCell> cells_;
  mutable std::vector<Island> islands_;         // that lead here
  mutable std::uint64_t islands_revision_ = 0;  // of the passable cells
};

}  // namespace droveway
