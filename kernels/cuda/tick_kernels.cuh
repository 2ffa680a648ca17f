#pragma once

#include "kernels/cuda/device.cuh"
#include "kernels/stages/tick_columns.h"

// Each function queues one stage of the tick, a thread per agent.
namespace droveway::cuda {

// Must be zero when the tick starts.
struct TickTotals {
  unsigned long long hash;  // the type that atomicAdd takes
  int cornered_count;
  int crowded_count;
  int noticed_count;
};

// One list serves in turn for the cornered slots, the crowded slots and the noticed handles. Its order changes no
// result.
struct Lists {
  std::uint32_t* entries;  // a word for each agent, another if there are conducts, and one for each way
  TickTotals* totals;
};

// How a kernel takes its view. Nothing writes to that while kernels run.
using ViewPointer = const TickView* __restrict__;

struct DeviceTick {
  const TickView* view;  // on the device
  Lists lists;
  TickRoom room;  // what the launches cover
};

// Rows past the last handle sort last.
void make_sort_keys(const Stream& stream, const DeviceTick& tick, DevicePointer<std::uint32_t> keys,
                    DevicePointer<Handle> handles);
void find_strip_starts(const Stream& stream, const DeviceTick& tick);
void steer_all(const Stream& stream, const DeviceTick& tick);
void march_all(const Stream& stream, const DeviceTick& tick);
void find_strides(const Stream& stream, const DeviceTick& tick);
void approach_all(const Stream& stream, const DeviceTick& tick);
void pursue_all(const Stream& stream, const DeviceTick& tick);
void keep_all_right(const Stream& stream, const DeviceTick& tick);
void find_all_neighbours(const Stream& stream, const DeviceTick& tick);
void choose_velocities(const Stream& stream, const DeviceTick& tick, bool crowd_rules);
void apply_conducts(const Stream& stream, const DeviceTick& tick);
void resolve_all_contacts(const Stream& stream, const DeviceTick& tick);
void advance_all(const Stream& stream, const DeviceTick& tick);
void choose_all_targets(const Stream& stream, const DeviceTick& tick);
void follow_all_ways(const Stream& stream, const DeviceTick& tick);

}  // namespace droveway::cuda
