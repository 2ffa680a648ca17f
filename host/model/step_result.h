#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/input_error.h"
#include "host/model/commands.h"
#include "kernels/status.h"

namespace droveway {

struct CommandResult {
  Refusal refusal = Refusal::kNone;
  std::string message;               // starts with the field at fault, such as "spawn.radius"
  std::optional<Spot> snapped_goal;  // where a move's goal was put, if the agents did not fit at it
  std::vector<AgentId> unknown_ids;  // that it listed; it was applied to the rest
};

// Why an agent's status changed. Being pushed out, links, waypoints, obstacles and a second unreachable goal leave it
// as it was.
enum class EventKind : std::uint8_t {
  kOrdered,      // a command gave it this status
  kRouteFound,   // it was pending, or had no route, and is now moving
  kUnreachable,  // its goal has no route; `position` is the nearest place, where it now heads
  kArrived,
  kNearestPlace,  // it has come to rest as near to an unreachable goal as it can
  kGoalMoved,     // its goal or its target has moved, so it sets off again
  kTargetLost,    // the agent that it followed has left the world, or it has no hostile left to go after
  kStuck,
  kUnstuck,
  kDisplaced,  // it was put somewhere else, and makes for its goal again
  kPushedOut,  // it was in an obstacle, and has been moved to `position`
  kEnteredLink,
  kLeftLink,
  kEngaged,
  kChasing,
  kWaypoint,
  kAtObstacle,
};

struct Event {
  EventKind kind{};
  AgentId agent = 0;
  Spot position;                    // the agent's, unless `kind` says otherwise
  Status status = Status::kAbsent;  // after the event
  LinkId link = 0;                  // that it entered or left
  std::uint32_t waypoint = 0;       // that it passed
  ObstacleId obstacle = 0;          // that it waits at
};

struct StageTime {
  std::string_view name;  // static text; every tick of a world lists the same stages in the same order
  double seconds = 0;
};

struct StepResult {
  std::uint64_t tick = 0;  // the tick that the world has now reached
  std::uint64_t state_hash = 0;
  std::uint64_t map_revision = 0;      // counts the ticks in which the map changed
  std::vector<CommandResult> results;  // one per command
  std::vector<Event> events;           // by agent id, then in the order that they happened
  std::vector<StageTime> stage_times;
  std::uint32_t tiles_rebuilt = 0;  // of the planning grid, by this tick's edits
};

// Every agent, in ascending id. One that was removed on arrival is still here on the tick it arrived.
struct AgentColumns {
  std::vector<AgentId> id;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> vx;
  std::vector<float> vy;
  std::vector<Status> status;
  std::vector<float> facing_x;  // a unit vector that turns smoothly, to animate from
  std::vector<float> facing_y;
  std::vector<float> z;   // of a walker's feet or a flyer's middle; empty with no flyers on a map with no heights
  std::vector<float> vz;  // these two are 0 for walkers, and empty with no flyers
  std::vector<float> facing_z;
  std::vector<AgentId> target_id;  // its own for nobody; empty unless some agent has an engage rule
};

}  // namespace droveway
