#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/stages/corners.h"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 64;
constexpr int kLeastBlocks = 4;  // see tick_kernels.cu

__global__ void __launch_bounds__(kThreads, kLeastBlocks) corner_kernel(ViewPointer view, Lists lists) {
  if (thread_index() >= view->settings.ways.count) return;
  const WayAhead& way = view->ways[thread_index()];
  if (follow_way(*view, way)) lists.entries[atomicAdd(&lists.totals->noticed_count, 1)] = way.agent;
}

}  // namespace

void follow_all_ways(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("corners", tick.room.ways, kThreads), corner_kernel, tick.view, tick.lists);
}

}  // namespace droveway::cuda
