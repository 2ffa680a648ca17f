#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/input_error.h"
#include "host/world/commands.h"
#include "kernels/status.h"

namespace droveway {

struct CommandResult {
  Refusal refusal = Refusal::kNone;
  std::string message;  // starts with the field at fault, such as "spawn.radius"
};

enum class EventKind : std::uint8_t {
  kArrived,      // `position` is where the agent is
  kUnreachable,  // its goal has no route; `position` is the nearest place, where it now heads
  kPushedOut,    // it was in an obstacle, and has been moved to `position`
};

struct Event {
  EventKind kind{};
  AgentId agent = 0;
  Vec2 position;
};

struct StageTime {
  std::string_view name;  // static text; every tick of a world lists the same stages in the same order
  double seconds = 0;
};

struct StepResult {
  std::uint64_t tick = 0;  // the tick that the world has now reached
  std::uint64_t state_hash = 0;
  std::vector<CommandResult> results;  // one per command
  std::vector<Event> events;           // by agent id, then in the order that they happened
  std::vector<StageTime> stage_times;
};

// Every agent, in ascending id. One that was removed on arrival is still here on the tick it arrived.
struct AgentColumns {
  std::vector<AgentId> id;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> vx;
  std::vector<float> vy;
  std::vector<Status> status;
};

}  // namespace droveway
