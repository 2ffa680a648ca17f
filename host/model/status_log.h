#pragma once

#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "host/model/step_result.h"
#include "kernels/backend.h"

namespace droveway {

// Every change of status passes through here and becomes an event. What the host does to an agent before a step
// counts as one change, so an agent that is ordered and routed in one tick is never seen pending.
class StatusLog {
 public:
  // `place_of` says where an agent is, as a game is told.
  StatusLog(Tables& tables, std::vector<Event>& events, std::function<Spot(Handle)> place_of)
      : tables_(tables), events_(events), place_of_(std::move(place_of)) {}

  // The first reason given in a tick stands.
  void set(Handle agent, Status status, EventKind reason);
  // Gives an event even if the status ends up as it was.
  void set_unreachable(Handle agent, Spot nearest_place);
  // A command has ended its engage rule.
  void end_fight(Handle agent);
  // The handle's next agent starts idle, with nothing to report.
  void forget(Handle agent);
  // Before the back end steps.
  void flush();

  // These give events that change no status.
  void report_push(Handle agent);
  void report_link(Handle agent, EventKind kind, LinkId link);
  void report_waypoint(Handle agent, std::uint32_t waypoint);
  void report_obstacle(Handle agent, ObstacleId obstacle);

  // For a world that has been loaded. Whatever was done to its agents until now gives no event.
  void take_statuses_as_reported();

  // After the back end has stepped.
  void report_step(Handle agent);

  [[nodiscard]] Status reported(Handle agent) const {
    return agent < entries_.size() ? entries_[agent].reported : Status::kIdle;
  }
  // Of the agents that have been reported so. Idle ones are not counted.
  [[nodiscard]] std::uint32_t count_with(Status status) const { return counts_[static_cast<int>(status)]; }

 private:
  struct Entry {
    Status reported = Status::kIdle;
    EventKind reason{};
    bool open : 1 = false;
    bool fights : 1 = false;
  };

  Entry& entry_of(Handle agent);
  void note_reported(Handle agent, Status status);

  Tables& tables_;
  std::vector<Event>& events_;
  std::function<Spot(Handle)> place_of_;
  std::vector<Entry> entries_;  // by handle
  std::array<std::uint32_t, static_cast<int>(Status::kEngaged) + 1> counts_{};
  std::vector<Handle> opened_;
  std::vector<std::pair<Handle, Spot>> unreachable_;
};

}  // namespace droveway
