#pragma once

#include <deque>
#include <vector>

#include "host/model/order_table.h"
#include "host/travel/planning.h"

namespace droveway {

// Carries out the orders of agents on the ground. It says when an order has to be planned again; Planning does that.
class Walkers final : public Travellers {
 public:
  Walkers(Routers& routers, Backend& backend, Census& census, OrderTable& orders, StatusLog& log, Crossings& crossings,
          float tick_rate, const Budgets& budgets);

  // Before the tick's orders are planned. Outdates those that edits, their targets or the last tick call for.
  void begin_tick(std::uint64_t tick);
  // After the back end has stepped, with the agents that it noticed. Adds those that are to leave the world.
  void look_back(std::span<const Handle> noticed, std::vector<Handle>& leaving);

  // Those that head straight for their goals, since their orders have yet to be planned. The first is an estimate.
  [[nodiscard]] std::size_t count_waiting() const;
  [[nodiscard]] bool is_on_coarse_plan(Handle agent) const;

  Planning& planning() { return planning_; }
  [[nodiscard]] const Planning& planning() const { return planning_; }
  [[nodiscard]] const OrderPlan& plan_of(const Order& order) const { return plans_[order.slot]; }

 private:
  friend class Resume;

  void begin(Order& order) override;
  void end(const Order& order) override;
  void terms_changed(const Order& order) override;
  void assign(Handle agent, const Order* order, Status status, bool carries_on) override;
  void set_holder(Handle agent, bool holds) override;
  void set_velocity(Handle agent, Vec3 velocity) override;
  void displaced(Handle agent) override;
  bool plan(const Order& order) override { return planning_.plan(plans_[order.slot]); }

  // Under it, if it flies.
  [[nodiscard]] Spot place_of_target(Handle target) const;
  void track_target(Order& order, std::uint64_t tick);
  void notice(Handle agent);
  void send_again(Handle agent, Order& order);
  void follow_up_notices();
  // Null unless it walks, and has an order with a goal.
  [[nodiscard]] Order* journey_order_of(Handle agent) const;

  Routers& routers_;
  Tables& tables_;
  Census& census_;
  OrderTable& orders_;
  StatusLog& log_;
  float tick_rate_;
  Planning planning_;
  std::deque<OrderPlan> plans_;  // by Order::slot
  std::vector<Handle> noticed_;
  std::vector<Handle> strays_;
  std::vector<Handle> at_links_;
};

}  // namespace droveway
