#include "host/routes/tile_ways.h"

#include <algorithm>
#include <array>

#include "host/routes/step_cost.h"
#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

// Costs are whole numbers below 2^24, so these floats are exact, and every CPU has instructions for them.
using Four = float __attribute__((vector_size(16)));
using Marks = std::int32_t __attribute__((vector_size(16)));
constexpr int kFours = 2;
constexpr int kEndsAtOnce = 4 * kFours;
constexpr float kNever = 1e30F;
static_assert(kTileCells * kDiagonalCost * 256 / kPlainWeight < 1U << 24U);

using StepCosts = std::array<float, kSteps>;

constexpr std::array<StepCosts, 256> kPlainStepCosts = [] {
  std::array<StepCosts, 256> costs{};
  for (unsigned steps = 0; steps < costs.size(); ++steps) {
    for (int step = 0; step < kSteps; ++step)
      costs[steps][step] = has_step(steps, step) ? static_cast<float>(step_cost(step)) : kNever;
  }
  return costs;
}();

// Finds the costs to eight ends at once, by sweeping up and down the tile until nothing changes.
class Sweeper {
 public:
  Sweeper(const TileSteps& open_steps, std::span<const std::uint8_t> weights) {
    for (int cell = 0; cell < kTileCells; ++cell) {
      const unsigned steps = open_steps[cell];
      if (steps == 0) continue;
      Open& open = open_[open_count_++] = {kPlainStepCosts[steps], cell, rimmed_index(local_cell(cell))};
      for (int step = 0; step < kSteps && !weights.empty(); ++step) {
        if (!has_step(steps, step) || !is_in_tile(local_cell(cell) + step_offset(step))) continue;
        open.step_costs[step] = static_cast<float>(step_cost(step, weights[cell], weights[cell + local_offset(step)]));
      }
    }
  }

  void solve(std::span<const std::uint16_t> ends) {
    for (auto& fours : costs_) fours.fill(Four{} + kNever);
    for (std::size_t end = 0; end < ends.size(); ++end)
      costs_[rimmed_index(local_cell(ends[end]))][end / 4][end % 4] = 0;
    sweep<true>();
    while (sweep<false>() && sweep<true>()) {
    }
  }

  [[nodiscard]] std::uint32_t cost(int cell, int end) const {
    const float cost = costs_[rimmed_index(local_cell(cell))][end / 4][end % 4];
    return cost < kNever ? static_cast<std::uint32_t>(cost) : kUnreached;
  }

  // `packed` is zeroed, with 4 bits per cell for each end.
  void write_steps(int end_count, std::uint8_t* packed) const {
    for (const Open& open : std::span(open_.data(), open_count_)) {
      std::array<Marks, kFours> best{};
      DW_UNROLL
      for (const int step : {kEast, kNorth, kWest, kSouth, kNorthEast, kNorthWest, kSouthWest, kSouthEast}) {
        for (int four = 0; four < kFours; ++four) {
          const Marks leads =
              costs_[open.rimmed + rimmed_offset(step)][four] + open.step_costs[step] == costs_[open.rimmed][four];
          best[four] = leads ? Marks{} + step : best[four];
        }
      }
      for (int end = 0; end < end_count; ++end)
        packed[(end * kTileCells + open.cell) / 2] |= best[end / 4][end % 4] << (open.cell % 2 * 4);
    }
  }

 private:
  struct Open {
    StepCosts step_costs;
    int cell;
    int rimmed;
  };

  static constexpr int rimmed_offset(int step) { return step_offset(step).y * kRimmedSide + step_offset(step).x; }

  // Returns true if it lowered any cost.
  template <bool Upward>
  bool sweep() {
    Marks lowered{};
    for (int index = 0; index < open_count_; ++index) {
      const Open& open = open_[Upward ? index : open_count_ - 1 - index];
      DW_UNROLL
      for (int four = 0; four < kFours; ++four) {
        const Four before = costs_[open.rimmed][four];
        Four cost = before;
        DW_UNROLL
        for (const int behind : {kSouthEast, kSouth, kSouthWest, kWest}) {
          const int step = Upward ? behind : opposite(behind);
          cost = lesser(cost, costs_[open.rimmed + rimmed_offset(step)][four] + open.step_costs[step]);
        }
        lowered |= cost < before;
        costs_[open.rimmed][four] = cost;
      }
    }
    return (lowered[0] | lowered[1] | lowered[2] | lowered[3]) != 0;
  }

