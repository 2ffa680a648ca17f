#include "kernels/cuda/target_kernels.cuh"
#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/stages/quarry.h"
#include "kernels/stages/targets.h"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 64;
constexpr int kLeastBlocks = 4;  // see tick_kernels.cu

__global__ void factions_kernel(ViewPointer view) {
  if (thread_index() * kSlotsPerWord < view->settings.agent_count) note_factions(*view, thread_index());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) target_kernel(ViewPointer tick, Lists lists) {
  const TickView& view = *tick;
  const int slot = thread_index();
  if (slot < view.settings.agent_count + view.settings.air.flyer_count && choose_target(view, slot))
    lists.entries[atomicAdd(&lists.totals->noticed_count, 1)] = view.handles[slot];
}

__global__ void sides_kernel(QuarryView view, Sides* sides) {
  if (thread_index() < view.handle_count) note_side(view, thread_index(), sides);
}

// A block per tile.
__global__ void clear_quarry_kernel(QuarryTile* quarry_tiles, const BatchTile* tiles) {
  for (unsigned cell = threadIdx.x; cell < kTileCells; cell += kThreads)
    quarry_tiles[tiles[blockIdx.x].row].agents[cell] = kNobody;
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks)
    quarry_kernel(QuarryView view, const BatchTile* tiles, int count) {
  if (thread_index() < view.handle_count) mark_quarry(view, tiles, count, thread_index());
}

}  // namespace

void choose_all_targets(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("factions", tick.room.slots / kSlotsPerWord + 1, kThreads), factions_kernel, tick.view);
  stream.launch(over("targets", tick.room.handles, kThreads), target_kernel, tick.view, tick.lists);
}

std::span<const Sides> Scout::find_sides(const Grid& grid, const Quarry& quarry) {
  const QuarryView view = quarry_view(grid, quarry, tables_);
  host_sides_.resize(grid.tiles_per_floor());
  stream_.zero(sides_.room_for(host_sides_.size()), host_sides_.size());
  stream_.launch(over("finding sides", view.handle_count, kThreads), sides_kernel, view, sides_.data().for_device());
  stream_.download(host_sides_.data(), sides_.data(), host_sides_.size());
  stream_.wait();
  return host_sides_;
}

void Scout::mark_quarry(const FieldBatch& batch) {
  const QuarryView view = quarry_view(batch.grid, *batch.quarry, tables_);
  const auto count = static_cast<int>(batch.tiles.size());
  stream_.upload(tiles_.room_for(count), batch.tiles.data(), count);
  const BatchTile* const tiles = tiles_.data().for_device();
  stream_.launch({"clearing quarry", count, kThreads}, clear_quarry_kernel, view.quarry_tiles, tiles);
  stream_.launch(over("marking quarry", view.handle_count, kThreads), quarry_kernel, view, tiles, count);
}

}  // namespace droveway::cuda
