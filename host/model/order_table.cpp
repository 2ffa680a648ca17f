#include "host/model/order_table.h"

#include <algorithm>
#include <utility>

#include "host/erase_some.h"
#include "host/model/agent_rows.h"
#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/growth.h"

namespace droveway {
namespace {

// A goal that moves no farther than this is the same goal, and its order keeps its age.
constexpr float kNudgeCells = 8;

}  // namespace

std::unordered_map<Handle, Vec3> offsets_from_middle(const Tables& tables, std::span<const Handle> agents) {
  const bool flies = tables.traits[agents[0]].flies;
  const Vec3 middle = flies ? middle_in_air(tables, agents) : raised(middle_of(tables, agents), 0);
  std::unordered_map<Handle, Vec3> offsets;
  for (const Handle agent : agents)
    offsets[agent] = (flies ? place_in_air(tables, agent) : raised(tables.states[agent].position, 0)) - middle;
  return offsets;
}

Order* OrderTable::common_order(std::span<const Handle> agents) const {
  Order* order = order_of(agents[0]);
  if (order == nullptr || order->members != agents.size()) return nullptr;
  return std::ranges::all_of(agents, [&](Handle agent) { return order_of(agent) == order; }) ? order : nullptr;
}

bool OrderTable::is_nudge(const Order& order, const Goals& goals) const {
  const float most = kNudgeCells * cell_size_;
  const float most_rise = order.flies ? most : 0;  // a walker's goal has to stay on its floor
  return std::ranges::equal(order.goals, goals, [&](const Zone& a, const Zone& b) {
    return a.shape.index() == b.shape.index() && length(middle_of(a.shape) - middle_of(b.shape)) <= most &&
           a.band.low < b.band.high + most_rise && b.band.low < a.band.high + most_rise;
  });
}

void OrderTable::renew(const Order& order, std::span<const Handle> agents) {
  if (!tables_.has_conducts()) return;
  for (const Handle agent : agents) conducts_.face(agent, order.facing, false);
}

void OrderTable::move(std::span<const Handle> agents, const Move& move, Goals goals) {
  if (agents.empty()) return;
  drop_queues(agents);
  Order* order = common_order(agents);
  if (order != nullptr && !order->itinerary && is_nudge(*order, goals) &&
      order->remove_on_arrival == move.remove_on_arrival && order->offsets.empty() != move.keep_formation &&
      order->facing == move.facing.value_or(Vec2{}) &&
      (move.planner == Planner::kChosen || order->planner == move.planner)) {
    renew(*order, agents);
    if (!std::exchange(order->is_urgent, move.urgent) && move.urgent) travellers_of(order->flies).hurry(*order);
    if (order->goals == goals) return;
    order->goals = std::move(goals);
    order->goal_has_moved = true;
    gatherings_.rejoin(*order);
    if (order->crowd != nullptr) travellers_of(order->flies).terms_changed(*order);
  } else {
    const Order* elder = order_of(agents[0]);
    if (elder != nullptr && !is_nudge(*elder, goals)) elder = nullptr;
    Order terms{.facing = move.facing.value_or(Vec2{}),
                .planner = move.planner,
                .remove_on_arrival = move.remove_on_arrival,
                .is_urgent = move.urgent,
                .homes = move.keep_formation || (agents.size() == 1 && std::holds_alternative<Vec2>(goals[0].shape))};
    terms.goals = std::move(goals);
    if (move.keep_formation) terms.offsets = offsets_from_middle(tables_, agents);
    order = &begin(std::move(terms), agents, elder);
  }
  for (const Zone& goal : order->goals) hash_ = mix(hash_, hash_of(goal));
  outdate(*order);
}

void OrderTable::follow(std::span<const Handle> agents, Handle target, float range) {
  if (agents.empty()) return;
  drop_queues(agents);
  const Order* same = common_order(agents);
  if (same != nullptr && same->target == target && same->range == range) {
    renew(*same, agents);
    return;
  }
  tables_.mirror.need(target);
  const Order* elder = order_of(agents[0]);
  const Planner planner = agents.size() > 1 ? Planner::kFlowField : Planner::kAStar;
  outdate(begin({.target = target, .range = range, .planner = planner}, agents,
                elder != nullptr && elder->target == target ? elder : nullptr));
  hash_ = mix(mix(hash_, tables_.traits[target].id), Vec2{range, 0});
}

void OrderTable::steer(std::span<const Handle> agents) {
  if (agents.empty()) return;
  drop_queues(agents);
  const Order* same = common_order(agents);
  if (same == nullptr || same->has_goal()) begin({}, agents);
}

void OrderTable::fetch_unless(Status status, std::span<const Handle> agents) const {
  tables_.mirror.need_if(agents, [&](Handle agent) { return tables_.status_of(agent) != status; });
}

void OrderTable::drive(std::span<const Handle> agents) {
  drop_queues(agents);
  fetch_unless(Status::kDriven, agents);
  for (const Handle agent : agents) {
    if (tables_.status_of(agent) != Status::kDriven) assign(agent, nullptr, Status::kDriven);
  }
}

void OrderTable::hold(std::span<const Handle> agents) {
  drop_queues(agents);
  fetch_unless(Status::kHolding, agents);
  for (const Handle agent : agents) {
    if (tables_.status_of(agent) != Status::kHolding) assign(agent, nullptr, Status::kHolding);
  }
}

void OrderTable::stop(std::span<const Handle> agents) {
  drop_queues(agents);
  fetch_unless(Status::kIdle, agents);
  for (const Handle agent : agents) {
    assign(agent, nullptr, Status::kIdle);
    conducts_.face(agent, Vec2{}, false);
  }
}

Order& OrderTable::restore(Order saved) {
  next_seniority_ = std::clamp(saved.seniority - 1, 0, next_seniority_);
  Order& order = insert(std::move(saved));
  for (const Handle agent : order.agents) assign(agent, &order, tables_.status_of(agent));
  if (order.has_goal()) outdate(order);
  return order;
}

void OrderTable::welcome(Handle agent) {
  if (stands_fast(tables_, agent)) travellers_of(agent).set_holder(agent, true);
}

void OrderTable::forget(Handle agent) {
  drop_queues({&agent, 1});
  assign(agent, nullptr, Status::kIdle);
  if (stands_fast(tables_, agent)) travellers_of(agent).set_holder(agent, false);
  log_.forget(agent);
  for (auto entry = follows_.find(agent); entry != follows_.end(); entry = follows_.find(agent)) {
    const std::vector<Handle> followers = members_of(*entry->second);
    tables_.mirror.need(followers);
    for (const Handle follower : followers) {
      assign(follower, nullptr, Status::kIdle, EventKind::kTargetLost);
      note_ended(follower);
    }
  }
}

void OrderTable::displaced(Handle agent) {
  travellers_of(agent).displaced(agent);
  welcome(agent);
  Order* order = order_of(agent);
  if (order == nullptr || !order->has_goal()) return;
  const Status status = tables_.status_of(agent);
  if (status == Status::kArrived && !order->target) return;
  if (has_settled(status)) {
    gatherings_.note_setting_off(*order, standing_radius(tables_.traits[agent]));
    log_.set(agent, Status::kPending, EventKind::kDisplaced);
  }
  outdate(*order);
}

void OrderTable::call_away(Handle agent) {
  Order* order = order_of(agent);
  if (order == nullptr || !has_settled(tables_.status_of(agent)) || is_leaving(agent)) return;
  gatherings_.note_setting_off(*order, standing_radius(tables_.traits[agent]));
  log_.set(agent, Status::kPending, EventKind::kDisplaced);
  travellers_of(agent).displaced(agent);
  outdate(*order);
}

void OrderTable::changed(Handle agent, const AgentTraits& before) {
  const bool holds = stands_fast(tables_, agent);
  if (holds != stands_fast(before, tables_.status_of(agent))) travellers_of(agent).set_holder(agent, holds);
  Order* order = order_of(agent);
  if (order == nullptr) return;
  note_speed(*order, std::min(before.max_speed, tables_.traits[agent].max_speed));
  gatherings_.count(*order, standing_radius(tables_.traits[agent]), 1, has_settled(tables_.status_of(agent)));
  gatherings_.count(*order, standing_radius(before), -1, has_settled(tables_.status_of(agent)));
}

Order& OrderTable::begin(Order terms, std::span<const Handle> agents, const Order* elder) {
  if (next_seniority_ <= kFightSeniority) renumber_seniority();
  const bool has_elder = elder != nullptr;
  terms.seniority = has_elder ? elder->seniority : next_seniority_;
  next_seniority_ = std::max(next_seniority_ - 1, 0);
  terms.agents.assign(agents.begin(), agents.end());
  Order& order = insert(std::move(terms), elder);
  const Status fresh = order.has_goal() ? Status::kPending : Status::kMoving;
  fetch_unless(fresh, agents);
  for (const Handle agent : agents) {
    const Status status = tables_.status_of(agent);
    assign(agent, &order, has_elder && is_under_way(status) ? status : fresh);
  }
  hash_ = mix(hash_, std::uint64_t{agents.size()});
  return order;
}

Order& OrderTable::insert(Order terms, const Order* elder) {
  Order& order = orders_.emplace_hint(orders_.end(), next_number_, std::move(terms))->second;
  order.flies = tables_.traits[order.agents[0]].flies;
  order.number = next_number_++;
  order.slot = slots_.take_one();
  if (by_slot_.size() <= order.slot) by_slot_.resize(order.slot + 1);
  by_slot_[order.slot] = &order;
  if (order.target) follows_.emplace(*order.target, &order);
  if (order.itinerary) add_leg(order);
  gatherings_.join(order, elder != nullptr ? elder->crowd : nullptr);
  travellers_of(order.flies).begin(order);
  return order;
}

void OrderTable::end(Order& order) {
  if (order.target) {
    const auto [first, last] = follows_.equal_range(*order.target);
    follows_.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == &order; }));
  }
  travellers_of(order.flies).end(order);
  gatherings_.leave(order);
  slots_.give_back(order.slot);
  if (order.itinerary) {
    marches_.erase(order.number);
    order.itinerary->legs.erase(order.leg);
    if (unpaced_.contains(order.number) && !order.itinerary->legs.empty())
      unpaced_.insert(order.itinerary->legs.begin()->second->number);
  }
  orders_.erase(order.number);
}

