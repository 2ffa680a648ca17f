#include "kernels/cuda/tick_kernels.cuh"
#include "kernels/stages/advance.h"
#include "kernels/stages/contacts.h"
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

__global__ void sort_key_kernel(Strips strips, const AgentState* states, int count, std::uint32_t* keys,
                                Handle* handles) {
  const int handle = thread_index();
  if (handle >= count) return;
  keys[handle] = sort_key(strips, states[handle]);
  handles[handle] = handle;
}

__global__ void strip_start_kernel(TickView view) {
  if (thread_index() <= view.strips.count) find_strip_start(view, thread_index());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) steering_kernel(TickView view) {
  if (thread_index() < view.settings.agent_count) steer(view, thread_index());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) lanes_kernel(TickView view) {
  if (thread_index() < view.settings.agent_count) keep_right(view, thread_index());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks) neighbour_kernel(TickView view) {
  if (thread_index() < view.settings.agent_count) find_neighbours<float>(view, thread_index());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks)
    orca_kernel(TickView view, std::uint32_t* cornered, TickTotals* totals) {
  const int slot = thread_index();
  if (slot >= view.settings.agent_count || !is_awake(view, slot)) return;
  if (choose_velocity<float>(view, {{slot}}, shared_memory<SharedPlanes<kThreads>>().mine())) {
    cornered[atomicAdd(&totals->cornered_count, 1)] = slot;  // the list's order changes no result
  }
}

// The infeasible agents, packed together so that they do not hold up whole warps of the others.
__global__ void __launch_bounds__(kCorneredThreads, kLeastBlocks)
    cornered_kernel(TickView view, const std::uint32_t* cornered, const TickTotals* totals) {
  if (thread_index() >= totals->cornered_count) return;
  auto& memory = shared_memory<CorneredMemory>();
  const auto slot = static_cast<std::int32_t>(cornered[thread_index()]);
  choose_cornered_velocity<float>(view, {{slot}}, memory.planes.mine(), memory.scratch.mine());
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks)
    contact_kernel(TickView view, const Trial* before, Trial* after, bool first) {
  const int slot = thread_index();
  if (slot >= view.settings.agent_count) return;
  if (view.contacts[slot].count > 0) {
    resolve_contacts<float>(view, {{slot}}, before, after);
  } else if (first) {
    after[slot] = before[slot];
  }
}

__global__ void __launch_bounds__(kThreads, kLeastBlocks)
    advance_kernel(TickView view, std::uint32_t* noticed, TickTotals* totals) {
  const int slot = thread_index();
  Advanced result{0, false};
  if (slot < view.settings.agent_count) {
    result = advance(view, slot);
    noticed[slot] = result.noticed ? 1 : 0;
  }
  unsigned long long* sums = shared_memory<BlockHashes>().sums;
  sums[threadIdx.x] = result.hash;
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(&totals->hash, sums[0]);
}

}  // namespace

void make_sort_keys(const Stream& stream, const TickView& view, int handle_count, DevicePointer<std::uint32_t> keys,
                    DevicePointer<Handle> handles) {
  stream.launch(over("sort keys", handle_count, kThreads), sort_key_kernel, view.strips, view.states, handle_count,
                keys.for_device(), handles.for_device());
}

void find_strip_starts(const Stream& stream, const TickView& view) {
  stream.launch(over("strip starts", view.strips.count + 1, kThreads), strip_start_kernel, view);
}

void steer_all(const Stream& stream, const TickView& view) {
  stream.launch(over("steering", view.settings.agent_count, kThreads), steering_kernel, view);
}

void keep_all_right(const Stream& stream, const TickView& view) {
  stream.launch(over("lanes", view.settings.agent_count, kThreads), lanes_kernel, view);
}

void find_all_neighbours(const Stream& stream, const TickView& view) {
  stream.launch(over("neighbours", view.settings.agent_count, kThreads), neighbour_kernel, view);
}

void choose_velocities(const Stream& stream, const TickView& view, DevicePointer<std::uint32_t> cornered,
                       DevicePointer<TickTotals> totals) {
  const int count = view.settings.agent_count;
  stream.launch(over("orca", count, kThreads, sizeof(SharedPlanes<kThreads>)), orca_kernel, view, cornered.for_device(),
                totals.for_device());
  stream.launch(over("cornered orca", count, kCorneredThreads, sizeof(CorneredMemory)), cornered_kernel, view,
                cornered.for_device(), totals.for_device());
}

void resolve_all_contacts(const Stream& stream, const TickView& view) {
  for (int round = 0; round < kContactRounds; ++round) {
    stream.launch(over("contacts", view.settings.agent_count, kThreads), contact_kernel, view, view.trials[round & 1],
                  view.trials[(round + 1) & 1], round == 0);
  }
}

void advance_all(const Stream& stream, const TickView& view, DevicePointer<std::uint32_t> noticed,
                 DevicePointer<TickTotals> totals) {
  stream.launch(over("advance", view.settings.agent_count, kThreads, sizeof(BlockHashes)), advance_kernel, view,
                noticed.for_device(), totals.for_device());
}

}  // namespace droveway::cuda
