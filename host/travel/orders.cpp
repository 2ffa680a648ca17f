#include "host/travel/orders.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/growth.h"

namespace droveway {
namespace {

// A goal that moves no farther than this is the same goal, and its order keeps its age.
constexpr float kNudgeCells = 8;

}  // namespace

Orders::Orders(Routers& routers, Backend& backend, const MovingObstacles& moving, std::vector<Event>& events,
               float tick_rate, const Budgets& budgets)
    : routers_(routers),
      tables_(backend.tables()),
      tick_rate_(tick_rate),
      log_(routers.heights(), tables_, events),
      crossings_(routers.ground(), tables_, log_, tick_rate),
      planning_(routers, backend, log_, crossings_, budgets),
      flights_(routers, tables_, log_, planning_.routes().scheduler(), moving, tick_rate) {
  for (const Mode mode : {Mode::kRest, Mode::kHold, Mode::kDrive, Mode::kObstacle}) planning_.add_plan({mode});
}

Order* Orders::common_order(std::span<const Handle> agents) const {
  Order* order = agents[0] < order_of_.size() ? order_of_[agents[0]] : nullptr;
  if (order == nullptr || order->members != agents.size()) return nullptr;
  return std::ranges::all_of(agents, [&](Handle agent) { return order_of(agent) == order; }) ? order : nullptr;
}

bool Orders::is_nudge(const Order& order, const Goals& goals) const {
  const float most = kNudgeCells * routers_.grid().cell_size;
  return !order.target && std::ranges::equal(order.goals, goals, [&](const Zone& a, const Zone& b) {
    return a.shape.index() == b.shape.index() && length(middle_of(a.shape) - middle_of(b.shape)) <= most &&
           a.band.low < b.band.high && b.band.low < a.band.high;
  });
}

void Orders::move(std::span<const Handle> agents, const Move& move, Goals goals) {
  if (agents.empty()) return;
  Order* order = common_order(agents);
  if (order != nullptr && is_nudge(*order, goals) && order->remove_on_arrival == move.remove_on_arrival &&
      order->offsets.empty() != move.keep_formation &&
      (move.planner == Planner::kChosen || order->planner == move.planner)) {
    order->is_urgent = move.urgent;
    if (order->goals == goals) return;
    order->recall = EventKind::kGoalMoved;
  } else {
    const Order* elder = order_of(agents[0]);
    const bool homes = move.keep_formation || (agents.size() == 1 && std::holds_alternative<Vec2>(goals[0].shape));
    order = &begin_order(agents, homes ? Mode::kHome : Mode::kRest,
                         elder != nullptr && is_nudge(*elder, goals) ? elder : nullptr);
    order->remove_on_arrival = move.remove_on_arrival;
    order->planner = move.planner;
    order->is_urgent = move.urgent;
    if (move.keep_formation) {
      const Vec2 middle = middle_of(tables_, agents);
      for (const Handle agent : agents) order->offsets[agent] = tables_.states[agent].position - middle;
    }
  }
  for (const Zone& goal : goals) hash_ = mix(hash_, hash_of(goal));
  order->goals = std::move(goals);
  outdate(*order);
}

void Orders::follow(std::span<const Handle> agents, Handle target, float range) {
  if (agents.empty()) return;
  const Order* same = common_order(agents);
  if (same != nullptr && same->target == target && same->range == range) return;
  const Order* elder = order_of(agents[0]);
  Order& order = begin_order(agents, Mode::kRest, elder != nullptr && elder->target == target ? elder : nullptr);
  order.goals = {routers_.heights().zone_at(place_of_target(target))};
  order.target = target;
  order.range = range;
  order.planner = agents.size() > 1 ? Planner::kFlowField : Planner::kAStar;
  outdate(order);
  followers_.emplace(target, &order);
  hash_ = mix(mix(hash_, tables_.traits[target].id), Vec2{range, 0});
}

void Orders::steer(std::span<const Handle> agents, Vec2 preferred_velocity) {
  if (agents.empty()) return;
  const Order* same = common_order(agents);
  if (same == nullptr || !same->goals.empty()) begin_order(agents, Mode::kSteer);
  for (const Handle agent : agents) tables_.traits.edit(agent).aim = preferred_velocity;
}

void Orders::drive(std::span<const Handle> agents, Vec2 velocity) {
  for (const Handle agent : agents) {
    assign(agent, nullptr, kDrivePlan, Status::kDriven);
    tables_.traits.edit(agent).aim = velocity;
    tables_.states.edit(agent).still_ticks = 0;
  }
}

void Orders::hold(std::span<const Handle> agents) {
  for (const Handle agent : agents) {
    if (tables_.states[agent].status == Status::kHolding) continue;
    assign(agent, nullptr, kHoldPlan, Status::kHolding);
    displaced(agent);
  }
}

void Orders::stop(std::span<const Handle> agents) {
  for (const Handle agent : agents) assign(agent, nullptr, kRestPlan, Status::kIdle);
}

void Orders::forget(Handle agent) {
  flights_.forget(agent);
  crossings_.abandon(agent);
  assign(agent, nullptr, kRestPlan, Status::kIdle);
  log_.forget(agent);
  for (auto entry = followers_.find(agent); entry != followers_.end(); entry = followers_.find(agent)) {
    drop_former_members(*entry->second);
    const std::vector<Handle> bereft = entry->second->agents;  // a copy, as the order ends with the last of them
    for (const Handle follower : bereft) assign(follower, nullptr, kRestPlan, Status::kIdle, EventKind::kTargetLost);
  }
}

void Orders::displaced(Handle agent) {
  AgentState& state = tables_.states.edit(agent);
  state.still_ticks = 0;
  tables_.marks.edit(agent) = {state.position};
  state.connection = 0;
  if (state.status == Status::kHolding && !tables_.traits[agent].on_link) {
    routers_.ground().set_holder(agent, routers_.heights().spot_of(state), tables_.traits[agent].radius,
                                 tables_.traits[agent].layers);
  }
  if (order_of(agent) == nullptr || order_of_[agent]->goals.empty()) return;
  Order& order = *order_of_[agent];
  planning_.routes().drop(agent);
  if (!is_under_way(state.status)) tables_.traits.edit(agent).aim = state.position;
  if (state.status == Status::kUnreachable || (state.status == Status::kArrived && order.target)) {
    log_.set(agent, Status::kPending, EventKind::kDisplaced);
  }
  if (state.status == Status::kArrived) return;
  outdate(order);
  if (!order.by_field && is_under_way(state.status)) tables_.traits.edit(agent).aim = state.position;  // until its turn
}

Order& Orders::begin_order(std::span<const Handle> agents, Mode mode, const Order* elder) {
  if (next_seniority_ == 0) renumber_seniority();
  Order& order = orders_[next_number_];
  order.number = next_number_++;
  order.seniority = elder != nullptr ? elder->seniority : next_seniority_;
  next_seniority_ = std::max(next_seniority_ - 1, 0);
  order.agents.assign(agents.begin(), agents.end());
  order.own_plan = planning_.add_plan({.mode = mode, .seniority = order.seniority});
  const bool carries_on = elder != nullptr;
  for (const Handle agent : agents) {
    const Status status = tables_.states[agent].status;
    const Status fresh = mode == Mode::kSteer ? Status::kMoving : Status::kPending;
    assign(agent, &order, order.own_plan, carries_on && is_under_way(status) ? status : fresh);
  }
  hash_ = mix(hash_, std::uint64_t{agents.size()});
  return order;
}

// Seniority counts down through few bits. When it runs out, the orders still in force close ranks.
void Orders::renumber_seniority() {
  std::vector<Order*> by_age;
  by_age.reserve(orders_.size());
  for (auto& [number, order] : orders_) by_age.push_back(&order);
  std::ranges::stable_sort(by_age, std::greater{}, &Order::seniority);
  next_seniority_ = kMostSeniority;
  for (Order* order : by_age) {
    order->seniority = next_seniority_;
    next_seniority_ = std::max(next_seniority_ - 1, 0);
    tables_.plans.edit(order->own_plan).seniority = order->seniority;
    for (const Branch& branch : order->branches) tables_.plans.edit(branch.plan).seniority = order->seniority;
  }
}

void Orders::assign(Handle agent, Order* order, std::uint32_t plan, Status status, EventKind reason) {
  grow_gently(order_of_, tables_.states.size());
  Order* previous = std::exchange(order_of_[agent], order);
  if (order != nullptr) ++order->members;
  if (previous != nullptr && --previous->members == 0) {
    if (previous->target) {
      const auto [first, end] = followers_.equal_range(*previous->target);
      followers_.erase(std::find_if(first, end, [&](const auto& entry) { return entry.second == previous; }));
    }
    planning_.release(*previous);
    orders_.erase(previous->number);
  }
  if (tables_.states[agent].status == Status::kHolding) routers_.ground().remove_holder(agent);
  planning_.start_afresh(agent);
  tables_.traits.edit(agent).plan = plan;
  log_.set(agent, status, reason);
}

void Orders::drop_former_members(Order& order) const {
  std::erase_if(order.agents, [&](Handle agent) { return order_of_[agent] != &order; });
}

Spot Orders::place_of_target(Handle target) const {
  const AgentState& state = tables_.states[target];
  return tables_.traits[target].flies ? routers_.heights().land(state.position, flights_.middle_of(target).z)
                                      : routers_.heights().spot_of(state);
}

// The goal itself moves with the target on every tick. The way to it is planned again only a few times a second,
// or at once after a jump.
void Orders::track_target(Order& order, std::uint64_t tick) {
  constexpr float kJumpCells = 8;
  const Spot position = place_of_target(*order.target);
  const float cells_moved = distance_to(order.goals[0], position) / routers_.grid().cell_size;
  const bool is_due = tick % static_cast<std::uint64_t>(std::ceil(tick_rate_ / 5)) == 0;
  if (cells_moved > (is_due ? 0.5F : kJumpCells) || (order.outdated && cells_moved > 0)) {
    order.goals[0] = routers_.heights().zone_at(position);
    outdate(order);
    order.recall = EventKind::kGoalMoved;
  }
  for (const Branch& branch : order.branches) {
    const Plan& plan = tables_.plans[branch.plan];
    if (!plan.partial && cells_moved > 0) tables_.goals.edit(plan.goals.first).min = position;
  }
}

void Orders::outdate(Order& order) {
  if (!std::exchange(order.outdated, true)) outdated_.push_back(order.number);
}

void Orders::follow_up_notices() {
  for (const Handle agent : at_links_) {
    if (order_of_[agent] != nullptr) planning_.take_link(agent, *order_of_[agent]);
  }
  at_links_.clear();
  for (const Handle agent : strays_) {
    Order* order = order_of_[agent];
    if (order != nullptr && !order->outdated && !planning_.recover_stray(agent, *order)) outdate(*order);
  }
  strays_.clear();
  for (const Handle agent : planning_.routes().lost()) {
    if (order_of_[agent] != nullptr && !order_of_[agent]->goals.empty()) outdate(*order_of_[agent]);
  }
  planning_.routes().lost().clear();
}

void Orders::plan(std::uint64_t tick) {
  planning_.begin_tick();
  if (!routers_.rebuilt().empty()) {
    for (auto& [number, order] : orders_) {
      if (Planning::note_edits(order)) outdate(order);
    }
  }
  for (const auto& [target, order] : followers_) track_target(*order, tick);
  follow_up_notices();
  std::size_t waiting = 0;
  for (const std::uint64_t number : outdated_) {
    const auto entry = orders_.find(number);
    if (entry == orders_.end()) continue;
    drop_former_members(entry->second);
    if (!planning_.plan(entry->second)) outdated_[waiting++] = number;
  }
  outdated_.resize(waiting);
  flights_.note_edits(tick);
  planning_.run_routes(flights_, tick, tick_rate_);
  flights_.set_courses(tick, planning_.routes().scheduler().spare_nodes());
  log_.flush();
  crossings_.carry();
}

bool Orders::notice(Handle agent) {
  log_.report_step(agent);
  const AgentState& state = tables_.states[agent];
  if (is_under_way(state.status)) {
    if ((state.notes & kIsStray) != 0) strays_.push_back(agent);
    if (state.connection != 0) at_links_.push_back(agent);
    return false;
  }
  if (order_of(agent) == nullptr) return false;
  const Order& order = *order_of_[agent];
  planning_.bring_to_rest(agent, order);
  return state.status == Status::kArrived && order.remove_on_arrival;
}

}  // namespace droveway
