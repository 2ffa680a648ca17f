#include "host/routes/near_search.h"

#include <algorithm>

#include "host/routes/step_cost.h"

namespace droveway {

inline NearSearch::Label* NearSearch::label_of(Cell cell) {
  const int x = cell.x - corner_.x;
  const int y = cell.y - corner_.y;
  if (x < 0 || y < 0 || x >= kSide || y >= kSide) return nullptr;
  Label& label = labels_[y * kSide + x];
  if (label.stamp != stamp_) label = {.stamp = stamp_};
  return &label;
}

const std::vector<Cell>& NearSearch::find(const PassableCells& passable, const Congestion* congestion, Cell start,
                                          const GoalCells& goal, std::uint32_t bound, int& nodes) {
  const Grid& grid = passable.grid();
  if (labels_.empty() || ++stamp_ == 0) {
    labels_.assign(kSide * kSide, {});
    stamp_ = 1;
  }
  const int own_tile = grid.tile_of(start);
  corner_ = grid.first_cell(own_tile) + Cell{-kTileSide, -kTileSide};
  Cell low{grid.columns, grid.rows};
  Cell high{-1, -1};
  bool is_plain = !passable.has_weights();
  for (int step = 0; step <= kSteps; ++step) {
    const int tile = step < kSteps ? grid.tile_beside(own_tile, step) : own_tile;
    if (tile < 0) continue;
    is_plain = is_plain && (congestion == nullptr || congestion->weights(tile) == nullptr);
    for (const GoalCell& end : goal.in_tile(tile)) {
      const Cell cell = grid.first_cell(tile) + local_cell(end.cell);
      label_of(cell)->is_goal = true;
      low = {std::min(low.x, cell.x), std::min(low.y, cell.y)};
      high = {std::max(high.x, cell.x), std::max(high.y, cell.y)};
    }
  }
  turns_.clear();
  if (high.x < 0) return turns_;

  const auto weight_of = [&](Cell cell) -> unsigned {
    if (is_plain) return kPlainWeight;
    return combined_weight(passable.weight(cell), congestion != nullptr ? congestion->weight(cell) : kPlainWeight);
  };
  const auto offer = [&](Cell cell, std::uint32_t cost, int step) {
    Label* label = label_of(cell);
    if (label == nullptr || label->settled || cost >= label->cost) return;
    label->cost = cost;
    label->step = static_cast<std::uint8_t>(step);
    const Cell nearest{std::clamp(cell.x, low.x, high.x), std::clamp(cell.y, low.y, high.y)};
    open_.push(cost + octile_cost(cell, nearest) * passable.lightest_weight() / kPlainWeight,
               static_cast<std::uint32_t>(label - labels_.data()));
  };
  open_.clear();
  offer(start, 0, kNoStep);
  while (open_.has_below(bound)) {
    const auto index = static_cast<int>(open_.pop());
    Label& label = labels_[index];
    if (label.settled) continue;
    label.settled = true;
    --nodes;
    const Cell cell = corner_ + Cell{index % kSide, index / kSide};
    if (label.is_goal) {
      trace_back(cell);
      break;
    }
    const unsigned weight = weight_of(cell);
    const unsigned steps = passable.steps(cell);
    DW_UNROLL
    for (int step = 0; step < kSteps; ++step) {
      const Cell next = cell + step_offset(step);
      if (has_step(steps, step)) offer(next, label.cost + step_cost(step, weight, weight_of(next)), step);
    }
  }
  return turns_;
}

void NearSearch::trace_back(Cell cell) {
  for (int onward = -1; onward != kNoStep;) {
    const int step = label_of(cell)->step;
    if (step != onward) turns_.push_back(cell);
    cell = cell + step_offset(opposite(step));
    onward = step;
  }
  std::ranges::reverse(turns_);
}

}  // namespace droveway
