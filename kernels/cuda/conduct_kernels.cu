#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/stages/braking.h"
#include "kernels/stages/conduct.h"
#include "kernels/stages/march.h"
#include "kernels/stages/pursuit.h"
#include "kernels/stages/stride.h"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kLeastBlocks = 3;  // see tick_kernels.cu

__global__ void __launch_bounds__(kThreads, kLeastBlocks) march_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (thread_index() < view.settings.agent_count) march<float>(view, {{thread_index()}});
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) pursuit_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  const int slot = thread_index();
  if (slot >= view.settings.agent_count || (view.flags[slot] & kFights) == 0) return;
  pursue<float>(view, {{slot}});
  brake_for_walls(view, slot);
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) stride_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  const int slot = thread_index();
  if (slot < view.settings.agent_count && is_awake(view, slot)) find_stride<float>(view, {{slot}});
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) conduct_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  const int slot = thread_index();
  if (slot < view.settings.agent_count && is_awake(view, slot)) apply_conduct<float>(view, {{slot}});
}

}  // namespace

void march_all(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("march", tick.room.slots, kThreads), march_kernel, tick.view);
}

void pursue_all(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("pursuit", tick.room.slots, kThreads), pursuit_kernel, tick.view);
}

void find_strides(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("strides", tick.room.slots, kThreads), stride_kernel, tick.view);
}

void apply_conducts(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("conduct", tick.room.slots, kThreads), conduct_kernel, tick.view);
}

}  // namespace droveway::cuda