// Seniority counts down through few bits. When it runs out, the orders still in force close ranks.
void OrderTable::renumber_seniority() {
  std::vector<Order*> by_age;
  by_age.reserve(orders_.size());
  for (auto& [number, order] : orders_) by_age.push_back(&order);
  std::ranges::stable_sort(by_age, std::greater{}, &Order::seniority);
  next_seniority_ = kMostSeniority;
  std::int32_t last = -1;
  for (Order* order : by_age) {
    if (std::exchange(last, order->seniority) != order->seniority) next_seniority_ = std::max(next_seniority_ - 1, 0);
    order->seniority = next_seniority_ + 1;
    if (order->crowd != nullptr) order->crowd->seniority = order->seniority;
    travellers_of(order->flies).terms_changed(*order);
  }
}

void OrderTable::assign(Handle agent, Order* order, Status status, EventKind reason) {
  Order* previous = order_of(agent);
  grow_gently(slot_of_, tables_.states.size(), kNoSlot);
  slot_of_[agent] = order != nullptr ? order->slot : kNoSlot;
  const bool carries_on = order != nullptr && previous != nullptr && previous->seniority == order->seniority;
  const bool goes_on =
      order != nullptr && previous != nullptr && order->itinerary && previous->itinerary == order->itinerary;
  const float radius = standing_radius(tables_.traits[agent]);
  if (order != nullptr) {
    ++order->members;
    if (order->itinerary && order->itinerary->marches())
      tables_.places.edit(agent) = {order->itinerary->last.offsets.at(agent).ground()};
    gatherings_.count(*order, radius, 1, has_settled(status));
    if (!goes_on) note_speed(*order, tables_.traits[agent].max_speed);
  }
  if (previous != nullptr) {
    gatherings_.count(*previous, radius, -1, has_settled(tables_.status_of(agent)));
    if (!goes_on) note_speed(*previous, tables_.traits[agent].max_speed);
    if (--previous->members == 0) end(*previous);
  }
  if ((order != nullptr && order->has_goal()) || !conducts_.of(agent).faces_on_the_way)
    conducts_.face(agent, order != nullptr ? order->facing : Vec2{}, false);
  travellers_of(agent).assign(agent, order, status, carries_on);
  const bool holds = stands_fast(tables_.traits[agent], status);
  if (holds != stands_fast(tables_, agent)) travellers_of(agent).set_holder(agent, holds);
  log_.set(agent, status, reason);
}

