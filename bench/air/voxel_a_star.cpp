#include "bench/air/voxel_a_star.h"

#include <algorithm>
#include <cstdlib>

namespace droveway::bench {
namespace {

// Of a step along no axis, one, two and three.
constexpr std::array<std::uint32_t, 4> kCosts{0, 100000, 141421, 173205};

std::uint32_t estimate(int x, int y, int z) {
  const int most = std::max({x, y, z});
  const int least = std::min({x, y, z});
  const int middle = x + y + z - most - least;
  return kCosts[1] * (most - middle) + kCosts[2] * (middle - least) + kCosts[3] * least;
}

}  // namespace

VoxelAStar::VoxelAStar(const Voxels& voxels)
    : columns_(voxels.columns + 2),
      rows_(voxels.rows + 2),
      solid_(static_cast<std::size_t>(columns_) * rows_ * (voxels.layers + 2), 1),
      labels_(solid_.size()) {
  for (int voxel = 0; voxel < std::ssize(voxels.solid); ++voxel)
    solid_[index_of({voxel % voxels.columns, voxel / voxels.columns % voxels.rows,
                     voxel / voxels.columns / voxels.rows})] = voxels.solid[voxel];
  for (int number = 0; number < 27; ++number) {
    const std::array along{number % 3 - 1, number / 3 % 3 - 1, number / 9 - 1};
    if (number != 13)
      steps_.push_back({along, index_of(along) - index_of({}), kCosts[3 - std::ranges::count(along, 0)], 0});
  }
  for (Step& step : steps_) {
    for (std::size_t other = 0; other < steps_.size(); ++other) {
      if (std::ranges::equal(steps_[other].along, step.along,
                             [](int part, int whole) { return part == 0 || part == whole; }))
        step.sweeps |= 1U << other;
    }
  }
}

double VoxelAStar::find(const std::array<int, 3>& start, const std::array<int, 3>& goal) {
  labels_[index_of(start)] = {++stamp_, 0};
  open_.assign({{0, 0, index_of(start)}});
  while (!open_.empty()) {
    std::pop_heap(open_.begin(), open_.end());  // NOLINT(modernize-use-ranges): Entry has only <
    const Entry here = open_.back();
    open_.pop_back();
    if (here.cost > labels_[here.voxel].cost) continue;
    if (here.voxel == index_of(goal)) return static_cast<double>(here.cost) / kCosts[1];
    const std::array left{goal[0] + 1 - here.voxel % columns_, goal[1] + 1 - here.voxel / columns_ % rows_,
                          goal[2] + 1 - here.voxel / columns_ / rows_};
    std::uint32_t closed = 0;
    for (std::size_t index = 0; index < steps_.size(); ++index)
      closed |= std::uint32_t{solid_[here.voxel + steps_[index].offset]} << index;
    for (const Step& step : steps_) {
      Label& label = labels_[here.voxel + step.offset];
      const std::uint32_t cost = here.cost + step.cost;
      if ((closed & step.sweeps) != 0 || (label.stamp == stamp_ && label.cost <= cost)) continue;
      label = {stamp_, cost};
      open_.push_back({cost + estimate(std::abs(left[0] - step.along[0]), std::abs(left[1] - step.along[1]),
                                       std::abs(left[2] - step.along[2])),
                       cost, here.voxel + step.offset});
      std::push_heap(open_.begin(), open_.end());  // NOLINT(modernize-use-ranges)
    }
  }
  return -1;
}

}  // namespace droveway::bench
