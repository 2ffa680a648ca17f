#pragma once

#include <span>

#include "droveway/calls.h"

// Frames, and those who watch for them. droveway.h documents each member. Include droveway/world.h.
namespace droveway::client {

using Event = DwEvent;
using Host = DwHost;
using Refusal = DwRefusal;

// A view of memory that the world owns until its next step, or a watcher until its next frame.
struct Frame {
  std::uint64_t tick = 0;
  std::uint64_t state_hash = 0;
  std::span<const std::uint64_t> id;
  std::span<const std::int32_t> status;
  std::span<const float> x, y, z;
  std::span<const float> vx, vy, vz;
  std::span<const float> facing_x, facing_y, facing_z;
  std::span<const Event> events;
  std::span<const Refusal> refusals;
  std::span<const std::uint64_t> target_id;
  std::span<const std::uint64_t> event_tick;
  std::span<const std::uint32_t> event_waypoint;
  std::span<const std::uint64_t> event_obstacle_id;
  std::span<const std::uint64_t> unknown_ids;
  std::span<const std::uint32_t> snapped_commands;
  std::span<const DwVec3> snapped_goals;
  std::uint64_t map_revision = 0;
  std::span<const std::uint64_t> entered_ids, left_ids;
  bool changes_only = false;
  bool fell_behind = false;
};

inline Frame frame_of(const DwFrame& it) {
  const auto column = [&it](auto* first) { return std::span(first, it.agent_count); };
  return {.tick = it.tick,
          .state_hash = it.state_hash,
          .id = column(it.id),
          .status = column(it.status),
          .x = column(it.x),
          .y = column(it.y),
          .z = column(it.z),
          .vx = column(it.vx),
          .vy = column(it.vy),
          .vz = column(it.vz),
          .facing_x = column(it.facing_x),
          .facing_y = column(it.facing_y),
          .facing_z = column(it.facing_z),
          .events = {it.events, it.event_count},
          .refusals = {it.refusals, it.refusal_count},
          .target_id = column(it.target_id),
          .event_tick = {it.event_tick, it.event_count},
          .event_waypoint = {it.event_waypoint, it.event_count},
          .event_obstacle_id = {it.event_obstacle_id, it.event_count},
          .unknown_ids = {it.unknown_ids, it.unknown_id_count},
          .snapped_commands = {it.snapped_commands, it.snapped_count},
          .snapped_goals = {it.snapped_goals, it.snapped_count},
          .map_revision = it.map_revision,
          .entered_ids = {it.entered_ids, it.entered_count},
          .left_ids = {it.left_ids, it.left_count},
          .changes_only = it.changes_only,
          .fell_behind = it.fell_behind};
}

// A circle that moves with an agent, for a view.
inline desc::Region around(std::uint64_t agent, float radius) { return {circle({0, 0}, radius), agent}; }

// Get one from World::watch, or by a world's id. Every call throws Error.
class Watcher {
 public:
  explicit Watcher(DwWatcher* owned) : handle_(owned, dw_close_watcher) {}
  static Watcher open(const Host& host, const std::string& world_id, const desc::View& view = {}) {
    DwWatcher* watcher = nullptr;
    throw_unless_ok(dw_watch_by_id(&host, world_id.c_str(), Pins().one(view), &watcher));
    return Watcher(watcher);
  }

  std::optional<Frame> next_frame(double wait_seconds) {
    const DwFrame* frame = nullptr;
    throw_unless_ok(dw_next_frame(handle_.get(), wait_seconds, &frame));
    return frame != nullptr ? std::optional(frame_of(*frame)) : std::nullopt;
  }

 private:
  std::unique_ptr<DwWatcher, void (*)(DwWatcher*)> handle_;
};

}  // namespace droveway::client
