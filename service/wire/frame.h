#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/model/step_result.h"
#include "kernels/picture.h"

namespace droveway {

// A world between two ticks. It never changes, so every caller's frame can share it.
struct WorldState {
  std::uint64_t tick = 0;
  std::uint64_t state_hash = 0;
  std::uint64_t map_revision = 0;
  std::size_t agent_count = 0;
  std::size_t stuck_count = 0;
  std::size_t pending_count = 0;
  std::vector<StageTime> stage_times;      // of the last tick
  std::shared_ptr<const Picture> picture;  // with every column; null if nobody was watching
};

struct TickEvents {
  std::uint64_t tick = 0;  // that the world reached with them
  std::vector<Event> events;
};

// In order of tick.
using EventList = std::vector<std::shared_ptr<const TickEvents>>;

// What one caller is told. Fields mirror droveway.v1.StepResponse, which documents them.
struct Frame {
  std::uint64_t tick = 0;
  std::uint64_t state_hash = 0;
  std::uint64_t map_revision = 0;
  PackedFrame agents;
  bool is_quantised = false;
  bool ids_unchanged = false;
  // Set if the agents are left out for their size, so that the next frame does not count on their ids.
  std::shared_ptr<std::atomic<bool>> was_omitted = std::make_shared<std::atomic<bool>>();
  bool changes_only = false;
  bool fell_behind = false;
  EventList events;
  std::vector<CommandResult> results;
};

}  // namespace droveway