void OrderTable::outdate(Order& order) {
  if (!std::exchange(order.outdated, true)) outdated_.push_back(order.number);
}

void OrderTable::note_speed(const Order& order, float max_speed) {
  const Itinerary* itinerary = order.itinerary.get();
  if (itinerary != nullptr ? itinerary->is_paced() && max_speed <= itinerary->pace
                           : !order.offsets.empty() && max_speed <= order.top_speed)
    unpaced_.insert(order.number);
}

// One that cannot move at all is left behind.
void OrderTable::set_pace(Order& order) {
  std::vector<Order*> parts{&order};
  if (order.itinerary) {
    parts.clear();
    for (const auto& [number, leg] : order.itinerary->legs) parts.push_back(leg);
  }
  float slowest = kHuge;
  for (const Order* part : parts) {
    for (const Handle agent : members_of(*part)) {
      if (const float speed = tables_.traits[agent].max_speed; speed > 0) slowest = std::min(slowest, speed);
    }
  }
  if (order.itinerary) order.itinerary->pace = slowest;
  for (Order* part : parts) {
    if (std::exchange(part->top_speed, slowest) != slowest) travellers_of(part->flies).terms_changed(*part);
  }
}

void OrderTable::prune(Order& order) const {
  erase_some(order.agents, order.agents.size() - order.members,
             [&](Handle agent) { return order_of(agent) != &order; });
}

void OrderTable::plan() {
  for (const std::uint64_t number : std::exchange(unpaced_, {})) {
    if (orders_.contains(number)) set_pace(orders_.at(number));
  }
  std::size_t waiting = 0;
  auto entry = orders_.end();
  for (const std::uint64_t number : outdated_) {
    // Orders that were given together follow each other.
    if (entry != orders_.end()) ++entry;
    if (entry == orders_.end() || entry->first != number) entry = orders_.find(number);
    if (entry == orders_.end()) continue;
    Order& order = entry->second;
    prune(order);
    if (travellers_of(order.flies).plan(order)) {
      order.outdated = order.goal_has_moved = false;
    } else {
      outdated_[waiting++] = number;
    }
  }
  outdated_.resize(waiting);
}

bool OrderTable::is_leaving(Handle agent) const {
  return tables_.status_of(agent) == Status::kArrived && order_of(agent) != nullptr &&
         order_of(agent)->remove_on_arrival;
}

std::vector<Handle> OrderTable::members_of(const Order& order) const {
  std::vector<Handle> members;
  members.reserve(order.members);
  std::ranges::copy_if(order.agents, std::back_inserter(members),
                       [&](Handle agent) { return order_of(agent) == &order; });
  return members;
}

}  // namespace droveway