  std::array<Open, kTileCells> open_;
  int open_count_ = 0;
  std::array<std::array<Four, kFours>, kRimmedCells> costs_;
};

}  // namespace

TileWays::TileWays(Layout layout)
    : is_open_(layout.cells == open_tile() && layout.prices.empty()),
      layout_(std::move(layout)),
      weights_(layout_.prices.empty() ? layout_.cells->weights : layout_.prices) {
  for (int cell = 0; cell < std::ssize(layout_.prices); ++cell)
    weights_[cell] = combined_weight(layout_.cells->weight(cell), layout_.prices[cell]);
  const auto& regions = layout_.cells->regions;
  first_ways_.reserve(end_count() + 1);
  first_ways_.push_back(0);
  for (const int from : layout_.ends) {
    const auto joined = std::ranges::count(layout_.ends, regions[from], [&](int to) { return regions[to]; });
    first_ways_.push_back(first_ways_.back() + static_cast<std::uint32_t>(joined));
  }
  ways_.reserve(first_ways_.back());
  for (const int from : layout_.ends) {
    for (std::uint32_t to = 0; to < layout_.ends.size(); ++to) {
      if (regions[layout_.ends[to]] == regions[from])
        ways_.push_back({to, is_open_ ? octile_cost(local_cell(from), local_cell(layout_.ends[to])) : 0});
    }
  }
  if (is_open_ || layout_.ends.empty()) detail_ = Detail::kWhole;
}

void TileWays::solve(Detail detail) const {
  const std::scoped_lock lock(mutex_);
  const Detail known = detail_.load(std::memory_order_relaxed);
  if (known >= detail) return;
  const int count = end_count();
  if (detail == Detail::kWhole) steps_toward_.resize(count * kTileCells / 2);
  Sweeper sweeper(layout_.cells->steps, weights_);
  for (int first = 0; first < count; first += kEndsAtOnce) {
    const int part = std::min(kEndsAtOnce, count - first);
    sweeper.solve(std::span(layout_.ends).subspan(first, part));
    if (detail == Detail::kWhole) sweeper.write_steps(part, &steps_toward_[first * kTileCells / 2]);
    for (int from = 0; from < part && known == Detail::kNone; ++from) {
      for (std::uint32_t way = first_ways_[first + from]; way < first_ways_[first + from + 1]; ++way)
        ways_[way].cost = sweeper.cost(layout_.ends[ways_[way].end], from);
    }
  }
  detail_.store(detail, std::memory_order_release);
}

int TileWays::end_at(int cell) const {
  const auto found = std::ranges::find(layout_.ends, cell);
  return found != layout_.ends.end() ? static_cast<int>(found - layout_.ends.begin()) : -1;
}

int TileWays::step_toward(int end, int cell) const {
  if (!is_open_) return steps_toward_[(end * kTileCells + cell) / 2] >> (cell % 2 * 4) & 7;
  const Cell from = local_cell(cell);
  const Cell to = local_cell(layout_.ends[end]);
  return step_along({std::clamp(to.x - from.x, -1, 1), std::clamp(to.y - from.y, -1, 1)});
}

std::uint32_t TileWays::cost(int cell, int end) const {
  if (is_open_) return octile_cost(local_cell(cell), local_cell(layout_.ends[end]));
  need(Detail::kWhole);
  std::uint32_t cost = 0;
  while (cell != layout_.ends[end]) {
    const int step = step_toward(end, cell);
    const int next = cell + local_offset(step);
    cost += weights_.empty() ? step_cost(step) : step_cost(step, weights_[cell], weights_[next]);
    cell = next;
  }
  return cost;
}

void TileWays::trace(int cell, int end, Cell first, std::vector<Cell>& turns) const {
  need(Detail::kWhole);
  for (int before = -1; cell != layout_.ends[end];) {
    const int step = step_toward(end, cell);
    if (step != before) turns.push_back(first + local_cell(cell));
    before = step;
    cell += local_offset(step);
  }
  turns.push_back(first + local_cell(cell));
}

}  // namespace droveway
