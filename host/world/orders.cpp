#include "host/world/orders.h"

#include <utility>

#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/stages/right_of_way.h"

// Giving and ending orders. order_planning.cpp turns them into fields and routes.
namespace droveway {
namespace {

// The plans that need no order of their own.
constexpr std::uint32_t kRestPlan = 0;
constexpr std::uint32_t kHoldPlan = 1;
constexpr std::uint32_t kDrivePlan = 2;

// With no planner named, this many agents share a field, and fewer get a route each.
constexpr std::size_t kFieldGroup = 8;

}  // namespace

Orders::Orders(Terrain& terrain, Backend& backend, std::vector<Event>& events)
    : terrain_(terrain),
      tables_(backend.tables()),
      events_(events),
      fields_(terrain, backend),
      routes_(terrain, tables_),
      next_seniority_(kSeniorityMask) {
  for (const Mode mode : {Mode::kRest, Mode::kHold, Mode::kDrive}) tables_.plans.edit(plan_rows_.take_one()) = {mode};
}

void Orders::move(std::span<const Handle> agents, const Move& move) {
  if (agents.empty()) return;
  Order& order = begin_order(agents, Mode::kRest);
  order.is_move = true;
  order.goal = move.goal;
  order.remove_on_arrival = move.remove_on_arrival;
  order.by_field =
      move.planner == Planner::kChosen ? agents.size() >= kFieldGroup : move.planner == Planner::kFlowField;
  order.outdated = true;
  hash_ = mix(hash_, hash_of(move.goal));
}

void Orders::steer(std::span<const Handle> agents, Vec2 preferred_velocity) {
  if (agents.empty()) return;
  begin_order(agents, Mode::kSteer);
  for (const Handle agent : agents) tables_.traits.edit(agent).aim = preferred_velocity;
}

void Orders::drive(std::span<const Handle> agents, Vec2 velocity) {
  for (const Handle agent : agents) {
    assign(agent, nullptr, kDrivePlan, Status::kDriven);
    tables_.traits.edit(agent).aim = velocity;
  }
}

void Orders::hold(std::span<const Handle> agents) {
  for (const Handle agent : agents) assign(agent, nullptr, kHoldPlan, Status::kHolding);
}

void Orders::stop(std::span<const Handle> agents) {
  for (const Handle agent : agents) assign(agent, nullptr, kRestPlan, Status::kIdle);
}

void Orders::forget(Handle agent) { assign(agent, nullptr, kRestPlan, Status::kIdle); }

void Orders::displaced(Handle agent) {
  routes_.drop(agent);
  Order* order = agent < order_of_.size() ? order_of_[agent] : nullptr;
  if (order != nullptr && order->is_move) order->outdated = true;
}

Orders::Order& Orders::begin_order(std::span<const Handle> agents, Mode mode) {
  if (next_seniority_ == 0) renumber_seniority();
  Order& order = orders_[next_number_];
  order.number = next_number_++;
  order.seniority = next_seniority_;
  next_seniority_ = std::max(next_seniority_ - 1, 0);
  order.agents.assign(agents.begin(), agents.end());
  order.own_plan = plan_rows_.take_one();
  tables_.plans.edit(order.own_plan) = {.mode = mode, .seniority = order.seniority};
  for (const Handle agent : agents) assign(agent, &order, order.own_plan, Status::kMoving);
  hash_ = mix(hash_, std::uint64_t{agents.size()});
  return order;
}

// Seniority counts down through few bits. When it runs out, the orders still in force close ranks.
void Orders::renumber_seniority() {
  next_seniority_ = kSeniorityMask;
  for (auto& [number, order] : orders_) {
    order.seniority = next_seniority_;
    next_seniority_ = std::max(next_seniority_ - 1, 0);
    tables_.plans.edit(order.own_plan).seniority = order.seniority;
    for (const Branch& branch : order.branches) tables_.plans.edit(branch.plan).seniority = order.seniority;
  }
}

void Orders::assign(Handle agent, Order* order, std::uint32_t plan, Status status) {
  order_of_.resize(tables_.states.size());
  Order* previous = std::exchange(order_of_[agent], order);
  if (order != nullptr) ++order->members;
  if (previous != nullptr && --previous->members == 0) {
    release(previous->branches);
    plan_rows_.give_back(previous->own_plan);
    orders_.erase(previous->number);
  }
  routes_.drop(agent);
  tables_.traits.edit(agent).plan = plan;
  AgentState& state = tables_.states.edit(agent);
  state.status = status;
  state.stray = false;
}

void Orders::release(std::vector<Branch>& branches) {
  for (const Branch& branch : branches) {
    corner_rows_.give_back(tables_.plans[branch.plan].goal.corners);
    plan_rows_.give_back(branch.plan);
    if (branch.field != nullptr) FieldCache::release(branch.field);
  }
  branches.clear();
}

bool Orders::notice(Handle agent) {
  const AgentState& state = tables_.states[agent];
  if (state.status == Status::kMoving || state.status == Status::kPartial) {
    strays_.push_back(agent);
    return false;
  }
  const Order& order = *order_of_[agent];
  routes_.drop(agent);
  tables_.traits.edit(agent).plan = order.own_plan;
  if (state.status != Status::kArrived) return false;
  events_.push_back({EventKind::kArrived, tables_.traits[agent].id, state.position});
  return order.remove_on_arrival;
}

}  // namespace droveway
