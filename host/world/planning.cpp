#include "host/world/planning.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>

#include "host/ground/places.h"
#include "host/shape_math.h"
#include "kernels/stages/goal.h"

namespace droveway {
namespace {

// The part of the ground that a settled crowd covers, with room for a goal beside a wall.
constexpr float kSettledDensity = 0.5F;

Vec2 nearest_place(const Passage& passage, const Goals& goals, Island island) {
  Vec2 best;
  float nearest = kHuge;
  for (const Shape& goal : goals) {
    const Vec2 place = passage.grid().centre(nearest_open_cell(passage, goal, island).value_or(Cell{}));
    const float distance = length(nearest_in(goal, place) - place);
    if (distance >= nearest) continue;
    nearest = distance;
    best = place;
  }
  return best;
}

// How far beyond the goal's edge a crowd of this area reaches, once it has packed round it.
float gather_distance(const Goals& goals, float crowd_area) {
  float goal_area = kHuge;
  for (const Shape& goal : goals) goal_area = std::min(goal_area, area_of(goal));
  return (std::sqrt(crowd_area / kSettledDensity) - std::sqrt(goal_area)) * std::numbers::inv_sqrtpi_v<float>;
}

}  // namespace

Vec2 middle_of(const Tables& tables, std::span<const Handle> agents) {
  Vec<double> sum;
  for (const Handle agent : agents)
    sum = sum + Vec<double>{tables.states[agent].position.x, tables.states[agent].position.y};
  const auto count = static_cast<double>(agents.size());
  return {static_cast<float>(sum.x / count), static_cast<float>(sum.y / count)};
}

Planning::Planning(Terrain& terrain, Backend& backend, StatusLog& log)
    : terrain_(terrain),
      tables_(backend.tables()),
      log_(log),
      fields_(terrain, backend),
      routes_(terrain, tables_, log) {}

std::uint32_t Planning::add_plan(const Plan& plan) {
  const std::uint32_t row = plan_rows_.take_one();
  tables_.plans.edit(row) = plan;
  return row;
}

void Planning::release(const Branch& branch) {
  const Range goals = tables_.plans[branch.plan].goals;
  for (std::uint32_t row = goals.first; row < goals.first + goals.count; ++row) {
    corner_rows_.give_back(tables_.goals[row].corners);
  }
  goal_rows_.give_back(goals);
  plan_rows_.give_back(branch.plan);
  if (branch.field != nullptr) FieldCache::release(branch.field);
}

void Planning::release(Order& order) {
  for (const Branch& branch : order.branches) release(branch);
  plan_rows_.give_back(order.own_plan);
}

bool Planning::is_outdated_by_edits(const Order& order) {
  // Routes are looked at one by one, and kept if they are still good.
  return order.has_trapped || std::ranges::any_of(order.branches, [](const Branch& branch) {
           return branch.field == nullptr || branch.field->tiles.empty();
         });
}

void Planning::start_afresh(Handle agent) {
  routes_.drop(agent);
  told_unreachable_.resize(tables_.states.size());
  told_unreachable_[agent] = false;
}

void Planning::plan(Order& order) {
  order.outdated = false;
  order.has_trapped = false;
  const std::vector<Branch> old_branches = std::exchange(order.branches, {});
  float crowd_area = 0;
  for (const Handle agent : order.agents) {
    crowd_area += std::numbers::pi_v<float> * tables_.traits[agent].radius * tables_.traits[agent].radius;
  }

  std::map<std::tuple<Size, Island, Handle>, Destination> destinations;
  const Passage* passage = nullptr;
  for (const Handle agent : order.agents) {
    const bool arrived = tables_.states[agent].status == Status::kArrived;
    if (arrived && !order.recall) continue;
    const Size size = terrain_.size_for(tables_.traits[agent].radius);
    if (passage == nullptr || passage->size() != size) passage = &terrain_.router(size).passage();
    const std::optional<Cell> anchor = anchor_of(*passage, tables_.states[agent].position);
    if (!anchor) {
      if (!arrived) give_up(agent, order);
      continue;
    }
    const Island island = passage->island(*anchor);
    const auto [entry, is_new] = destinations.try_emplace({size, island, order.offsets.empty() ? 0 : agent});
    if (is_new)
      entry->second = add_branch(order, goals_for(order, agent, *passage, island), *passage, island, crowd_area);
    send(agent, order, entry->second, *anchor);
  }
  order.recall.reset();
  for (const Branch& branch : old_branches) release(branch);
}

Goals Planning::goals_for(const Order& order, Handle agent, const Passage& passage, Island island) const {
  const float radius = radius_of(passage.size(), passage.grid().cell_size);
  if (order.target) {
    const float beside = (radius + tables_.traits[*order.target].radius) * 1.1F;
    return {Circle{std::get<Vec2>(order.goals[0]), std::max(order.range, beside)}};
  }
  if (order.offsets.empty()) return order.goals;
  // A place in the formation that a wall covers or cuts off is no reason to call the goal unreachable.
  Goals place{middle_of(order.goals[0]) + order.offsets.at(agent)};
  if (GoalCells(passage, place).is_on(island) || !GoalCells(passage, order.goals).is_on(island)) return place;
  return {nearest_place(passage, place, island)};
}

Planning::Destination Planning::add_branch(Order& order, Goals goals, const Passage& passage, Island island,
                                           float crowd_area) {
  auto cells = std::make_shared<GoalCells>(passage, std::move(goals));
  Plan plan{.mode = order.by_field ? Mode::kField : Mode::kRoute,
            .partial = !cells->is_on(island),
            .seniority = order.seniority};
  if (plan.partial) *cells = GoalCells(passage, {nearest_place(passage, cells->goals(), island)});
  plan.stays = plan.partial || !order.remove_on_arrival;
  plan.eases = order.target && !plan.partial;
  plan.gathers = plan.stays && (plan.partial || order.offsets.empty());
  plan.gather_distance = plan.gathers ? std::max(gather_distance(cells->goals(), crowd_area), 0.0F) : 0;
  plan.goals = store_goals(cells->goals());
  FieldCache::Field* field = order.by_field ? fields_.acquire(passage.size(), cells->goals()) : nullptr;
  if (field != nullptr) plan.field = field->directory.first;
  order.branches.push_back({passage.size(), add_plan(plan), field});
  return {std::move(cells), order.branches.size() - 1};
}

Range Planning::store_goals(const Goals& goals) {
  const Range rows = goal_rows_.take(static_cast<std::uint32_t>(goals.size()));
  for (std::uint32_t index = 0; index < rows.count; ++index) {
    Goal goal = goal_of(goals[index]);
    goal.corners = corner_rows_.take(goal.corners.count);
    std::ranges::copy(std::span(corners_of(goals[index]), goal.corners.count),
                      tables_.goal_corners.edit(goal.corners).begin());
    tables_.goals.edit(rows.first + index) = goal;
  }
  return rows;
}

bool Planning::stays_at_rest(Handle agent, const Order& order, const Destination& destination) const {
  const Branch& branch = order.branches[destination.branch];
  const Plan& plan = tables_.plans[branch.plan];
  const AgentState& state = tables_.states[agent];
  if (state.status != (plan.partial ? Status::kUnreachable : Status::kArrived)) return false;
  if (!order.recall && !terrain_.has_opened(branch.size)) return true;
  const float distance = length(nearest_in(destination.cells->goals(), state.position) - state.position);
  const float crowd = order.members > 1 ? plan.gather_distance : 0;
  return distance <= crowd + tables_.traits[agent].radius;
}

void Planning::send(Handle agent, const Order& order, const Destination& destination, Cell anchor) {
  const Branch& branch = order.branches[destination.branch];
  const Passage& passage = terrain_.router(branch.size).passage();
  const bool partial = tables_.plans[branch.plan].partial;
  const Status before = tables_.states[agent].status;
  if (stays_at_rest(agent, order, destination)) {
    if (partial && branch.field != nullptr) FieldCache::cover(*branch.field, passage, anchor);  // to learn of openings
    if (!partial)
      tables_.traits.edit(agent).aim = nearest_in(destination.cells->goals(), tables_.states[agent].position);
    return;
  }

  const EventKind reason =
      order.recall && !(told_unreachable_[agent] && !partial) ? *order.recall : EventKind::kRouteFound;
  if (partial) tell_unreachable(agent, std::get<Vec2>(destination.cells->goals()[0]));
  told_unreachable_[agent] = partial;
  tables_.traits.edit(agent).plan = branch.plan;
  const Status on_its_way = partial ? Status::kPartial : Status::kMoving;
  log_.set(agent, before == Status::kStuck ? before : on_its_way, reason);
  if (branch.field != nullptr) {
    FieldCache::cover(*branch.field, passage, anchor);
    tables_.traits.edit(agent).aim = passage.grid().centre(anchor);
  } else {
    routes_.send(agent, destination.cells, terrain_.has_opened(branch.size));
  }
}

void Planning::tell_unreachable(Handle agent, Vec2 nearest_place) {
  if (!told_unreachable_[agent]) log_.set_unreachable(agent, nearest_place);
  told_unreachable_[agent] = true;
}

// For an agent that is walled in too tightly to reach any cell.
void Planning::give_up(Handle agent, Order& order) {
  order.has_trapped = true;
  tell_unreachable(agent, tables_.states[agent].position);
  log_.set(agent, Status::kUnreachable, EventKind::kNearestPlace);
  bring_to_rest(agent, order);
}

void Planning::bring_to_rest(Handle agent, const Order& order) {
  const AgentState& state = tables_.states[agent];
  AgentTraits& traits = tables_.traits.edit(agent);
  traits.aim = state.position;
  if (state.status == Status::kArrived) {
    const GoalsView goals{tables_.goals.data(), tables_.goal_corners.data()};
    traits.aim = traits.aim + offset_to_goals(tables_.plans[traits.plan], goals, state.position).offset;
  }
  traits.plan = order.own_plan;
  routes_.drop(agent);
}

void Planning::recover_stray(Handle agent, Order& order) {
  if (order.outdated) return;
  const auto branch = std::ranges::find(order.branches, tables_.traits[agent].plan, &Branch::plan);
  if (branch == order.branches.end() || branch->field == nullptr) return;
  const Passage& passage = terrain_.router(branch->size).passage();
  const std::optional<Cell> anchor = anchor_of(passage, tables_.states[agent].position);
  if (anchor && FieldCache::is_served(*branch->field, passage, *anchor)) {
    tables_.traits.edit(agent).aim = passage.grid().centre(*anchor);
  } else {
    order.outdated = true;
  }
}

}  // namespace droveway
