#include <algorithm>

#include "kernels/cuda/pricing.cuh"
#include "kernels/stages/congestion.h"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 128;

struct MarkCounts {
  int counts[kThreads];
};

__global__ void mark_kernel(ViewPointer view, std::uint8_t* marked) {
  const int slot = thread_index();
  if (slot < view->settings.agent_count && is_slowed(*view, slot)) mark_slowed(*view, slot, marked);
}

// One block. Each thread counts the marks in a run of tiles, and then lists those that come early enough.
__global__ void choose_kernel(const std::uint8_t* marked, int first_tile, int tile_count, PricedTile* priced,
                              int most) {
  int* counts = shared_memory<MarkCounts>().counts;
  const auto thread = static_cast<int>(threadIdx.x);
  const int run = (tile_count - first_tile + kThreads - 1) / kThreads;
  const int first = first_tile + thread * run;
  const int end = lesser(first + run, tile_count);
  int count = 0;
  for (int tile = first; tile < end; ++tile) count += marked[tile];
  counts[thread] = count;
  if (thread < most) priced[thread].tile = -1;
  __syncthreads();
  int place = 0;
  for (int other = 0; other < thread; ++other) place += counts[other];
  for (int tile = first; tile < end && place < most; ++tile) {
    if (marked[tile] != 0) priced[place++].tile = tile;
  }
}

__global__ void __launch_bounds__(kThreads) price_kernel(ViewPointer view, PricedTile* all) {
  PricedTile& priced = all[blockIdx.x];
  if (priced.tile < 0) return;
  auto& sums = shared_memory<CrowdSums>();
  const auto thread = static_cast<int>(threadIdx.x);
  for (int cell = thread; cell < kTileCells; cell += kThreads)
    sums.cover[cell] = sums.votes[cell] = sums.pace[cell] = 0;
  __syncthreads();
  sum_slowed(*view, priced.tile, thread, kThreads, sums,
             [](std::uint32_t& sum, std::uint32_t value) { atomicAdd(&sum, value); });
  __syncthreads();
  for (int cell = thread; cell < kTileCells; cell += kThreads) priced.prices[cell] = price_of(sums, cell);
}

}  // namespace

void Pricing::queue(const DeviceTick& tick, int tile_count, int first_tile) {
  static_assert(kMostPricedTiles <= kThreads);
  const int most = std::min(kMostPricedTiles, tile_count);
  host_priced_.resize(most);
  stream_.zero(marked_.room_for(tile_count), tile_count);
  stream_.zero(priced_.room_for(most), most);  // all of it is read back, used or not
  std::uint8_t* const marked = marked_.data().for_device();
  PricedTile* const priced = priced_.data().for_device();
  stream_.launch(over("marking jams", tick.room.slots, kThreads), mark_kernel, tick.view, marked);
  stream_.launch({"choosing jams", 1, kThreads, sizeof(MarkCounts)}, choose_kernel, marked, first_tile, tile_count,
                 priced, most);
  stream_.launch({"pricing jams", most, kThreads, sizeof(CrowdSums)}, price_kernel, tick.view, priced);
  stream_.download(host_priced_.data(), priced_.data(), most);
}

std::span<const PricedTile> Pricing::result() const {
  return {host_priced_.begin(), std::ranges::find(host_priced_, -1, &PricedTile::tile)};
}

}  // namespace droveway::cuda
