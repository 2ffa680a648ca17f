#include "host/travel/walkers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/model/agent_rows.h"
#include "host/shape_math.h"
#include "host/sort_unique.h"
#include "kernels/growth.h"

namespace droveway {

Walkers::Walkers(Routers& routers, Backend& backend, Census& census, OrderTable& orders, StatusLog& log,
                 Crossings& crossings, float tick_rate, const Budgets& budgets)
    : routers_(routers),
      tables_(backend.tables()),
      census_(census),
      orders_(orders),
      log_(log),
      tick_rate_(tick_rate),
      planning_(routers, backend, orders.gatherings(), log, crossings, budgets) {
  for (const Mode mode : {Mode::kRest, Mode::kHold, Mode::kDrive, Mode::kObstacle}) planning_.add_plan({mode});
}

void Walkers::begin(Order& order) {
  if (order.slot >= plans_.size()) plans_.resize(order.slot + 1);
  const Mode mode = !order.has_goal() ? Mode::kSteer : (order.homes ? Mode::kHome : Mode::kRest);
  OrderPlan& plan = plans_[order.slot] = {&order, planning_.add_plan({mode})};
  terms_changed(order);
  if (order.target) plan.chased = {routers_.heights().zone_at(place_of_target(*order.target))};
  if (order.has_goal()) planning_.note_new(plan);
}

void Walkers::end(const Order& order) {
  planning_.release(plans_[order.slot]);
  plans_[order.slot] = {};
}

void Walkers::terms_changed(const Order& order) {
  const OrderPlan& plan = plan_of(order);
  Planning::set_terms(order, tables_.plans.edit(plan.own_plan));
  if (plan.coarse_plan) Planning::set_terms(order, tables_.plans.edit(*plan.coarse_plan));
  for (const Branch& branch : plan.branches) Planning::set_terms(order, tables_.plans.edit(branch.plan));
}

void Walkers::assign(Handle agent, const Order* order, Status status, bool /*carries_on*/) {
  if (tables_.status_of(agent) == Status::kDriven) set_velocity(agent, {});
  if (status == Status::kDriven) tables_.traits.edit(agent).aim = {};
  planning_.start_afresh(agent);
  const FixedPlan fixed = status == Status::kHolding ? kHoldPlan : (status == Status::kDriven ? kDrivePlan : kRestPlan);
  tables_.traits.edit(agent).plan = order != nullptr ? plan_of(*order).own_plan : std::uint32_t{fixed};
}

void Walkers::set_holder(Handle agent, bool holds) {
  const AgentTraits& traits = tables_.traits[agent];
  AgentState& state = tables_.states.edit(agent);
  if (!is_under_way(state.status)) state.still_ticks = 0;  // so that it wakes whoever it overlaps
  if (holds) tables_.stop_shove(agent);
  if (holds && !traits.on_link) {
    routers_.ground().set_holder(agent, routers_.heights().spot_of(state), traits.radius, traits.layers);
  } else {
    routers_.ground().remove_holder(agent);
  }
}

void Walkers::set_velocity(Handle agent, Vec3 velocity) {
  const Vec2 before = std::exchange(tables_.traits.edit(agent).aim, velocity.ground());
  if (tables_.status_of(agent) != Status::kDriven) return;
  census_.count_speed(length(velocity.ground()), 1);
  census_.count_speed(length(before), -1);
}

void Walkers::displaced(Handle agent) {
  AgentState& state = tables_.states.edit(agent);
  state.still_ticks = 0;
  tables_.marks.edit(agent) = {state.position};
  state.connection = 0;
  const Order* order = journey_order_of(agent);
  if (order == nullptr) return;
  planning_.routes().drop(agent);
  if (state.status != Status::kArrived || order->target) plans_[order->slot].astray.push_back(agent);
  // A field leads on from anywhere. Any other agent waits where it is until it is planned for.
  if (!is_under_way(state.status) || !plan_of(*order).by_field) tables_.traits.edit(agent).aim = state.position;
  if (tables_.plans[tables_.traits[agent].plan].mode == Mode::kRoute)
    tables_.waypoints.edit(agent).aim = state.position;
}

Order* Walkers::journey_order_of(Handle agent) const {
  Order* order = orders_.order_of(agent);
  return order != nullptr && !order->flies && order->has_goal() ? order : nullptr;
}

Spot Walkers::place_of_target(Handle target) const {
  const AgentState& state = tables_.states[target];
  return tables_.traits[target].flies ? routers_.heights().land(state.position, place_in_air(tables_, target).z)
                                      : routers_.heights().spot_of(state);
}

// The goal itself moves with the target on every tick. The way to it is planned again only a few times a second,
// or at once after a jump.
void Walkers::track_target(Order& order, std::uint64_t tick) {
  constexpr float kJumpCells = 8;
  OrderPlan& plan = plans_[order.slot];
  const Spot position = place_of_target(*order.target);
  orders_.gatherings().note_target(order, raised(position, 0));
  const float cells_moved = distance_to(plan.chased[0], position) / routers_.grid().cell_size;
  const bool is_due = tick % static_cast<std::uint64_t>(std::ceil(tick_rate_ / 5)) == 0;
  if (cells_moved > (is_due ? 0.5F : kJumpCells) || (order.outdated && cells_moved > 0)) {
    plan.chased[0] = routers_.heights().zone_at(position);
    orders_.outdate(order);
    order.goal_has_moved = true;
  }
  for (const Branch& branch : plan.branches) {
    const Plan& row = tables_.plans[branch.plan];
    if (!row.partial && cells_moved > 0) tables_.goals.edit(row.goals.first).min = position;
  }
}

void Walkers::send_again(Handle agent, Order& order) {
  plans_[order.slot].astray.push_back(agent);
  orders_.outdate(order);
}

void Walkers::follow_up_notices() {
  for (const Handle agent : at_links_) {
    const Order* order = journey_order_of(agent);
    if (is_agent(tables_, agent) && !stands_fast(tables_, agent) && tables_.status_of(agent) != Status::kDriven)
      planning_.take_link(agent, order != nullptr ? &plan_of(*order) : nullptr);
  }
  at_links_.clear();
  for (const Handle agent : strays_) {
    Order* order = journey_order_of(agent);
    if (order == nullptr) continue;
    if (tables_.status_of(agent) == Status::kArrived
            ? planning_.call_back(agent, plan_of(*order))
            : order->outdated || !planning_.recover_stray(agent, plans_[order->slot]))
      send_again(agent, *order);
  }
  strays_.clear();
  for (const Handle agent : planning_.routes().lost()) {
    if (Order* order = journey_order_of(agent)) send_again(agent, *order);
  }
  planning_.routes().lost().clear();
}

void Walkers::begin_tick(std::uint64_t tick) {
  planning_.begin_tick(tick);
  if (!routers_.rebuilt().empty()) {
    for (auto& [number, order] : orders_.all()) {
      if (!order.flies && Planning::note_edits(plans_[order.slot])) orders_.outdate(order);
    }
  }
  for (const auto& [target, order] : orders_.follows()) {
    if (!order->flies) track_target(*order, tick);
  }
  follow_up_notices();
  planning_.find_companies();
}

std::size_t Walkers::count_waiting() const {
  const auto is_unready = [](const Branch& branch) { return branch.field != nullptr && branch.field->is_unready(); };
  std::size_t count = 0;
  for (const OrderPlan& plan : plans_) {
    if (plan.coarse_plan) {
      count += plan.is_new ? plan.order->members : plan.astray.size();
    } else if (std::ranges::any_of(plan.branches, is_unready) && plan.field_tiles == 0) {
      count += plan.order->members;
    }
  }
  return count;
}

bool Walkers::is_on_coarse_plan(Handle agent) const {
  const Plan& row = tables_.plans[tables_.traits[agent].plan];
  const int tile =
      routers_.grid().tile_of(routers_.heights().cell_at(routers_.heights().spot_of(tables_.states[agent])));
  return row.mode == Mode::kField && tables_.field_directory[row.field + tile] == kAwaitedTile;
}

void Walkers::look_back(std::span<const Handle> noticed, std::vector<Handle>& leaving) {
  clear_and_trim(noticed_);
  noticed_.assign(noticed.begin(), noticed.end());
  sort_unique(noticed_);
  for (const Handle agent : noticed_) {
    notice(agent);
    if (tables_.phase_of(agent) == Phase::kChasing) orders_.call_away(agent);
    if (orders_.is_leaving(agent)) leaving.push_back(agent);
  }
}

void Walkers::notice(Handle agent) {
  log_.report_step(agent);
  const AgentState& state = tables_.states[agent];
  const Order* order = journey_order_of(agent);
  const bool has_news = order != nullptr && (state.notes & kHasNews) != 0;
  if (has_news && tables_.traits[agent].plan == plan_of(*order).own_plan) {
    strays_.push_back(agent);
    return;
  }
  if (has_news && order->is_to_waypoint()) orders_.note_passed(agent);
  if (has_news && order->crowd != nullptr) planning_.note_news(agent, *order);
  if (state.connection != 0 && (is_under_way(state.status) || tables_.phase_of(agent) == Phase::kChasing))
    at_links_.push_back(agent);
  // One that is already at rest may have been noticed for its target.
  const bool has_stopped =
      order != nullptr && has_settled(state.status) && tables_.traits[agent].plan != plan_of(*order).own_plan;
  if (is_under_way(state.status)) {
    if ((state.notes & kIsStray) != 0) strays_.push_back(agent);
  } else if (has_stopped) {
    planning_.bring_to_rest(agent, plans_[order->slot]);
    orders_.note_ended(agent);
  }
  planning_.routes().notice(agent);
}

}  // namespace droveway
