#include "host/routes/tile_flood.h"

#include "host/routes/step_cost.h"

namespace droveway {
namespace {

// For each cell, the steps that stay in the tile.
constexpr std::array<std::uint8_t, kTileCells> kStepsWithin = [] {
  std::array<std::uint8_t, kTileCells> steps{};
  for (int cell = 0; cell < kTileCells; ++cell) {
    for (int step = 0; step < kSteps; ++step) {
      const int x = cell % kTileSide + step_offset(step).x;
      const int y = cell / kTileSide + step_offset(step).y;
      if (x >= 0 && y >= 0 && x < kTileSide && y < kTileSide) steps[cell] |= step_bit(step);
    }
  }
  return steps;
}();

}  // namespace

// Dijkstra's algorithm on a ring of buckets one cell's cost wide. A source that comes up early is corrected later.
void TileFlood::spread(const Passage& passage, int tile, std::span<const GoalCell> sources) {
  const std::uint8_t* weights = passage.ground().congestion().weights(tile);
  costs_.fill(kUnreached);
  std::size_t waiting = 0;
  const auto reach = [&](int cell, std::uint32_t cost) {
    if (cost >= costs_[cell]) return;
    costs_[cell] = cost;
    buckets_[cost / kCellCost % buckets_.size()].push_back(static_cast<std::uint16_t>(cell));
    ++waiting;
  };
  for (const GoalCell& source : sources) reach(source.cell, source.cost);
  for (std::size_t turn = 0; waiting > 0; ++turn) {
    std::vector<std::uint16_t>& bucket = buckets_[turn % buckets_.size()];
    for (; !bucket.empty(); --waiting) {
      const int cell = bucket.back();
      bucket.pop_back();
      const unsigned steps = passage.tile(tile).steps[cell] & kStepsWithin[cell];
      DW_UNROLL
      for (int step = 0; step < kSteps; ++step) {
        if (!has_step(steps, step)) continue;
        const int next = cell + step_offset(step).y * kTileSide + step_offset(step).x;
        reach(next,
              costs_[cell] + (weights != nullptr ? step_cost(step, weights[cell], weights[next]) : step_cost(step)));
      }
    }
  }
}

}  // namespace droveway
