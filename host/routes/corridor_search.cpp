#include "host/routes/corridor_search.h"

#include <algorithm>

#include "host/routes/step_cost.h"
#include "host/shape_math.h"

namespace droveway {

const std::vector<Cell>& CorridorSearch::find(const Passage& passage, const TileSet& corridor, Cell start,
                                              const GoalCells& goal) {
  const Grid& grid = passage.grid();
  labels_.assign(static_cast<std::size_t>(corridor.size()) * kTileCells, {});
  for (const int tile : corridor.tiles()) {
    for (const GoalCell& end : goal.in_tile(tile))
      labels_[corridor.place_of(tile) * kTileCells + end.cell].is_goal = true;
  }
  Box bounds = bounds_of(goal.goals()[0]);
  for (const Shape& other : goal.goals()) bounds = hull(bounds, bounds_of(other));
  const Congestion& congestion = passage.ground().congestion();
  const Cell low = grid.cell_at(bounds.min);
  const Cell high = grid.cell_at(bounds.max);
  const auto node_of = [&](Cell cell) {
    return corridor.place_of(grid.tile_of(cell)) * kTileCells + local_index(cell);
  };
  const auto offer = [&](Cell cell, std::uint32_t cost, int step) {
    const int node = node_of(cell);
    if (node < 0 || cost >= labels_[node].cost) return;
    labels_[node].cost = cost;
    labels_[node].step = static_cast<std::uint8_t>(step);
    const std::uint32_t rest =
        octile_cost(cell, {std::clamp(cell.x, low.x, high.x), std::clamp(cell.y, low.y, high.y)});
    open_.push(cost + rest + rest / 1024, node);  // of the many equal ways, follow the one that is farthest on
  };

  turns_.clear();
  settled_count_ = 0;
  open_.clear();
  offer(start, 0, kNoStep);
  while (!open_.empty()) {
    const std::uint32_t node = open_.pop().node;
    Label& label = labels_[node];
    if (label.settled) continue;
    label.settled = true;
    ++settled_count_;
    Cell cell = grid.first_cell(corridor.tiles()[node / kTileCells]) + local_cell(static_cast<int>(node % kTileCells));
    if (label.is_goal) {
      for (int onward = -1; onward != kNoStep;) {
        const int step = labels_[node_of(cell)].step;
        if (step != onward) turns_.push_back(cell);
        cell = cell + step_offset(opposite(step));
        onward = step;
      }
      std::ranges::reverse(turns_);
      break;
    }
    const unsigned weight = congestion.weight(cell);
    const unsigned steps = passage.steps(cell);
    for (int step = 0; step < kSteps; ++step) {
      const Cell next = cell + step_offset(step);
      if (has_step(steps, step)) offer(next, label.cost + step_cost(step, weight, congestion.weight(next)), step);
    }
  }
  return turns_;
}

}  // namespace droveway
