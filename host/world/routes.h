#pragma once

#include <map>
#include <vector>

#include "host/world/terrain.h"

namespace droveway {

// The routes of named agents. The back end steers for one corner; this moves that aim along.
class Routes {
 public:
  Routes(Terrain& terrain, Tables& tables) : terrain_(terrain), tables_(tables) {}

  // The goal must be on the anchor's island.
  void start(Handle agent, Cell anchor, const GoalCells& goal);
  void drop(Handle agent) { routes_.erase(agent); }

  // True if the agent has no route, or an obstacle now stands on it.
  [[nodiscard]] bool is_broken(Handle agent) const;

  // Once per tick. Adds the agents that cannot get back to their route to `lost`.
  void follow(std::uint64_t tick, float tick_rate, std::vector<Handle>& lost);

 private:
  struct Corner {
    Vec2 point;
    float left;  // the length of the route beyond it
  };
  using Route = std::vector<Corner>;  // from the goal back to the corner aimed at

  // Puts all of found_ but its start in front of the route.
  void prepend_found(Route& route) const;
  void aim(Handle agent, const Route& route);
  bool rejoin(Handle agent, Route& route);
  [[nodiscard]] bool can_walk(Handle agent, Vec2 from, Vec2 to) const;

  Terrain& terrain_;
  Tables& tables_;
  std::map<Handle, Route> routes_;
  std::vector<Vec2> found_;
};

}  // namespace droveway
