#pragma once

#include <memory>
#include <vector>

#include "host/world/order.h"
#include "host/world/routes.h"
#include "host/world/status_log.h"

namespace droveway {

// Turns an order into plans, fields and routes, and decides who can reach the goal.
class Planning {
 public:
  Planning(Terrain& terrain, Backend& backend, StatusLog& log);

  FieldCache& fields() { return fields_; }
  [[nodiscard]] const FieldCache& fields() const { return fields_; }
  Routes& routes() { return routes_; }
  [[nodiscard]] const Routes& routes() const { return routes_; }

  std::uint32_t add_plan(const Plan& plan);
  // Every agent that the order lists must still have it.
  void plan(Order& order);
  // The order has ended.
  void release(Order& order);
  // Call after FieldCache::drop_outdated.
  [[nodiscard]] static bool is_outdated_by_edits(const Order& order);

  // The agent has left its order.
  void start_afresh(Handle agent);
  // It has reached the end of its way.
  void bring_to_rest(Handle agent, const Order& order);
  // It stands where its field does not reach. May mark the order outdated.
  void recover_stray(Handle agent, Order& order);

 private:
  // Where the agents of one size on one island are bound: the goal, or the nearest place to it.
  struct Destination {
    std::shared_ptr<const GoalCells> cells;
    std::size_t branch;
  };

  [[nodiscard]] Goals goals_for(const Order& order, Handle agent, const Passage& passage, Island island) const;
  Destination add_branch(Order& order, Goals goals, const Passage& passage, Island island, float crowd_area);
  Range store_goals(const Goals& goals);
  void release(const Branch& branch);
  [[nodiscard]] bool stays_at_rest(Handle agent, const Order& order, const Destination& destination) const;
  void send(Handle agent, const Order& order, const Destination& destination, Cell anchor);
  void give_up(Handle agent, Order& order);
  void tell_unreachable(Handle agent, Vec2 nearest_place);

  Terrain& terrain_;
  Tables& tables_;
  StatusLog& log_;
  FieldCache fields_;
  Routes routes_;
  RowPool plan_rows_;
  RowPool goal_rows_;
  RowPool corner_rows_;
  std::vector<bool> told_unreachable_;  // by handle
};

// The mean of the agents' positions.
Vec2 middle_of(const Tables& tables, std::span<const Handle> agents);

}  // namespace droveway
