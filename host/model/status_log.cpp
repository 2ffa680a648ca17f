#include "host/model/status_log.h"

#include "host/model/agent_rows.h"
#include "kernels/growth.h"

namespace droveway {

StatusLog::Entry& StatusLog::entry_of(Handle agent) {
  grow_gently(entries_, tables_.states.size());
  return entries_[agent];
}

void StatusLog::note_reported(Handle agent, Status status) {
  --counts_[static_cast<int>(std::exchange(entry_of(agent).reported, status))];
  ++counts_[static_cast<int>(status)];
}

void StatusLog::set(Handle agent, Status status, EventKind reason) {
  Entry& entry = entry_of(agent);
  if (!entry.open) {
    entry.open = true;
    entry.reason = reason;
    opened_.push_back(agent);
  }
  if (tables_.status_of(agent) == status) return;
  AgentState& state = tables_.states.edit(agent);
  if (!is_under_way(state.status) || !is_under_way(status)) {  // it wakes, with no history
    tables_.marks.edit(agent) = {state.position};
    state.still_ticks = 0;
    state.pace = 1;
    state.trying_ticks = 0;
    state.notes &= kMeetsTraffic | kInQueue;
  }
  state.status = status;
}

void StatusLog::set_unreachable(Handle agent, Spot nearest_place) { unreachable_.emplace_back(agent, nearest_place); }

void StatusLog::forget(Handle agent) {
  note_reported(agent, Status::kIdle);
  entry_of(agent) = {};
}

void StatusLog::take_statuses_as_reported() {
  for (Handle agent = 0; agent < tables_.states.size(); ++agent) {
    if (!is_agent(tables_, agent)) continue;
    note_reported(agent, tables_.shown_status_of(agent));
    entries_[agent].fights = tables_.phase_of(agent) != Phase::kNone;
    entries_[agent].open = false;
  }
  opened_.clear();
}

void StatusLog::flush() {
  for (const auto& [agent, place] : unreachable_) {
    const Status status = tables_.shown_status_of(agent);
    note_reported(agent, status);
    events_.push_back({EventKind::kUnreachable, tables_.traits[agent].id, place, status});
  }
  for (const Handle agent : opened_) {
    Entry& entry = entry_of(agent);
    const Status status = tables_.shown_status_of(agent);
    if (entry.open && entry.reported != status) {
      events_.push_back({entry.reason, tables_.traits[agent].id, place_of_(agent), status});
      note_reported(agent, status);
    }
    entry.open = false;
  }
  clear_and_trim(opened_);
  clear_and_trim(unreachable_);
}

void StatusLog::report_push(Handle agent) {
  events_.push_back({EventKind::kPushedOut, tables_.traits[agent].id, place_of_(agent), reported(agent)});
}

void StatusLog::report_link(Handle agent, EventKind kind, LinkId link) {
  events_.push_back({kind, tables_.traits[agent].id, place_of_(agent), reported(agent), link});
}

void StatusLog::report_waypoint(Handle agent, std::uint32_t waypoint) {
  events_.push_back({EventKind::kWaypoint, tables_.traits[agent].id, place_of_(agent), reported(agent), 0, waypoint});
}

void StatusLog::report_obstacle(Handle agent, ObstacleId obstacle) {
  events_.push_back({.kind = EventKind::kAtObstacle,
                     .agent = tables_.traits[agent].id,
                     .position = place_of_(agent),
                     .status = tables_.shown_status_of(agent),
                     .obstacle = obstacle});
}

void StatusLog::report_step(Handle agent) {
  Entry& entry = entry_of(agent);
  const Phase phase = tables_.phase_of(agent);
  const bool fought = entry.fights;
  entry.fights = phase != Phase::kNone;
  const Status status = tables_.shown_status_of(agent);
  if (entry.reported == status) return;
  note_reported(agent, status);
  EventKind reason = EventKind::kUnstuck;
  if (status == Status::kArrived) reason = EventKind::kArrived;
  if (status == Status::kUnreachable) reason = EventKind::kNearestPlace;
  if (status == Status::kStuck) reason = EventKind::kStuck;
  if (fought) reason = EventKind::kTargetLost;
  if (entry.fights) reason = phase == Phase::kEngaged ? EventKind::kEngaged : EventKind::kChasing;
  events_.push_back({reason, tables_.traits[agent].id, place_of_(agent), status});
}

void StatusLog::end_fight(Handle agent) {
  entry_of(agent).fights = false;
  set(agent, tables_.status_of(agent), EventKind::kOrdered);
}

}  // namespace droveway
