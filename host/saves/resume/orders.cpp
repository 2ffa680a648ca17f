// What is kept of orders' plans. Rows of plans and goals are taken afresh, as no result depends on them.

#include <algorithm>
#include <set>

#include "host/limits.h"
#include "host/saves/resume/resume.h"

namespace droveway {

void Resume::transfer(Gatherings& self) {
  std::set<const Crowd*> done;
  for (const auto& [number, order] : world_.orders.all()) {
    if (order.crowd == nullptr || (order.crowd->orders > 1 && !done.insert(order.crowd).second)) continue;
    io_.within(order.crowd->settled, 0, order.crowd->bulk, "a gathering");
    for (Site& site : std::span(self.sites_).subspan(order.crowd->rows.first, order.crowd->rows.count)) {
      if (order.target) io_.within(site.size, 0, limits::kSavedCoordinate, "a gathering");
      io_.bounded(site.anchor, kHuge, "a gathering");
      io_.bounded(site.lean, 2, "a gathering");
      for (float* distance : {&site.ahead, &site.behind}) io_.within(*distance, 0, kHuge, "a gathering");
      io_.within(site.grown, 0, limits::kCoordinate, "a gathering");
      io_.within(site.entries, 0, limits::kAgents, "a gathering");
      io_(site.restless_ticks, site.filling_ticks, site.passed_ticks);
    }
  }
}

void Resume::transfer(OrderTable& self) {
  transfer(self.gatherings_);
  io_(self.hash_);
  io_.within(self.next_seniority_, 0, kMostSeniority, "an order");
  io_.handles(self.ended_);
  io_.handles(self.passed_);
  require_saved(std::set(self.passed_.begin(), self.passed_.end()).size() == self.passed_.size(), "a waypoint");
  for (const Handle agent : self.passed_)
    require_saved(self.order_of(agent) != nullptr && self.order_of(agent)->is_to_waypoint(), "a waypoint");

  // The line is kept as places among the orders, which are the numbers that loading gives them.
  std::vector<std::uint64_t> numbers;
  numbers.reserve(self.orders_.size());
  for (const auto& [number, order] : self.orders_) numbers.push_back(number);
  std::vector<std::uint64_t> line;
  for (const std::uint64_t number : self.outdated_) {
    if (self.orders_.contains(number)) line.push_back(std::ranges::lower_bound(numbers, number) - numbers.begin());
  }
  io_(line);
  if (!io_.is_loading()) return;
  for (auto& [number, order] : self.orders_) order.outdated = false;
  self.outdated_.clear();
  for (const std::uint64_t place : line) {
    require_saved(place < numbers.size() && self.orders_.at(place).has_goal(), "an order");
    self.outdate(self.orders_.at(place));
  }
}

void Resume::transfer(Walkers& self) {
  transfer(self.planning_);
  for (const auto& [number, order] : world_.orders.all()) {
    if (!order.flies && order.has_goal()) transfer(self.plans_[order.slot]);
  }
  transfer_branches_taken(self);
  if (io_.is_loading()) self.planning_.newcomers_.clear();
  io_.handles(self.strays_);
  io_.handles(self.at_links_);
  for (const Journey& journey : self.planning_.routes_.journeys())
    require_saved(self.journey_order_of(journey.agent) != nullptr, "a journey");
}

void Resume::transfer(Planning& self) {
  transfer(self.fields_);
  transfer(self.hunts_);
  transfer(self.routes_);
  for (std::vector<bool>* own : {&self.told_unreachable_, &self.called_back_}) {
    own->resize(tables_.states.size());
    const auto copy = io_.is_loading() ? nullptr : std::make_shared<std::vector<bool>>(*own);
    with_bulk([copy, &flags = copy ? *copy : *own](Archive& io, const Bulk& /*bulk*/) {
      std::vector<Handle> set;
      for (Handle agent = 0; agent < flags.size(); ++agent) {
        if (flags[agent]) set.push_back(agent);
      }
      io.handles(set);
      flags.assign(flags.size(), false);
      for (const Handle agent : set) flags[agent] = true;
    });
  }
}

// Each agent's branch of its order, counting from 1, and then the coarse plan. Loading starts with every agent on its
// order's own plan, which is 0.
void Resume::transfer_branches_taken(const Walkers& self) {
  std::vector<std::uint32_t> numbers(tables_.plans.size());  // these two are by row of plans
  std::vector<const OrderPlan*> owners(tables_.plans.size());
  for (const auto& [number, order] : world_.orders.all()) {
    if (order.flies) continue;
    const OrderPlan& plan = self.plan_of(order);
    owners[plan.own_plan] = &plan;
    for (std::uint32_t count = 0; const Branch& branch : plan.branches) numbers[branch.plan] = ++count;
    if (plan.coarse_plan) numbers[*plan.coarse_plan] = static_cast<std::uint32_t>(plan.branches.size()) + 1;
  }
  if (!io_.is_loading()) {
    with_bulk([numbers](Archive& io, const Bulk& bulk) {
      for (const Handle agent : bulk.by_id) {
        std::uint32_t number = numbers[bulk.traits[agent].plan];
        io(number);
      }
    });
    return;
  }
  std::set<std::pair<const OrderPlan*, Handle>> astray;
  for (const OrderPlan& plan : self.plans_) {
    for (const Handle agent : plan.astray) astray.emplace(&plan, agent);
  }
  for (const Handle agent : world_.roster.handles()) {
    const OrderPlan* plan = owners[tables_.traits[agent].plan];
    std::uint32_t number = 0;
    io_.within(number, 0,
               plan != nullptr ? static_cast<std::uint32_t>(plan->branches.size()) + (plan->coarse_plan ? 1 : 0) : 0,
               "an agent's plan");
    if (plan == nullptr || number == 0) continue;
    if (number > plan->branches.size()) {
      require_saved(plan->is_new || astray.contains({plan, agent}), "an agent's plan");
      tables_.traits.edit(agent).plan = *plan->coarse_plan;
      continue;
    }
    const Branch& branch = plan->branches[number - 1];
    require_saved(branch.field != nullptr || agent < tables_.waypoints.size(), "a journey");
    tables_.traits.edit(agent).plan = branch.plan;
  }
}

void Resume::transfer(OrderPlan& plan) {
  io_(plan.by_field, plan.is_new, plan.has_trapped, plan.field_tiles, plan.ground_changed, plan.ground_opened,
      plan.may_be_split, plan.ticks_waited);
  bool is_coarse = plan.coarse_plan.has_value();
  io_(is_coarse);
  require_saved(!is_coarse || Planning::can_go_coarsely(*plan.order), "an order");
  if (is_coarse && io_.is_loading()) world_.walkers.planning().set_coarse_plan(plan);
  io_.handles(plan.astray);
  io_.handles(plan.arrived);
  if (plan.order->target) {
    io_.goals(plan.chased);
    require_saved(plan.chased.size() == 1 && std::holds_alternative<Vec2>(plan.chased[0].shape), "a follow");
  }
  io_.list(plan.branches, [&](Branch& branch) { transfer(plan, branch); });
  require_saved(!plan.is_new || plan.branches.empty(), "an order");
}

void Resume::transfer(const OrderPlan& plan, Branch& branch) {
  Planning& planning = world_.walkers.planning();
  transfer(branch.destination);
  require_saved(branch.destination != nullptr, "an order");
  const Crowd* crowd = plan.order->crowd;
  require_saved(crowd == nullptr || branch.destination->cells.goals().size() <= crowd->rows.count, "an order");
  io_(branch.anchor, branch.factions, branch.has_smaller);
  transfer_field(planning.fields_, branch.field);
  require_saved((branch.field != nullptr) == plan.by_field, "an order");
  Plan row = io_.is_loading() ? Plan{} : tables_.plans[branch.plan];
  Vec2 first_goal = io_.is_loading() ? Vec2{} : tables_.goals[row.goals.first].min;  // it moves with a target
  io_(row.partial, row.stays, first_goal);
  if (!io_.is_loading()) return;
  row.mode = branch.field != nullptr ? Mode::kField : Mode::kRoute;
  Planning::set_terms(*plan.order, row);
  row.goals = planning.store_goals(branch.destination->cells.goals());
  tables_.goals.edit(row.goals.first).min = first_goal;
  if (branch.field != nullptr) {
    row.field = branch.field->directory.first;
    ++branch.field->users;
  }
  branch.plan = planning.add_plan(row);
  branch.is_partial = row.partial;
}

}  // namespace droveway
