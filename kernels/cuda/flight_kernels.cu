#include "kernels/cuda/flight_kernels.cuh"
#include "kernels/stages/flight.h"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 64;
constexpr int kLeastBlocks = 4;  // see tick_kernels.cu

// Interleaved, as the walkers' planes are.
struct SharedPrograms {
  HalfSpace spaces[kMaxHalfSpaces * kThreads];
  Plane scratch[kMaxHalfSpaces * kThreads];
};

__device__ __forceinline__ bool has_flyer(const TickView& view) {
  return thread_index() < view.settings.air.flyer_count;
}

__global__ void take_off_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (has_flyer(view)) take_off(view, thread_index());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) air_orca_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (!has_flyer(view)) return;
  auto& memory = shared_memory<SharedPrograms>();
  find_air_neighbours(view, thread_index());
  choose_flight(view, thread_index(), {memory.spaces + threadIdx.x, {memory.scratch + threadIdx.x, kThreads}});
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) air_contact_kernel(ViewPointer tick, int round) {
  const TickView& view = *tick;
  if (has_flyer(view)) part_flyers(view, thread_index(), round);
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) fly_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (has_flyer(view)) fly(view, thread_index());
}

}  // namespace

void fly_all(const Stream& stream, const DeviceTick& tick, bool crowd_rules) {
  const int count = tick.room.flyers;
  stream.launch(over("take off", count, kThreads), take_off_kernel, tick.view);
  stream.launch(over("air orca", count, kThreads, sizeof(SharedPrograms)), air_orca_kernel, tick.view);
  for (int round = 0; crowd_rules && round < kAirContactRounds; ++round) {
    stream.launch(over("air contacts", count, kThreads), air_contact_kernel, tick.view, round);
  }
  stream.launch(over("fly", count, kThreads), fly_kernel, tick.view);
}

}  // namespace droveway::cuda
