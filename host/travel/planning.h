#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "host/fields/hunts.h"
#include "host/model/gatherings.h"
#include "host/model/status_log.h"
#include "host/routes/destinations.h"
#include "host/travel/order_plan.h"
#include "host/travel/routes.h"
#include "kernels/stages/goal.h"

namespace droveway {

// Turns an order into plans, fields and routes, and decides who can reach the goal.
class Planning {
 public:
  Planning(Routers& routers, Backend& backend, Gatherings& gatherings, StatusLog& log, Crossings& crossings,
           const Budgets& budgets);

  FieldCache& fields() { return fields_; }
  [[nodiscard]] const FieldCache& fields() const { return fields_; }
  Hunts& hunts() { return hunts_; }
  Routes& routes() { return routes_; }
  [[nodiscard]] const Routes& routes() const { return routes_; }

  std::uint32_t add_plan(const Plan& plan);
  // What every row of an order's takes from it.
  static void set_terms(const Order& order, Plan& row);
  // Before the tick's first plan.
  void begin_tick(std::uint64_t tick);
  // Then this, for the orders that it has been told of since the last. Their plans must stay where they are.
  void note_new(OrderPlan& plan);
  void find_companies();
  // Every agent that the order lists must still have it. Returns false if some have to wait for a later tick's budget.
  bool plan(OrderPlan& plan);
  // After the tick's last plan.
  void run_routes(SearchScheduler::Searches& flyers);
  // The order has ended.
  void release(OrderPlan& plan);
  // Returns true if this tick's edits mean that the order must be planned again.
  static bool note_edits(OrderPlan& plan);

  // The agent has left its order.
  void start_afresh(Handle agent);
  // It has had the event for that already.
  void note_told_unreachable(Handle agent) { told_unreachable_[agent] = true; }
  // See kHasNews.
  void note_news(Handle agent, const Order& order);
  // It has reached the end of its way.
  void bring_to_rest(Handle agent, OrderPlan& plan);
  // It has been carried off since. Returns true if it must be sent on its way again.
  bool call_back(Handle agent, const OrderPlan& plan);
  // It stands where its field does not reach. Returns false if it must be sent on its way again.
  bool recover_stray(Handle agent, OrderPlan& plan);
  // It stands where its field takes a link. A chaser may have no order.
  void take_link(Handle agent, const OrderPlan* plan);

 private:
  friend class Resume;

  // Sending an agent on its way takes about as long as this many nodes of search.
  static constexpr std::int64_t kNodesPerStart = 16;

  // The agents of one traveller on one island share a branch, unless each has a place in a formation.
  struct Party {
    std::shared_ptr<const Destination> destination;
    bool has_way = false;
    std::optional<std::size_t> branch;
  };

  // Where an agent joins the grid.
  struct Start {
    [[nodiscard]] bool has_way() const { return party != nullptr && party->has_way; }
    Party* party = nullptr;  // none if it is walled in too tightly to reach any cell
    Cell anchor;
  };

  Start start_of(Handle agent, const OrderPlan& plan);
  Start start_as(Traveller traveller, Handle agent, const OrderPlan& plan);

  // In planning_choice.cpp.
  void add_to(Company& company, const Order& order) const;
  [[nodiscard]] bool is_field_worthwhile(const OrderPlan& plan) const;
  [[nodiscard]] bool has_starts_left() const;
  [[nodiscard]] bool has_to_wait(const OrderPlan& plan) const;
  [[nodiscard]] static bool can_go_coarsely(const Order& order);
  // Makes it, or gives it the order's goal as it is now.
  void set_coarse_plan(OrderPlan& plan);
  void send_coarsely(Handle agent, OrderPlan& plan);
  void wait(OrderPlan& plan);

  // In planning_arrival.cpp.
  // A place near this one where the order's agents can rest without plugging a gap that they are too wide for.
  [[nodiscard]] static Spot clear_of_gaps(const OrderPlan& plan, const PassableCells& passable, Spot place);
  [[nodiscard]] GoalOffset<float> offset_to_goal(Handle agent, std::uint32_t plan) const;
  [[nodiscard]] bool stays_at_rest(Handle agent, const OrderPlan& plan, const Branch& branch) const;

  // Looks at every agent.
  void plan_whole(OrderPlan& plan);
  // Looks only at the agents that are astray, or that have to set off again. Returns false if that will not do.
  bool plan_changes(OrderPlan& plan);
  // Gives each branch a field for the goal as it is now, and keeps its agents. Returns false if one has no way there.
  bool redirect_branches(OrderPlan& plan);
  // Returns false if none leads from where it stands to the goal.
  bool send_by_known_branch(Handle agent, OrderPlan& plan);
  [[nodiscard]] const Branch* field_branch_of(Handle agent, const OrderPlan& plan) const;
  Goals goals_for(const OrderPlan& plan, Handle agent, const PassableCells& passable, Cell anchor);
  Spot nearest_place(const PassableCells& passable, const Goals& goals, Cell anchor);
  Branch make_branch(const OrderPlan& plan, std::shared_ptr<const Destination> destination, Cell anchor);
  Range store_goals(const Goals& goals);
  void release_goals(std::uint32_t plan);
  void release(const Branch& branch);
  void release_coarse_plan(OrderPlan& plan);
  void send(Handle agent, OrderPlan& plan, const Branch& branch, Cell anchor);
  void give_up(Handle agent, OrderPlan& plan);
  void tell_unreachable(Handle agent, Spot nearest_place);

  Routers& routers_;
  Tables& tables_;
  Gatherings& gatherings_;
  StatusLog& log_;
  Crossings& crossings_;
  Budgets budgets_;
  Destinations destinations_;
  FieldCache fields_;
  Hunts hunts_;
  Routes routes_;
  RowPool plan_rows_;
  RowPool goal_rows_;
  RowPool corner_rows_;
  std::vector<bool> told_unreachable_;  // these two are by handle
  std::vector<bool> called_back_;
  std::int64_t starts_ = 0;                                         // agents sent on routes in this tick
  std::map<std::tuple<Traveller, Island, Handle>, Party> parties_;  // these three during plan_whole
  std::unordered_map<Handle, Spot> places_;                         // in a formation
  std::shared_ptr<Router> last_router_;
  std::vector<Island> islands_;
  std::vector<Branch> old_branches_;
  std::vector<Handle> to_send_;
  std::vector<Handle> unsent_;  // of the order that is being planned: those that the budget has not reached
  std::vector<std::pair<std::uint64_t, OrderPlan*>> newcomers_;  // with the hashes of their goals
  std::deque<Company> companies_;
};

}  // namespace droveway
