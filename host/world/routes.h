#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "host/world/status_log.h"
#include "host/world/terrain.h"

namespace droveway {

// The routes of named agents. The back end steers for one corner; this moves that aim along.
// Searches wait their turn within a budget for each tick. An agent keeps its old route meanwhile, or is pending.
class Routes {
 public:
  struct Corner {
    Vec2 point;
    float left;  // the length of the route beyond it
  };
  using Route = std::vector<Corner>;  // from the goal back to the corner aimed at

  struct Journey {
    std::shared_ptr<const GoalCells> goal;
    Route route;
    bool queued = false;
    bool must_change = false;  // or else the search is only for a better way
  };

  Routes(Terrain& terrain, Tables& tables, StatusLog& log) : terrain_(terrain), tables_(tables), log_(log) {}

  // Keeps the agent's route if it still leads to this goal, unless `ground_opened`.
  void send(Handle agent, std::shared_ptr<const GoalCells> goal, bool ground_opened);
  void drop(Handle agent) { journeys_.erase(agent); }

  // Once per tick. Adds the agents that can no longer get to their goal to `lost`.
  void run(std::uint64_t tick, float tick_rate, std::vector<Handle>& lost);

  [[nodiscard]] const std::map<Handle, Journey>& journeys() const { return journeys_; }

 private:
  void enqueue(Handle agent, Journey& journey, bool must_change);
  void follow(Handle agent, Journey& journey, std::uint64_t tick, float tick_rate);
  // Each returns false if there is no way.
  bool search(Handle agent, Journey& journey);
  bool rejoin(Handle agent, Route& route);
  bool find(Handle agent, const GoalCells& goal);
  void slide_corner(Handle agent, Route& route) const;
  // Puts all of found_ but its ends in front of the route.
  void prepend_found(Route& route) const;
  void aim(Handle agent, const Route& route);

  [[nodiscard]] float sweep_radius(Handle agent) const;
  [[nodiscard]] bool is_blocked(Handle agent, const Route& route) const;
  [[nodiscard]] float cost_of(Handle agent, const Route& route) const;

  Terrain& terrain_;
  Tables& tables_;
  StatusLog& log_;
  std::map<Handle, Journey> journeys_;
  std::deque<Handle> queue_;
  std::vector<Handle> unrouted_;  // sent in this tick, with no route yet
  std::int64_t budget_ = 0;
  std::vector<Vec2> found_;
  Route candidate_;
};

}  // namespace droveway
