#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "host/model/step_result.h"

namespace droveway {

// A world between two ticks. It never changes, so every caller's frame can share it.
struct WorldState {
  std::uint64_t tick = 0;
  std::uint64_t state_hash = 0;
  std::uint64_t map_revision = 0;
  AgentColumns agents;
  std::vector<StageTime> stage_times;  // of the last tick
};

struct TickEvents {
  std::uint64_t tick = 0;  // that the world reached with them
  std::vector<Event> events;
};

// In order of tick.
using EventList = std::vector<std::shared_ptr<const TickEvents>>;

// Which columns go out beside the ids, and how.
struct ColumnFormat {
  bool position = true;
  bool velocity = true;
  bool status = true;
  bool facing = true;
  float position_step = 0;  // 0 sends floats

  [[nodiscard]] std::int32_t quantised(float coordinate) const {
    const double steps = double{coordinate} / position_step;
    return static_cast<std::int32_t>(steps + (steps < 0 ? -0.5 : 0.5));
  }
  bool operator==(const ColumnFormat&) const = default;
};

// What one caller is told. Fields mirror droveway.v1.StepResponse, which documents them.
struct Frame {
  std::shared_ptr<const WorldState> state;
  ColumnFormat format;
  std::optional<std::vector<std::uint32_t>> rows;  // of the state's agents; all of them if unset
  std::vector<AgentId> entered;
  std::vector<AgentId> left;
  bool changes_only = false;
  bool fell_behind = false;
  EventList events;
  std::vector<CommandResult> results;
};

}  // namespace droveway
