#pragma once

#include <map>
#include <span>
#include <vector>

#include "host/travel/flights.h"
#include "host/travel/order.h"
#include "host/travel/planning.h"

namespace droveway {

// Which order each walker has, and when an order has to be planned again. Flyers have theirs in flights().
class Orders {
 public:
  Orders(Routers& routers, Backend& backend, const MovingObstacles& moving, std::vector<Event>& events, float tick_rate,
         const Budgets& budgets);

  // `goals` are the move's, after snapping.
  void move(std::span<const Handle> agents, const Move& move, Goals goals);
  void follow(std::span<const Handle> agents, Handle target, float range);
  void steer(std::span<const Handle> agents, Vec2 preferred_velocity);
  void drive(std::span<const Handle> agents, Vec2 velocity);
  void hold(std::span<const Handle> agents);
  void stop(std::span<const Handle> agents);

  // The agent is leaving the world.
  void forget(Handle agent);
  // Its place, its size or its layers have been changed.
  void displaced(Handle agent);

  // Before the back end steps: plans new orders and outdated ones, and moves routes along.
  void plan(std::uint64_t tick);
  Crossings& crossings() { return crossings_; }
  [[nodiscard]] const Crossings& crossings() const { return crossings_; }
  [[nodiscard]] const Flights& flights() const { return flights_; }
  Flights& flights() { return flights_; }
  void solve_fields() { planning_.fields().solve(); }
  // After the back end has stepped, for each agent that it noticed. Returns true if the agent is to leave the world.
  bool notice(Handle agent);

  // Null if it has none.
  [[nodiscard]] const Order* order_of(Handle agent) const {
    return agent < order_of_.size() ? order_of_[agent] : nullptr;
  }
  // As its events have told it so far.
  [[nodiscard]] Status reported_status(Handle agent) const { return log_.reported(agent); }
  [[nodiscard]] const Planning& planning() const { return planning_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  void transfer(Archive& io);

 private:
  // The order that exactly these agents have, if there is one.
  [[nodiscard]] Order* common_order(std::span<const Handle> agents) const;
  [[nodiscard]] bool is_nudge(const Order& order, const Goals& goals) const;
  // A new order is the youngest, unless it carries on from `elder`.
  Order& begin_order(std::span<const Handle> agents, Mode mode, const Order* elder = nullptr);
  void assign(Handle agent, Order* order, std::uint32_t plan, Status status, EventKind reason = EventKind::kOrdered);
  void renumber_seniority();
  void outdate(Order& order);
  // Under it, if it flies.
  [[nodiscard]] Spot place_of_target(Handle target) const;
  void track_target(Order& order, std::uint64_t tick);
  void follow_up_notices();
  void drop_former_members(Order& order) const;
  void transfer_order(Archive& io, SharedDestinations& destinations, Order& order);
  void transfer_members(Archive& io, Order& order);

  Routers& routers_;
  Tables& tables_;
  float tick_rate_;
  StatusLog log_;
  Crossings crossings_;
  Planning planning_;
  Flights flights_;
  std::map<std::uint64_t, Order> orders_;    // by number
  std::vector<Order*> order_of_;             // by handle
  std::multimap<Handle, Order*> followers_;  // by target
  std::vector<Handle> strays_;
  std::vector<Handle> at_links_;
  std::vector<std::uint64_t> outdated_;  // by number, in line; some may have ended
  std::uint64_t next_number_ = 0;
  std::int32_t next_seniority_ = kMostSeniority;
  std::uint64_t hash_ = 0;
};

}  // namespace droveway
