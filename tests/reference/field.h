#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "tests/reference/steps.h"

// A flow field on one plain array, relaxed until nothing changes.
namespace droveway::reference {

struct Field {
  static constexpr std::int64_t kNever = std::int64_t{1} << 50;

  struct Cell {
    std::int64_t cost = kNever;
    std::int64_t crossing = 0;
    unsigned steps = 0;  // a bit per open step; none may leave the array
    bool fixed = false;  // a goal, or a cell that is left out
  };

  struct Link {
    int from = 0;  // places in `cells`
    int to = 0;
    std::int64_t cost = 0;
  };

  int columns = 0;
  int rows = 0;
  std::vector<Cell> cells = std::vector<Cell>(static_cast<std::size_t>(columns) * rows);
  std::vector<Link> links;

  Cell& at(int x, int y) { return cells[y * columns + x]; }

  std::int64_t beyond(int x, int y, int step) {
    return (at(x, y).steps >> step & 1U) != 0 ? at(x + kStepX[step], y + kStepY[step]).cost : kNever;
  }

  std::int64_t offer(int x, int y) {
    const std::int64_t across = std::min(beyond(x, y, 0), beyond(x, y, 4));
    const std::int64_t up = std::min(beyond(x, y, 2), beyond(x, y, 6));
    const std::int64_t a = std::min(across, up);
    const std::int64_t b = std::max(across, up);
    const std::int64_t c = at(x, y).crossing;
    const auto isqrt = [](std::int64_t n) { return static_cast<std::int64_t>(std::sqrt(static_cast<double>(n))); };
    std::int64_t best = b - a >= c ? a + c : (a + b + isqrt(2 * c * c - (b - a) * (b - a))) / 2;
    const std::int64_t diagonal = std::lround(static_cast<double>(c) * std::sqrt(2.0));
    for (int step = 1; step < 8; step += 2) best = std::min(best, beyond(x, y, step) + diagonal);
    return best;
  }

  void relax() {
    const int count = columns * rows;
    bool changed = true;
    for (bool forward = true; changed; forward = !forward) {
      changed = false;
      for (int i = 0; i < count; ++i) {
        const int index = forward ? i : count - 1 - i;
        if (cells[index].fixed) continue;
        const std::int64_t cost = offer(index % columns, index / columns);
        changed = changed || cost < cells[index].cost;
        cells[index].cost = std::min(cells[index].cost, cost);
      }
      for (const Link& link : links) {
        if (cells[link.from].fixed || cells[link.to].cost + link.cost >= cells[link.from].cost) continue;
        cells[link.from].cost = cells[link.to].cost + link.cost;
        changed = true;
      }
    }
  }
};

}  // namespace droveway::reference
