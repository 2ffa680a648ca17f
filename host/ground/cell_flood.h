#pragma once

#include <deque>
#include <optional>
#include <unordered_set>

#include "host/ground/passable_cells.h"

namespace droveway {

// Goes through the open cells that can be walked to from one, nearest first, from floor to floor but by no link.
// It must not outlast an edit.
class CellFlood {
 public:
  // It stays within `bounds`.
  CellFlood(const PassableCells& passable, Cell first, const Box& bounds);

  // Nothing at the end.
  std::optional<Cell> next();
  // True for those that it has given, and for those beside them.
  [[nodiscard]] bool has_reached(Cell cell) const { return reached_.contains(passable_.grid().index_of(cell)); }

 private:
  const PassableCells& passable_;
  Box bounds_;
  std::deque<Cell> waiting_;
  std::unordered_set<int> reached_;
};

}  // namespace droveway
