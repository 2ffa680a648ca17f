#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/stages/advance.h"
#include "kernels/stages/approach.h"
#include "kernels/stages/braking.h"
#include "kernels/stages/contacts.h"
#include "kernels/stages/neighbours.h"
#include "kernels/stages/orca.h"

namespace droveway::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kCorneredThreads = 64;  // each needs two sets of planes
// Blocks per multiprocessor. Left to itself, ptxas aims for more and spills registers to get them.
constexpr int kLeastBlocks = 4;

// A thread's planes are indexed at run time, so registers cannot hold them. Side by side, at three words each,
// a warp reads them without bank conflicts.
template <int kBlock>
struct SharedPlanes {
  Plane planes[kMaxPlanes * kBlock];
  __device__ Planes<float> mine() { return {planes + threadIdx.x, kBlock}; }
};

struct CorneredMemory {
  SharedPlanes<kCorneredThreads> planes;
  SharedPlanes<kCorneredThreads> scratch;
};

struct BlockHashes {
  unsigned long long sums[kThreads];
};

__device__ __forceinline__ Slots<float> own_slot() { return {{thread_index()}}; }

__device__ __forceinline__ bool has_awake_agent(const TickView& view) {
  return thread_index() < view.settings.agent_count && is_awake(view, thread_index());
}

__global__ void sort_key_kernel(ViewPointer tick, int count, std::uint32_t* keys, Handle* handles) {
  const TickView& view = *tick;
  const int handle = thread_index();
  if (handle >= count) return;
  keys[handle] = handle < view.handle_count ? sort_key(view, own_slot()) : ~0U;
  handles[handle] = handle;
}

__global__ void strip_start_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (thread_index() <= view.strips.count) find_strip_start(view, thread_index());
}

// These two need more registers than that many blocks leave.
__global__ void __launch_bounds__(kThreads, kLeastBlocks - 1) steering_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (thread_index() < view.settings.agent_count) steer(view, own_slot());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks - 1) approach_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (!has_awake_agent(view)) return;
  approach(view, own_slot());
  brake_for_walls(view, thread_index());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) keep_right_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (has_awake_agent(view)) keep_right(view, own_slot());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) neighbour_kernel(ViewPointer tick) {
  const TickView& view = *tick;
  if (has_awake_agent(view)) find_neighbours(view, own_slot());
}

template <bool kCrowdRules>
__global__ void __launch_bounds__(kThreads, kLeastBlocks) orca_kernel(ViewPointer tick, Lists lists) {
  const TickView& view = *tick;
  if (!has_awake_agent(view)) return;
  if (choose_velocity<kCrowdRules>(view, own_slot(), shared_memory<SharedPlanes<kThreads>>().mine())) {
    lists.entries[atomicAdd(&lists.totals->cornered_count, 1)] = thread_index();
  }
}

// The infeasible agents, packed together so that they do not hold up whole warps of the others.
template <bool kCrowdRules>
__global__ void __launch_bounds__(kCorneredThreads, kLeastBlocks) cornered_kernel(ViewPointer tick, Lists lists) {
  const TickView& view = *tick;
  if (thread_index() >= lists.totals->cornered_count) return;
  auto& memory = shared_memory<CorneredMemory>();
  const auto slot = static_cast<std::int32_t>(lists.entries[thread_index()]);
  choose_cornered_velocity<kCrowdRules, float>(view, {{slot}}, memory.planes.mine(), memory.scratch.mine());
}

// Packs the agents that can touch another. The rest keep their trials, in both buffers.
__global__ void __launch_bounds__(kThreads, kLeastBlocks) crowded_kernel(ViewPointer tick, Lists lists) {
  const TickView& view = *tick;
  const int slot = thread_index();
  if (slot >= view.settings.agent_count) return;
  if (contact_count(view, slot) > 0) {
    lists.entries[atomicAdd(&lists.totals->crowded_count, 1)] = slot;
  } else {
    view.motions[slot] = view.trials[slot];
  }
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) contact_kernel(ViewPointer tick, Lists lists, int round) {
  const TickView& view = *tick;
  if (thread_index() >= lists.totals->crowded_count) return;
  const auto slot = static_cast<std::int32_t>(lists.entries[thread_index()]);
  if (round == 0 || is_due(view, slot, round)) resolve_contacts<float>(view, {{slot}}, round);
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) advance_kernel(ViewPointer tick, Lists lists) {
  const TickView& view = *tick;
  const int slot = thread_index();
  if (slot - static_cast<int>(threadIdx.x) >= view.settings.agent_count) return;  // the whole block is spare
  unsigned long long* sums = shared_memory<BlockHashes>().sums;
  sums[threadIdx.x] = 0;
  if (slot < view.settings.agent_count) {
    if (is_awake(view, slot) ? advance(view, own_slot()) : sleep_on(view, slot)) {
      lists.entries[atomicAdd(&lists.totals->noticed_count, 1)] = view.handles[slot];
    }
    sums[threadIdx.x] = hash_of(hashed_words(view, view.handles[slot]));
  }
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(&lists.totals->hash, sums[0]);
}

}  // namespace

void make_sort_keys(const Stream& stream, const DeviceTick& tick, DevicePointer<std::uint32_t> keys,
                    DevicePointer<Handle> handles) {
  stream.launch(over("sort keys", tick.room.handles, kThreads), sort_key_kernel, tick.view, tick.room.handles,
                keys.for_device(), handles.for_device());
}

void find_strip_starts(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("strip starts", tick.room.strips, kThreads), strip_start_kernel, tick.view);
}

void steer_all(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("steering", tick.room.slots, kThreads), steering_kernel, tick.view);
}

void approach_all(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("approach", tick.room.slots, kThreads), approach_kernel, tick.view);
}

void keep_all_right(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("lanes", tick.room.slots, kThreads), keep_right_kernel, tick.view);
}

void find_all_neighbours(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("neighbours", tick.room.slots, kThreads), neighbour_kernel, tick.view);
}

void choose_velocities(const Stream& stream, const DeviceTick& tick, bool crowd_rules) {
  const int count = tick.room.slots;
  stream.launch(over("orca", count, kThreads, sizeof(SharedPlanes<kThreads>)),
                crowd_rules ? orca_kernel<true> : orca_kernel<false>, tick.view, tick.lists);
  stream.launch(over("cornered orca", count, kCorneredThreads, sizeof(CorneredMemory)),
                crowd_rules ? cornered_kernel<true> : cornered_kernel<false>, tick.view, tick.lists);
}

void resolve_all_contacts(const Stream& stream, const DeviceTick& tick) {
  const int count = tick.room.slots;
  stream.launch(over("crowded", count, kThreads), crowded_kernel, tick.view, tick.lists);
  for (int round = 0; round < kContactRounds; ++round) {
    stream.launch(over("contacts", count, kThreads), contact_kernel, tick.view, tick.lists, round);
  }
}

void advance_all(const Stream& stream, const DeviceTick& tick) {
  stream.launch(over("advance", tick.room.slots, kThreads, sizeof(BlockHashes)), advance_kernel, tick.view, tick.lists);
}

}  // namespace droveway::cuda
