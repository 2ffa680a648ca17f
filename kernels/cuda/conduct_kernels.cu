#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/stages/conduct.h"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kLeastBlocks = 3;  // see tick_kernels.cu

__global__ void __launch_bounds__(kThreads, kLeastBlocks) conduct_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  const int slot = thread_index();
  if (slot < view.settings.agent_count && is_awake(view, slot)) apply_conduct<float>(view, {{slot}});
}

}  // namespace

void apply_conducts(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("conduct", tick.room.slots, kThreads), conduct_kernel, tick.view);
}

}  // namespace droveway::cuda
