#pragma once

#include <span>
#include <vector>

#include "host/ground/passable_cells.h"

namespace droveway::bench {

// Cells of 1 m, with walls of up to 40 m strewn over them.
Map strewn_map(int side);

// Solves fields that cover every tile of a map with cells of 1 m, for agents that fit one.
class WholeFields {
 public:
  explicit WholeFields(const Map& map);

  [[nodiscard]] const PassableCells& passable() const { return passable_; }
  // Seeded.
  [[nodiscard]] std::vector<Cell> open_cells(int count) const;
  // One batch, with a field per goal. Field n takes the back end's rows from n times the map's count of tiles.
  double seconds_to_solve(Backend& backend, std::span<const Cell> goals) const;

 private:
  FieldBatch prepare_batch(std::span<const Cell> goals, Tables& tables) const;

  Tables walls_;
  Workers workers_{0};
  Ground ground_;
  PassableCells passable_;
};

}  // namespace droveway::bench
