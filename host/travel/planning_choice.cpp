// Chooses between a field and routes, and keeps agents walking while they wait for either.

#include <algorithm>

#include "host/model/itinerary.h"
#include "host/shape_math.h"
#include "host/travel/planning.h"
#include "kernels/growth.h"

namespace droveway {
namespace {

bool may_have_field(const Order& order) { return order.planner != Planner::kAStar && order.offsets.empty(); }

}  // namespace

void Planning::add_to(Company& company, const Order& order) const {
  tables_.mirror.need(order.agents);
  for (const Handle agent : order.agents) {
    const Box place{tables_.states[agent].position, tables_.states[agent].position};
    company.spread = company.count++ == 0 ? place : hull(company.spread, place);
  }
}

void Planning::note_new(OrderPlan& plan) { newcomers_.emplace_back(hash_of(plan.goals()), &plan); }

void Planning::find_companies() {
  constexpr std::int64_t kNewOrdersPerStart = 8;  // that take as long
  starts_ += std::ssize(newcomers_) / kNewOrdersPerStart;
  companies_.clear();
  std::ranges::sort(newcomers_, {}, [](const auto& entry) { return entry.first; });
  for (auto first = newcomers_.begin(), last = first; first != newcomers_.end(); first = last) {
    last = std::find_if(first, newcomers_.end(), [&](const auto& entry) { return entry.first != first->first; });
    if (last - first == 1) continue;
    Company& company = companies_.emplace_back();
    for (const auto& [hash, plan] : std::span(first, last)) {
      // Its order may have ended since, and another have taken its place.
      if (plan->order == nullptr || plan->company != nullptr || !plan->order->has_goal() ||
          !may_have_field(*plan->order) || hash_of(plan->goals()) != hash)
        continue;
      add_to(company, *plan->order);
      plan->company = &company;
    }
  }
  clear_and_trim(newcomers_);
}

// A field costs by the tiles that it covers, and routes by the tiles that each one crosses.
bool Planning::is_field_worthwhile(const OrderPlan& plan) const {
  constexpr std::size_t kLeastAgents = 8;
  constexpr std::size_t kLeastForerunners = 16;  // on routes there, for a field to be made for those who follow
  constexpr std::size_t kAgentsPerTickWaited = 256;
  constexpr std::size_t kLeastTicksWaited = 8;
  constexpr float kFieldTilesPerRouteTile = 3;  // what a route costs for each tile, to find and to follow
  const Order& order = *plan.order;
  if (!may_have_field(order)) return false;
  if (fields_.has_field(plan.goals())) return true;
  if (!fields_.has_room()) return false;
  if (order.planner == Planner::kFlowField) return true;
  // The rest of an itinerary's agents are still to come.
  const std::size_t count = std::max<std::size_t>(plan.company != nullptr ? plan.company->count : order.agents.size(),
                                                  order.itinerary ? order.itinerary->size : 0);
  const bool would_wait =
      count >= kAgentsPerTickWaited && plan.ticks_waited < kLeastTicksWaited + count / kAgentsPerTickWaited;
  if (!would_wait && !fields_.has_budget()) return false;
  if (routes_.count_bound_for(plan.goals()) >= kLeastForerunners) return true;
  if (count < kLeastAgents) return false;

  Company company = plan.company != nullptr ? *plan.company : Company{};
  if (plan.company == nullptr) add_to(company, order);
  const Box& spread = company.spread;
  const float per_tile = 1 / (kTileSide * routers_.grid().cell_size);
  const Vec2 across = (spread.max - spread.min) * per_tile + Vec2{3, 3};
  const Spot middle(middle_of(spread), crossings_.footing(order.agents[0]).z);
  const float route_tiles = distance_to(nearest_goal(plan.goals(), middle), middle) * per_tile + 1;
  const float field_tiles = across.x * across.y + route_tiles * std::max(across.x, across.y);
  return field_tiles <= kFieldTilesPerRouteTile * route_tiles * static_cast<float>(count);
}

bool Planning::has_starts_left() const {
  constexpr std::int64_t kLeastStarts = 1024;
  return starts_ < std::max(budgets_.search_nodes / kNodesPerStart, kLeastStarts);
}

bool Planning::has_to_wait(const OrderPlan& plan) const {
  const Order& order = *plan.order;
  // A goal that moved on every tick would never get a large field.
  const auto is_unready = [](const Branch& branch) { return branch.field != nullptr && branch.field->is_unready(); };
  if (order.goal_has_moved && std::ranges::any_of(plan.branches, is_unready)) return true;
  if (order.is_urgent) return false;
  if (!plan.by_field) return !has_starts_left();
  return (plan.is_new || order.goal_has_moved) && !fields_.has_budget() && !fields_.has_field(plan.goals());
}

// A formation's places and a target's range are not the order's goal, so those agents would stop at the wrong one.
bool Planning::can_go_coarsely(const Order& order) { return order.offsets.empty() && !order.target; }

void Planning::set_coarse_plan(OrderPlan& plan) {
  if (plan.coarse_plan) release_goals(*plan.coarse_plan);
  Plan row{.mode = Mode::kField,
           .stays = !plan.order->remove_on_arrival && !plan.order->is_to_waypoint(),
           .goals = store_goals(plan.goals()),
           .field = fields_.coarse_directory()};
  set_terms(*plan.order, row);
  if (plan.coarse_plan) {
    tables_.plans.edit(*plan.coarse_plan) = row;
  } else {
    plan.coarse_plan = add_plan(row);
  }
}

void Planning::send_coarsely(Handle agent, OrderPlan& plan) {
  if (!plan.coarse_plan) set_coarse_plan(plan);
  tables_.traits.edit(agent).plan = *plan.coarse_plan;
  if (!is_under_way(tables_.status_of(agent))) log_.set(agent, Status::kMoving, EventKind::kRouteFound);
}

void Planning::wait(OrderPlan& plan) {
  if (!plan.is_new) return;
  plan.ticks_waited = static_cast<std::uint8_t>(std::min(plan.ticks_waited + 1, 255));
  if (plan.coarse_plan || !can_go_coarsely(*plan.order)) return;
  tables_.mirror.need(plan.order->agents);
  for (const Handle agent : plan.order->agents) {
    const Status status = tables_.status_of(agent);
    if (status == Status::kPending || is_under_way(status)) send_coarsely(agent, plan);
  }
}

}  // namespace droveway
