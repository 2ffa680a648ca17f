#include "bench/routes/plain_a_star.h"

#include <algorithm>
#include <cstdlib>

namespace droveway::bench {
namespace {

constexpr std::uint32_t kStraight = 985;
constexpr std::uint32_t kDiagonal = 1393;

}  // namespace

PlainAStar::PlainAStar(const BlockedCells& cells)
    : columns_(cells.columns), moves_(cells.blocked.size()), labels_(cells.blocked.size()) {
  const auto is_free = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < cells.columns && y < cells.rows && cells.blocked[y * columns_ + x] == 0;
  };
  for (int y = 0; y < cells.rows; ++y) {
    for (int x = 0; x < columns_; ++x) {
      for (int step = 0; step < kSteps; ++step) {
        const Cell to = Cell{x, y} + step_offset(step);
        if (is_free(to.x, to.y) && is_free(x, to.y) && is_free(to.x, y)) moves_[y * columns_ + x] |= step_bit(step);
      }
    }
  }
}

double PlainAStar::find(Cell start, Cell goal) {
  stamp_ += 2;
  heap_.clear();
  const auto offer = [&](Cell cell, std::uint32_t cost, std::uint32_t parent) {
    const auto node = static_cast<std::uint32_t>(cell.y * columns_ + cell.x);
    Label& label = labels_[node];
    if (label.stamp >= stamp_ && cost >= label.cost) return;
    label = {stamp_, cost, parent};
    const auto across = static_cast<std::uint32_t>(std::abs(cell.x - goal.x));
    const auto up = static_cast<std::uint32_t>(std::abs(cell.y - goal.y));
    const std::uint32_t rest = kStraight * std::max(across, up) + (kDiagonal - kStraight) * std::min(across, up);
    heap_.push_back({std::uint64_t{cost + rest} << 32U | rest, node});
    std::push_heap(heap_.begin(), heap_.end());  // NOLINT(modernize-use-ranges): Entry has only operator<
  };
  offer(start, 0, 0);
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end());  // NOLINT(modernize-use-ranges)
    const std::uint32_t node = heap_.back().node;
    heap_.pop_back();
    if (labels_[node].stamp != stamp_) continue;
    ++labels_[node].stamp;
    const std::uint32_t cost = labels_[node].cost;
    const Cell cell{static_cast<int>(node) % columns_, static_cast<int>(node) / columns_};
    if (cell == goal) {
      way_.assign({node});
      while (labels_[way_.back()].cost > 0) way_.push_back(labels_[way_.back()].parent);
      return static_cast<double>(cost) / kStraight;
    }
    DW_UNROLL
    for (int step = 0; step < kSteps; ++step) {
      if (has_step(moves_[node], step))
        offer(cell + step_offset(step), cost + (step % 2 == 0 ? kStraight : kDiagonal), node);
    }
  }
  return -1;
}

}  // namespace droveway::bench
