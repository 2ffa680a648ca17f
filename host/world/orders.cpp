#include "host/world/orders.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/shape_math.h"
#include "kernels/core/hash.h"

namespace droveway {
namespace {

// With no planner named, this many agents share a field, and fewer get a route each.
constexpr std::size_t kFieldGroup = 8;

// A goal that moves no farther than this is the same goal, and its order keeps its age.
constexpr float kNudgeCells = 8;

bool wants_field(const Move& move, std::size_t agents) {
  if (move.keep_formation) return false;
  return move.planner == Planner::kChosen ? agents >= kFieldGroup : move.planner == Planner::kFlowField;
}

}  // namespace

Orders::Orders(Terrain& terrain, Backend& backend, std::vector<Event>& events)
    : terrain_(terrain), tables_(backend.tables()), log_(tables_, events), planning_(terrain, backend, log_) {
  for (const Mode mode : {Mode::kRest, Mode::kHold, Mode::kDrive, Mode::kObstacle}) planning_.add_plan({mode});
}

Order* Orders::common_order(std::span<const Handle> agents) const {
  Order* order = agents[0] < order_of_.size() ? order_of_[agents[0]] : nullptr;
  if (order == nullptr || order->members != agents.size()) return nullptr;
  return std::ranges::all_of(agents, [&](Handle agent) { return order_of(agent) == order; }) ? order : nullptr;
}

bool Orders::is_nudge(const Order& order, const Goals& goals) const {
  const float most = kNudgeCells * terrain_.grid().cell_size;
  return !order.target && std::ranges::equal(order.goals, goals, [&](const Shape& a, const Shape& b) {
    return a.index() == b.index() && length(middle_of(a) - middle_of(b)) <= most;
  });
}

void Orders::move(std::span<const Handle> agents, const Move& move, Goals goals) {
  if (agents.empty()) return;
  const bool by_field = wants_field(move, agents.size());
  Order* order = common_order(agents);
  if (order != nullptr && is_nudge(*order, goals) && order->remove_on_arrival == move.remove_on_arrival &&
      order->offsets.empty() != move.keep_formation &&
      (move.planner == Planner::kChosen || order->by_field == by_field)) {
    if (order->goals == goals) return;
    order->recall = EventKind::kGoalMoved;
  } else {
    const Order* elder = order_of(agents[0]);
    const bool homes = move.keep_formation || (agents.size() == 1 && std::holds_alternative<Vec2>(goals[0]));
    order = &begin_order(agents, homes ? Mode::kHome : Mode::kRest,
                         elder != nullptr && is_nudge(*elder, goals) ? elder : nullptr);
    order->remove_on_arrival = move.remove_on_arrival;
    order->by_field = by_field;
    if (move.keep_formation) {
      const Vec2 middle = middle_of(tables_, agents);
      for (const Handle agent : agents) order->offsets[agent] = tables_.states[agent].position - middle;
    }
  }
  for (const Shape& goal : goals) hash_ = mix(hash_, hash_of(goal));
  order->goals = std::move(goals);
  order->outdated = true;
}

void Orders::follow(std::span<const Handle> agents, Handle target, float range) {
  if (agents.empty()) return;
  const Order* same = common_order(agents);
  if (same != nullptr && same->target == target && same->range == range) return;
  const Order* elder = order_of(agents[0]);
  Order& order = begin_order(agents, Mode::kRest, elder != nullptr && elder->target == target ? elder : nullptr);
  order.goals = {tables_.states[target].position};
  order.target = target;
  order.range = range;
  order.by_field = agents.size() > 1;
  order.outdated = true;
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
  state.mark = state.position;
  if (state.status == Status::kHolding) {
    terrain_.ground().set_holder(agent, {state.position, tables_.traits[agent].radius}, tables_.traits[agent].layers);
  }
  if (order_of(agent) == nullptr || order_of_[agent]->goals.empty()) return;
  Order& order = *order_of_[agent];
  planning_.routes().drop(agent);
  if (!is_under_way(state.status)) tables_.traits.edit(agent).aim = state.position;
  if (state.status == Status::kUnreachable || (state.status == Status::kArrived && order.target)) {
    log_.set(agent, Status::kPending, EventKind::kDisplaced);
  }
  order.outdated = order.outdated || state.status != Status::kArrived;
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
  order_of_.resize(tables_.states.size());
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
  if (tables_.states[agent].status == Status::kHolding) terrain_.ground().remove_holder(agent);
  planning_.start_afresh(agent);
  tables_.traits.edit(agent).plan = plan;
  log_.set(agent, status, reason);
}

void Orders::drop_former_members(Order& order) const {
  std::erase_if(order.agents, [&](Handle agent) { return order_of_[agent] != &order; });
}

// The goal itself moves with the target on every tick. The way to it is planned again only a few times a second,
// or at once after a jump.
void Orders::track_target(Order& order, std::uint64_t tick, float tick_rate) {
  constexpr float kJumpCells = 8;
  const Vec2 position = tables_.states[*order.target].position;
  const float cells_moved = length(position - std::get<Vec2>(order.goals[0])) / terrain_.grid().cell_size;
  const bool is_due = tick % static_cast<std::uint64_t>(std::ceil(tick_rate / 5)) == 0;
  if (cells_moved > (is_due ? 0.5F : kJumpCells) || (order.outdated && cells_moved > 0)) {
    order.goals[0] = position;
    order.outdated = true;
    order.recall = EventKind::kGoalMoved;
  }
  for (const Branch& branch : order.branches) {
    const Plan& plan = tables_.plans[branch.plan];
    if (!plan.partial && cells_moved > 0) tables_.goals.edit(plan.goals.first).min = position;
  }
}

void Orders::plan(std::uint64_t tick, float tick_rate) {
  if (!terrain_.rebuilt().empty()) {
    planning_.fields().drop_outdated();
    for (auto& [number, order] : orders_) order.outdated = order.outdated || Planning::is_outdated_by_edits(order);
  }
  for (const auto& [target, order] : followers_) track_target(*order, tick, tick_rate);
  for (const Handle agent : strays_) {
    if (order_of_[agent] != nullptr) planning_.recover_stray(agent, *order_of_[agent]);
  }
  strays_.clear();
  for (const Handle agent : lost_) {
    if (order_of_[agent] != nullptr && !order_of_[agent]->goals.empty()) order_of_[agent]->outdated = true;
  }
  lost_.clear();
  for (auto& [number, order] : orders_) {
    if (!order.outdated) continue;
    drop_former_members(order);
    planning_.plan(order);
  }
  planning_.routes().run(tick, tick_rate, lost_);
  log_.flush();
}

bool Orders::notice(Handle agent) {
  log_.report_step(agent);
  const AgentState& state = tables_.states[agent];
  if (is_under_way(state.status)) {
    if (state.stray) strays_.push_back(agent);
    return false;
  }
  const Order& order = *order_of_[agent];
  planning_.bring_to_rest(agent, order);
  return state.status == Status::kArrived && order.remove_on_arrival;
}

}  // namespace droveway
