#pragma once

#include <cmath>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "tests/reference/geometry.h"
#include "tests/reference/steps.h"

namespace droveway::reference {

// Shortest 8-connected walks between cell centres, for a disc. Cells are numbered row by row.
class GridWalk {
 public:
  GridWalk(const Map& map, const Scenery& scenery, double radius)
      : origin_(map.bounds.min),
        cell_size_(map.cell_size),
        columns_(static_cast<int>((map.bounds.max.x - origin_.x) / cell_size_)),
        links_(static_cast<std::size_t>(columns_) * static_cast<int>((map.bounds.max.y - origin_.y) / cell_size_)) {
    for (int cell = 0; cell < cell_count(); ++cell) {
      const Point from = exact(centre(cell));
      const double room = scenery.clearance(from, from);
      for (int step = 0; step < 4 && room >= radius; ++step) {
        const Point to{from.x + kStepX[step] * double{cell_size_}, from.y + kStepY[step] * double{cell_size_}};
        if (room < radius + distance(from, to) && scenery.clearance(from, to) < radius) continue;
        const int next = cell + kStepY[step] * columns_ + kStepX[step];
        links_[cell].emplace_back(distance(from, to), next);
        links_[next].emplace_back(distance(from, to), cell);
      }
    }
  }

  [[nodiscard]] int cell_count() const { return static_cast<int>(links_.size()); }

  [[nodiscard]] Vec2 centre(int cell) const {
    const int row = cell / columns_;
    return origin_ + Vec2{static_cast<float>(cell % columns_) + 0.5F, static_cast<float>(row) + 0.5F} * cell_size_;
  }

  // By cell; infinite where there is no way.
  [[nodiscard]] std::vector<double> lengths_from(int start) const {
    std::vector<double> lengths(links_.size(), INFINITY);
    std::priority_queue<Link, std::vector<Link>, std::greater<>> open;
    open.emplace(0, start);
    while (!open.empty()) {
      const auto [length, cell] = open.top();
      open.pop();
      if (length >= lengths[cell]) continue;
      lengths[cell] = length;
      for (const auto& [step, next] : links_[cell]) open.emplace(length + step, next);
    }
    return lengths;
  }

 private:
  using Link = std::pair<double, int>;  // a length, and the cell at its end

  Vec2 origin_;
  float cell_size_;
  int columns_;
  std::vector<std::vector<Link>> links_;
};

}  // namespace droveway::reference
