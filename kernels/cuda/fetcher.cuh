#pragma once

#include "kernels/backend.h"
#include "kernels/cuda/device.cuh"

namespace droveway::cuda {

// Brings down the rows of the few agents that the host wants, and gives them to the tables' mirror. It never overwrites
// a row that is fresh, and so the host's edits need not have been uploaded.
class Fetcher {
 public:
  // One agent's part of the mirrored tables.
  struct AgentRows {
    AgentState state;
    Waypoint waypoint;
    Reaction reaction;
    Facing facing;
    Mark mark;
  };

  // Handles that a kernel has listed.
  struct List {
    const Handle* entries = nullptr;
    const int* count = nullptr;
  };

  Fetcher(const Stream& stream, Tables& tables) : stream_(stream), tables_(tables) {}

  // Behind a tick. Call the second once the stream has been waited for; it returns the noticed agents.
  void queue_after_tick(std::span<const Handle> watched, List noticed);
  std::span<const Handle> collect_after_tick();

  // These two wait. See Backend, whose edits must have been uploaded for the second.
  void fetch(std::span<const Handle> handles);
  void find_bodies(const Patch& patch, std::vector<Handle>& found);

 private:
  // A list's length is not known yet, so its first `expected` entries come down. More cost further waits.
  void queue(std::span<const Handle> named, List list, int expected);
  void store_rows(std::size_t count);
  void collect(std::vector<Handle>& listed);

  const Stream& stream_;
  Tables& tables_;
  std::uint32_t waypoint_count_ = 0;  // these two in the last tick
  std::uint32_t reaction_count_ = 0;
  int expected_notices_ = 0;
  std::vector<Handle> noticed_;

  // Of what was last queued.
  List list_;
  std::size_t named_count_ = 0;
  int expected_ = 0;

  DeviceBuffer<Handle> handles_;  // the named, the listed, and then the list's length
  DeviceBuffer<AgentRows> rows_;
  DeviceBuffer<Patch::Part> parts_;
  DeviceBuffer<Handle> found_;
  DeviceBuffer<int> found_count_;
  std::pmr::vector<Handle> host_handles_{pinned_memory()};
  std::pmr::vector<AgentRows> host_rows_{pinned_memory()};
  std::pmr::vector<Flight> host_flights_{pinned_memory()};
};

}  // namespace droveway::cuda
