#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "host/ground/places.h"
#include "host/shape_math.h"
#include "host/world/orders.h"

// Turns move orders into fields and routes, and keeps them true to the ground.
namespace droveway {
namespace {

// The part of the ground that a settled crowd covers, with room for a goal beside a wall.
constexpr float kSettledDensity = 0.5F;

}  // namespace

void Orders::plan(std::uint64_t tick, float tick_rate) {
  if (!terrain_.rebuilt().empty()) {
    fields_.drop_outdated();
    for (auto& [number, order] : orders_) order.outdated = order.outdated || is_outdated_by_edits(order);
  }
  for (const Handle agent : strays_) recover_stray(agent);
  strays_.clear();
  routes_.follow(tick, tick_rate, lost_);
  for (const Handle agent : lost_) displaced(agent);
  lost_.clear();
  for (auto& [number, order] : orders_) {
    if (order.outdated) plan_order(order);
  }
}

bool Orders::is_outdated_by_edits(const Order& order) {
  // Routes are looked at one by one, and kept if they are still good.
  return order.has_trapped || std::ranges::any_of(order.branches, [](const Branch& branch) {
           return branch.field == nullptr || branch.field->tiles.empty();
         });
}

void Orders::plan_order(Order& order) {
  order.outdated = false;
  order.has_trapped = false;
  std::vector<Branch> old_branches = std::exchange(order.branches, {});
  std::erase_if(order.agents, [&](Handle agent) { return order_of_[agent] != &order; });
  float crowd_area = 0;
  for (const Handle agent : order.agents) {
    crowd_area += std::numbers::pi_v<float> * tables_.traits[agent].radius * tables_.traits[agent].radius;
  }

  std::map<std::pair<Size, Island>, Destination> destinations;
  const Passage* passage = nullptr;
  for (const Handle agent : order.agents) {
    if (tables_.states[agent].status == Status::kArrived) continue;
    const Size size = terrain_.size_for(tables_.traits[agent].radius);
    if (passage == nullptr || passage->size() != size) passage = &terrain_.router(size).passage();
    const std::optional<Cell> anchor = anchor_of(*passage, tables_.states[agent].position);
    if (!anchor) {
      give_up(agent, order);
      continue;
    }
    const std::pair key{size, passage->island(*anchor)};
    auto destination = destinations.find(key);
    if (destination == destinations.end()) {
      destination = destinations.emplace(key, find_destination(order, *passage, key.second, crowd_area)).first;
    }
    send(agent, order, destination->second, *anchor);
  }
  release(old_branches);
}

Orders::Destination Orders::find_destination(Order& order, const Passage& passage, Island island, float crowd_area) {
  Destination destination{{passage, order.goal}, false, order.branches.size()};
  if (!destination.cells.is_on(island)) {
    const Cell nearest = nearest_open_cell(passage, order.goal, island).value_or(Cell{});  // an island has cells
    destination.cells = GoalCells(passage, passage.grid().centre(nearest));
    destination.partial = true;
  }
  const Shape& goal = destination.cells.goal();
  Plan plan{.mode = order.by_field ? Mode::kField : Mode::kRoute, .seniority = order.seniority, .goal = goal_of(goal)};
  plan.goal.corners = corner_rows_.take(plan.goal.corners.count);
  std::copy_n(corners_of(goal), plan.goal.corners.count, tables_.goal_corners.edit(plan.goal.corners).begin());
  if (destination.partial || !order.remove_on_arrival) {
    plan.gather_distance =
        (std::sqrt(crowd_area / kSettledDensity) - std::sqrt(area_of(goal))) * std::numbers::inv_sqrtpi_v<float>;
  }
  Branch& branch = order.branches.emplace_back(Branch{passage.size(), plan_rows_.take_one()});
  if (order.by_field) {
    branch.field = fields_.acquire(passage.size(), goal);
    plan.field = branch.field->directory.first;
  }
  tables_.plans.edit(branch.plan) = plan;
  return destination;
}

void Orders::send(Handle agent, const Order& order, const Destination& destination, Cell anchor) {
  const Branch& branch = order.branches[destination.branch];
  const Passage& passage = terrain_.router(branch.size).passage();
  if (branch.field != nullptr) FieldCache::cover(*branch.field, passage, anchor);

  const Status before = tables_.states[agent].status;
  const bool was_partial = before == Status::kPartial || before == Status::kUnreachable;
  if (before == Status::kUnreachable && destination.partial && !terrain_.has_opened(branch.size)) return;
  if (destination.partial && !was_partial) {
    events_.push_back({EventKind::kUnreachable, tables_.traits[agent].id, std::get<Vec2>(destination.cells.goal())});
  }
  tables_.states.edit(agent).status = destination.partial ? Status::kPartial : Status::kMoving;
  tables_.traits.edit(agent).plan = branch.plan;
  if (branch.field != nullptr) {
    tables_.traits.edit(agent).aim = passage.grid().centre(anchor);
  } else if (destination.partial || was_partial || terrain_.has_opened(branch.size) || routes_.is_broken(agent)) {
    routes_.start(agent, anchor, destination.cells);
  }
}

// For an agent that is walled in too tightly to reach any cell.
void Orders::give_up(Handle agent, Order& order) {
  order.has_trapped = true;
  AgentState& state = tables_.states.edit(agent);
  if (state.status == Status::kMoving)
    events_.push_back({EventKind::kUnreachable, tables_.traits[agent].id, state.position});
  state.status = Status::kUnreachable;
  tables_.traits.edit(agent).plan = order.own_plan;
  routes_.drop(agent);
}

void Orders::recover_stray(Handle agent) {
  Order* order = order_of_[agent];
  if (order == nullptr || order->outdated) return;
  const auto branch = std::ranges::find(order->branches, tables_.traits[agent].plan, &Branch::plan);
  if (branch == order->branches.end() || branch->field == nullptr) return;
  const Passage& passage = terrain_.router(branch->size).passage();
  const std::optional<Cell> anchor = anchor_of(passage, tables_.states[agent].position);
  if (anchor && FieldCache::is_served(*branch->field, passage, *anchor)) {
    tables_.traits.edit(agent).aim = passage.grid().centre(*anchor);
  } else {
    order->outdated = true;
  }
}

}  // namespace droveway
