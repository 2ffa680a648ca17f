#pragma once

#include <list>

#include "host/model/roster.h"
#include "host/queries/queries.h"
#include "host/routes/route_finder.h"
#include "host/routes/routers.h"

namespace droveway {

// Answers queries with routers of its own, so that asking cannot change what a tick does. They know nothing of
// congestion, and catch up with edits only when they are next asked.
class QueryDesk {
 public:
  QueryDesk(Routers& routers, Backend& backend) : routers_(routers), backend_(backend) {}

  // Before Routers::end_tick.
  void note_edits();
  Answer ask(const Query& query, float largest_agent);

 private:
  // An agent's place, moved out of any wall, and where it joins the grid.
  struct Start {
    Spot point;
    Cell anchor;
  };

  // Each throws InputError.
  Answer answer(const FindPath& query);
  Answer answer(const IsReachable& query);
  Answer answer(const NearestPoint& query);
  Answer answer(const Raycast& query);
  Answer answer(const RandomPoint& query);
  [[nodiscard]] Answer answer(const AgentsIn& query) const;
  [[nodiscard]] Answer answer(const NearestAgents& query) const;

  [[nodiscard]] std::vector<Handle> agents_in(const Box& box, Factions factions) const;
  // As a game is told it.
  [[nodiscard]] Vec3 place_of(Handle agent) const;

  void check_asker(std::string_view query, const Asker& asker, float least_radius) const;
  const Router& router_for(std::string_view query, const Asker& asker);
  static std::optional<Start> start_at(const PassableCells& passable, Vec2 point, std::optional<float> z, float radius);
  std::span<const Island> islands_reached(const PassableCells& passable, Cell anchor);

  Routers& routers_;
  Backend& backend_;
  const Tables& tables_ = backend_.tables();
  std::list<Router> guests_;  // the most recently used first
  float largest_agent_ = 0;
  RouteFinder finder_;
  GoalCells goal_;
  Route route_;
  std::vector<Island> islands_;
};

}  // namespace droveway
