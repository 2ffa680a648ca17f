// What a snapshot holds of orders and their plans. Rows of plans and goals are taken afresh, as no result depends on
// them.

#include "host/travel/orders.h"

#include <algorithm>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/snapshot/destinations.h"

namespace droveway {
namespace {

void transfer_wishes(Archive& io, Order& order) {
  io.within(order.seniority, 0, kMostSeniority, "an order");
  io(order.goals, order.remove_on_arrival, order.by_field, order.is_urgent, order.target, order.outdated, order.is_new,
     order.ground_opened, order.has_trapped);
  io.within(order.planner, Planner::kChosen, Planner::kAStar, "an order");
  io.within(order.range, 0, limits::kCoordinate, "an order");
  bool is_recalled = order.recall.has_value();
  io(is_recalled);
  if (is_recalled) order.recall = EventKind::kGoalMoved;
  Archive::require(order.goals.size() <= limits::kGoals, "the number of goals");
  Archive::require(!order.target || (order.goals.size() == 1 && std::holds_alternative<Vec2>(order.goals[0].shape)),
                   "a follow");
}

}  // namespace

void Crossings::transfer(Archive& io) {
  std::vector<std::pair<Handle, Crossing>> all(crossings_.begin(), crossings_.end());
  io.list(all, [&](auto& entry) {
    auto& [agent, crossing] = entry;
    io.handle(agent);
    io(crossing.link, crossing.to, crossing.height, crossing.ticks_left, crossing.is_instant, crossing.has_begun);
    if (!io.is_loading()) return;
    Archive::require(
        is_agent(tables_, agent) && !tables_.traits[agent].flies && crossings_.emplace(agent, crossing).second,
        "a crossing");
    check_point("the snapshot's crossing", crossing.to);
    ++loads_[crossing.link];
    tables_.traits.edit(agent).on_link = true;
  });
}

void Planning::transfer_branch(Archive& io, SharedDestinations& destinations, const Order& order, Branch& branch) {
  destinations.transfer(io, branch.destination);
  Archive::require(branch.destination != nullptr && !order.goals.empty(), "an order");
  fields_.transfer_field(io, branch.field);
  Plan plan = io.is_loading() ? Plan{} : tables_.plans[branch.plan];
  Vec2 first_goal = io.is_loading() ? Vec2{} : tables_.goals[plan.goals.first].min;  // it moves with a target
  io(plan.partial, plan.stays, plan.eases, plan.gathers, plan.gather_distance, first_goal);
  if (!io.is_loading()) return;
  plan.mode = branch.field != nullptr ? Mode::kField : Mode::kRoute;
  plan.seniority = order.seniority;
  plan.goals = store_goals(branch.destination->cells.goals());
  tables_.goals.edit(plan.goals.first).min = first_goal;
  if (branch.field != nullptr) {
    plan.field = branch.field->directory.first;
    ++branch.field->users;
  }
  branch.plan = add_plan(plan);
  branch.is_partial = plan.partial;
}

void Planning::transfer(Archive& io, SharedDestinations& destinations) {
  fields_.transfer(io);
  routes_.transfer(io, destinations);
  told_unreachable_.resize(tables_.states.size());
  std::vector<Handle> told;
  for (Handle agent = 0; agent < told_unreachable_.size(); ++agent) {
    if (told_unreachable_[agent]) told.push_back(agent);
  }
  io.handles(told);
  for (const Handle agent : told) told_unreachable_[agent] = true;
}

// Each with its place in a formation, and its branch; 0 is the order's own plan.
void Orders::transfer_members(Archive& io, Order& order) {
  std::vector<Handle> members;
  std::ranges::copy_if(order.agents, std::back_inserter(members),
                       [&](Handle agent) { return order_of_[agent] == &order; });
  bool has_formation = !order.offsets.empty();
  io(has_formation);
  io.handles(members);
  Archive::require(!members.empty(), "an order");
  std::map<std::uint32_t, std::uint32_t> branch_of{{order.own_plan, 0}};
  for (const Branch& branch : order.branches) branch_of.emplace(branch.plan, branch_of.size());
  for (const Handle agent : members) {
    if (has_formation) io(order.offsets[agent]);
    std::uint32_t branch = io.is_loading() ? 0 : branch_of.at(tables_.traits[agent].plan);
    io.within(branch, 0, static_cast<std::uint32_t>(order.branches.size()), "an agent's plan");
    if (!io.is_loading()) continue;
    Archive::require(is_agent(tables_, agent) && !tables_.traits[agent].flies && order_of_[agent] == nullptr,
                     "an order");
    order_of_[agent] = &order;
    tables_.traits.edit(agent).plan = branch == 0 ? order.own_plan : order.branches[branch - 1].plan;
  }
  if (!io.is_loading()) return;
  order.members = static_cast<std::uint32_t>(members.size());
  order.agents = std::move(members);
}

void Orders::transfer_order(Archive& io, SharedDestinations& destinations, Order& order) {
  transfer_wishes(io, order);
  Mode mode = io.is_loading() ? Mode::kRest : tables_.plans[order.own_plan].mode;
  io.within(mode, Mode::kRest, Mode::kSteer, "an order");
  Archive::require(order.goals.empty() ? mode == Mode::kSteer : mode <= Mode::kHome, "an order");
  if (io.is_loading()) order.own_plan = planning_.add_plan({.mode = mode, .seniority = order.seniority});
  io.list(order.branches, [&](Branch& branch) { planning_.transfer_branch(io, destinations, order, branch); });
  transfer_members(io, order);
  if (!order.target) return;
  Archive::require(is_agent(tables_, *order.target), "a follow");
  if (io.is_loading()) followers_.emplace(*order.target, &order);
}

void Orders::transfer(Archive& io) {
  SharedDestinations destinations(routers_);
  order_of_.resize(tables_.states.size());
  io(next_number_, hash_);
  io.within(next_seniority_, 0, kMostSeniority, "an order");
  crossings_.transfer(io);
  planning_.transfer(io, destinations);
  flights_.transfer(io);

  std::vector<std::uint64_t> numbers;
  numbers.reserve(orders_.size());
  for (const auto& [number, order] : orders_) numbers.push_back(number);
  io.list(numbers, [&](std::uint64_t& number) {
    io(number);
    Archive::require(number < next_number_ && orders_.contains(number) != io.is_loading(), "an order's number");
    Order& order = orders_[number];
    order.number = number;
    transfer_order(io, destinations, order);
  });
  Archive::require(next_number_ < std::uint64_t{1} << 62U, "an order's number");

  io.handles(strays_);
  io.handles(at_links_);
  io(outdated_);
  for (const std::uint64_t number : outdated_) {
    Archive::require(!orders_.contains(number) || !orders_.at(number).goals.empty(), "an order");
  }
  for (const Journey& journey : planning_.routes().journeys()) {
    Archive::require(order_of_[journey.agent] != nullptr, "a journey");
  }
  if (io.is_loading()) log_.take_statuses_as_reported();
}

}  // namespace droveway
