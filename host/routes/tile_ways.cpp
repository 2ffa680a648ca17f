#include "host/routes/tile_ways.h"

#include <algorithm>
#include <array>

#include "host/routes/step_cost.h"
#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

// Costs are whole numbers below 2^24, so floats hold them exactly.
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
    return bits_of(lowered) != 0;
  }

  std::array<Open, kTileCells> open_;
  int open_count_ = 0;
  std::array<std::array<Four, kFours>, kRimmedCells> costs_;
};

}  // namespace

TileWays::TileWays(Layout layout) : layout_(std::move(layout)), fours_((layout_.ends.size() + 3) / 4) { weigh(); }

void TileWays::set_prices(std::span<const std::uint8_t> prices) {
  layout_.prices.assign(prices.begin(), prices.end());
  weigh();
  detail_ = Detail::kNone;
}

void TileWays::weigh() {
  is_open_ = layout_.cells == open_tile() && layout_.prices.empty();
  weights_ = layout_.prices.empty() ? layout_.cells->weights : layout_.prices;
  for (int cell = 0; cell < std::ssize(layout_.prices); ++cell)
    weights_[cell] = combined_weight(layout_.cells->weight(cell), layout_.prices[cell]);
}

void TileWays::solve(Detail detail) const {
  const std::scoped_lock lock(mutex_);
  const Detail known = detail_.load(std::memory_order_relaxed);
  if (known >= detail) return;
  const int count = end_count();
  if (known == Detail::kNone) costs_.assign(count * fours_, FourCosts{} + kUnreached);
  const auto set_costs = [&](int from, const auto& cost_to) {
    for (int to = 0; to < count && known == Detail::kNone; ++to)
      costs_[from * fours_ + to / 4][to % 4] = cost_to(layout_.ends[to]);
  };
  if (is_open_) {
    for (int from = 0; from < count; ++from)
      set_costs(from, [&](int cell) { return octile_cost(local_cell(layout_.ends[from]), local_cell(cell)); });
  } else if (count > 0) {
    if (detail == Detail::kWhole) steps_toward_.assign(count * kTileCells / 2, 0);
    Sweeper sweeper(layout_.cells->steps, weights_);
    for (int first = 0; first < count; first += kEndsAtOnce) {
      const int part = std::min(kEndsAtOnce, count - first);
      sweeper.solve(std::span(layout_.ends).subspan(first, part));
      if (detail == Detail::kWhole) sweeper.write_steps(part, &steps_toward_[first * kTileCells / 2]);
      for (int from = 0; from < part; ++from)
        set_costs(first + from, [&](int cell) { return sweeper.cost(cell, from); });
    }
  }
  detail_.store(detail, std::memory_order_release);
}

int TileWays::first_joined_to(int end) const {
  const auto region_at = [&](int cell) { return layout_.cells->regions[cell]; };
  return static_cast<int>(std::ranges::find(layout_.ends, region_at(layout_.ends[end]), region_at) -
                          layout_.ends.begin());
}

int TileWays::end_at(int cell) const {
  const auto found = std::ranges::find(layout_.ends, cell);
  return found != layout_.ends.end() ? static_cast<int>(found - layout_.ends.begin()) : -1;
}

template <class Visit>
void TileWays::for_runs(int cell, int end, const Visit& visit) const {
  static constexpr std::array<int, kSteps> kOffsets{local_offset(0), local_offset(1), local_offset(2), local_offset(3),
                                                    local_offset(4), local_offset(5), local_offset(6), local_offset(7)};
  const int last = layout_.ends[end];
  while (is_open_ && cell != last) {
    const Cell way{local_cell(last).x - local_cell(cell).x, local_cell(last).y - local_cell(cell).y};
    const int step = step_along({std::clamp(way.x, -1, 1), std::clamp(way.y, -1, 1)});
    const int count = step % 2 == 0 ? std::abs(way.x + way.y) : std::min(std::abs(way.x), std::abs(way.y));
    visit(cell, step, count);
    cell += count * kOffsets[step];
  }
  if (cell == last) return;
  need(Detail::kWhole);
  const std::uint8_t* steps = &steps_toward_[end * kTileCells / 2];
  const auto step_at = [&](unsigned at) { return steps[at / 2] >> (at % 2 * 4) & 7; };
  while (cell != last) {
    const int first = cell;
    const int step = step_at(cell);
    int count = 0;
    do {
      cell += kOffsets[step];
      ++count;
    } while (step_at(cell) == step && cell != last);
    visit(first, step, count);
  }
}

std::uint32_t TileWays::cost(int cell, int end) const {
  std::uint32_t cost = 0;
  for_runs(cell, end, [&](int at, int step, int count) {
    if (weights_.empty()) cost += count * step_cost(step);
    for (; !weights_.empty() && count > 0; --count, at += local_offset(step))
      cost += step_cost(step, weights_[at], weights_[at + local_offset(step)]);
  });
  return cost;
}

void TileWays::trace(int cell, int end, Cell first, std::vector<Cell>& turns) const {
  for_runs(cell, end, [&](int at, int /*step*/, int /*count*/) { turns.push_back(first + local_cell(at)); });
  turns.push_back(first + local_cell(layout_.ends[end]));
}

}  // namespace droveway
