#include "kernels/cpu/pricing.h"

#include "kernels/stages/congestion.h"

namespace droveway {

std::span<const PricedTile> Pricing::run(const TickView& view, int first_tile, Workers& workers) {
  constexpr int kSlotsPerJob = 1 << 16;
  const int tile_count = view.settings.grid.tile_count();
  const int count = view.settings.agent_count;
  marked_.assign(tile_count, 0);
  workers.for_each((count + kSlotsPerJob - 1) / kSlotsPerJob, [&](int job) {
    for (int slot = job * kSlotsPerJob; slot < lesser(count, (job + 1) * kSlotsPerJob); ++slot) {
      if (is_slowed(view, slot)) mark_slowed(view, slot, marked_.data());
    }
  });
  priced_.clear();
  for (int tile = first_tile; tile < tile_count && priced_.size() < kMostPricedTiles; ++tile) {
    if (marked_[tile] != 0) priced_.push_back({tile});
  }
  workers.for_each(static_cast<int>(priced_.size()), [&](int place) {
    PricedTile& priced = priced_[place];
    CrowdSums sums{};
    sum_slowed(view, priced.tile, 0, 1, sums, [](std::uint32_t& sum, std::uint32_t value) { sum += value; });
    for (int cell = 0; cell < kTileCells; ++cell) priced.prices[cell] = price_of(sums, cell);
  });
  return priced_;
}

}  // namespace droveway
