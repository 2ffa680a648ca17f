#include "host/travel/planning.h"

#include <algorithm>
#include <utility>

#include "host/ground/places.h"
#include "host/shape_math.h"
#include "host/travel/formation.h"

namespace droveway {

Planning::Planning(Routers& routers, Backend& backend, Gatherings& gatherings, StatusLog& log, Crossings& crossings,
                   const Budgets& budgets)
    : routers_(routers),
      tables_(backend.tables()),
      gatherings_(gatherings),
      log_(log),
      crossings_(crossings),
      budgets_(budgets),
      fields_(routers, destinations_, backend, budgets),
      hunts_(routers, backend, fields_, budgets),
      routes_(routers, tables_, log, crossings, budgets.sharing) {}

std::uint32_t Planning::add_plan(const Plan& plan) {
  const std::uint32_t row = plan_rows_.take_one();
  tables_.plans.reserve_for_bursts(row + 1);
  tables_.plans.edit(row) = plan;
  return row;
}

void Planning::set_terms(const Order& order, Plan& row) {
  row.seniority = order.seniority;
  row.gathers = order.crowd != nullptr;
  row.gathering = row.gathers ? order.crowd->rows.first : 0;
  row.top_speed = order.top_speed;
  row.leg = order.is_to_waypoint() ? order.slot + 1 : 0;
}

void Planning::release_goals(std::uint32_t plan) {
  const Range goals = tables_.plans[plan].goals;
  for (std::uint32_t row = goals.first; row < goals.first + goals.count; ++row) {
    corner_rows_.give_back(tables_.goals[row].corners);
  }
  goal_rows_.give_back(goals);
}

void Planning::release(const Branch& branch) {
  release_goals(branch.plan);
  plan_rows_.give_back(branch.plan);
  if (branch.field != nullptr) FieldCache::release(branch.field);
}

void Planning::release_coarse_plan(OrderPlan& plan) {
  if (const std::optional<std::uint32_t> row = std::exchange(plan.coarse_plan, {})) release(Branch{.plan = *row});
}

void Planning::release(OrderPlan& plan) {
  for (const Branch& branch : plan.branches) release(branch);
  release_coarse_plan(plan);
  plan_rows_.give_back(plan.own_plan);
}

void Planning::begin_tick(std::uint64_t tick) {
  starts_ = 0;
  destinations_.note_edits(routers_.rebuilt());
  fields_.begin_tick(tick);
  routes_.begin_tick(tick);
}

void Planning::run_routes(SearchScheduler::Searches& flyers) {
  const std::int64_t nodes = budgets_.search_nodes;
  routes_.run(std::max(nodes - starts_ * kNodesPerStart, nodes / 8 + 1), flyers);
}

void Planning::start_afresh(Handle agent) {
  routes_.drop(agent);
  told_unreachable_.resize(tables_.states.size());
  called_back_.resize(tables_.states.size());
  told_unreachable_[agent] = called_back_[agent] = false;
}

bool Planning::plan(OrderPlan& plan) {
  Order& order = *plan.order;
  if (plan.is_new) plan.by_field = is_field_worthwhile(plan);
  plan.company = nullptr;
  if (plan.coarse_plan && order.goal_has_moved) set_coarse_plan(plan);
  if (has_to_wait(plan)) {
    wait(plan);
    return false;
  }
  unsent_.clear();
  const bool is_whole = !plan_changes(plan);
  if (is_whole) plan_whole(plan);
  for (const Branch& branch : plan.branches) {
    if (branch.field != nullptr) fields_.extend(*branch.field, order.is_urgent);
  }
  if (is_whole) plan.field_tiles = 0;
  plan.astray.assign(unsent_.begin(), unsent_.end());
  if (unsent_.empty()) release_coarse_plan(plan);
  plan.is_new = plan.ground_changed = plan.ground_opened = plan.may_be_split = order.goal_has_moved = false;
  return unsent_.empty();
}

void Planning::plan_whole(OrderPlan& plan) {
  const Order& order = *plan.order;
  tables_.mirror.need(order.agents);
  plan.has_trapped = false;
  old_branches_.swap(plan.branches);
  unsent_.clear();
  if (!order.offsets.empty()) places_ = places_in_formation(order, order.agents, tables_, routers_);

  parties_.clear();
  for (const Handle agent : order.agents) {
    const bool arrived = tables_.status_of(agent) == Status::kArrived;
    if (arrived && !order.goal_has_moved) continue;
    const Start start = start_of(agent, plan);
    if (start.party == nullptr) {
      if (!arrived) give_up(agent, plan);
      continue;
    }
    if (!start.party->branch) {
      start.party->branch = plan.branches.size();
      plan.branches.push_back(make_branch(plan, start.party->destination, start.anchor));
    }
    Branch& branch = plan.branches[*start.party->branch];
    branch.factions |= 1U << tables_.traits[agent].faction;
    branch.has_smaller |=
        routers_.size_for(tables_.traits[agent].radius) < branch.destination->router->passable().size();
    send(agent, plan, branch, start.anchor);
  }
  parties_.clear();
  places_.clear();
  last_router_.reset();
  plan.arrived.clear();
  std::ranges::copy_if(order.agents, std::back_inserter(plan.arrived),
                       [&](Handle agent) { return tables_.status_of(agent) == Status::kArrived; });
  for (const Branch& old : old_branches_) {
    for (const Branch& branch : plan.branches) {
      if (old.field != nullptr && branch.field->router == old.field->router && branch.is_partial == old.is_partial)
        FieldCache::take_over(*branch.field, *old.field);
    }
    release(old);
  }
  old_branches_.clear();
}

Planning::Start Planning::start_as(Traveller traveller, Handle agent, const OrderPlan& plan) {
  if (!last_router_ || last_router_->passable().traveller() != traveller) last_router_ = routers_.router(traveller);
  const PassableCells& passable = last_router_->passable();
  const AgentTraits& traits = tables_.traits[agent];
  std::optional<Cell> anchor = anchor_of({passable, traits.radius}, crossings_.footing(agent));
  // If its link's far end has been built over, it will be pushed out to there.
  if (!anchor && traits.on_link)
    anchor = nearest_open_cell(passable, passable.heights().zone_at(crossings_.footing(agent)));
  if (!anchor) return {};
  Party& party = parties_[{traveller, passable.island(*anchor), plan.order->offsets.empty() ? 0 : agent}];
  if (!party.destination) {
    party.destination = destinations_.find(last_router_, goals_for(plan, agent, passable, *anchor));
    party.has_way = party.destination->cells.can_be_reached(passable, *anchor);
  }
  return {&party, *anchor};
}

// Sharing a larger agent's plans must not cost it its only way. It gets plans for its own size where the bands above
// and below it disagree.
Planning::Start Planning::start_of(Handle agent, const OrderPlan& plan) {
  const AgentTraits& traits = tables_.traits[agent];
  const Traveller shared = routers_.traveller_of(traits);
  const Start start = start_as(shared, agent, plan);
  const Size size = routers_.size_for(traits.radius);
  if (start.has_way() || size == shared.size || !start_as({below_band(size), shared.faction}, agent, plan).has_way())
    return start;
  const Start own = start_as({size, shared.faction}, agent, plan);
  return own.has_way() ? own : start;
}

// The open cell nearest to the goals, of those that can be reached from the anchor.
Spot Planning::nearest_place(const PassableCells& passable, const Goals& goals, Cell anchor) {
  islands_.assign({passable.island(anchor)});
  passable.follow_links(islands_, false);
  Spot best;
  float nearest = kHuge;
  for (const Zone& goal : goals) {
    const Spot place = passable.point_of(nearest_open_cell(passable, goal, islands_).value_or(anchor));
    const float distance = distance_to(goal, place);
    if (distance >= nearest) continue;
    nearest = distance;
    best = place;
  }
  return best;
}

Goals Planning::goals_for(const OrderPlan& plan, Handle agent, const PassableCells& passable, Cell anchor) {
  const Order& order = *plan.order;
  const float radius = radius_of(passable.size(), passable.grid().cell_size);
  const FloorHeights& heights = passable.heights();
  const Zone& goal = plan.goals()[0];
  if (order.target) {
    const float beside = kBesideRadii * radius + tables_.traits[*order.target].radius;
    const Spot target = heights.land_in(std::get<Vec2>(goal.shape), goal.band);
    return {heights.zone_of(Circle{target, beside}, target.z)};
  }
  if (order.offsets.empty()) return plan.goals();
  // A place in the formation that a wall covers or cuts off is no reason to call the goal unreachable.
  Goals place{heights.zone_at(places_.at(agent))};
  if (GoalCells(passable, place).can_be_reached(passable, anchor) ||
      !GoalCells(passable, plan.goals()).can_be_reached(passable, anchor))
    return place;
  return {heights.zone_at(nearest_place(passable, place, anchor))};
}

Branch Planning::make_branch(const OrderPlan& plan, std::shared_ptr<const Destination> destination, Cell anchor) {
  const Order& order = *plan.order;
  const std::shared_ptr<Router> router = destination->router;
  const PassableCells& passable = router->passable();
  Plan row{.mode = plan.by_field ? Mode::kField : Mode::kRoute,
           .partial = !destination->cells.can_be_reached(passable, anchor)};
  set_terms(order, row);
  if (row.partial) {
    Spot nearest = nearest_place(passable, destination->cells.goals(), anchor);
    if (order.offsets.empty()) nearest = clear_of_gaps(plan, passable, nearest);
    destination = destinations_.find(router, {passable.heights().zone_at(nearest)});
  }
  const GoalCells& cells = destination->cells;
  row.stays = !order.is_to_waypoint() && (row.partial || !order.remove_on_arrival);
  row.goals = store_goals(cells.goals());
  Field* field = plan.by_field ? fields_.acquire(router, cells.goals()) : nullptr;
  if (field != nullptr) row.field = field->directory.first;
  return {std::move(destination), anchor, add_plan(row), row.partial, field};
}

Range Planning::store_goals(const Goals& goals) {
  const Range rows = goal_rows_.take(static_cast<std::uint32_t>(goals.size()));
  tables_.goals.reserve_for_bursts(rows.first + rows.count);
  for (std::uint32_t index = 0; index < rows.count; ++index) {
    Goal goal = goal_of(goals[index].shape);
    goal.band = goals[index].band;
    goal.corners = corner_rows_.take(goal.corners.count);
    std::ranges::copy(std::span(corners_of(goals[index].shape), goal.corners.count),
                      tables_.goal_corners.edit(goal.corners).begin());
    tables_.goals.edit(rows.first + index) = goal;
  }
  return rows;
}

void Planning::send(Handle agent, OrderPlan& plan, const Branch& branch, Cell anchor) {
  const Order& order = *plan.order;
  const Goals& goals = branch.destination->cells.goals();
  const bool partial = branch.is_partial;
  const Status before = tables_.status_of(agent);
  if (stays_at_rest(agent, plan, branch)) {
    if (!partial) tables_.traits.edit(agent).aim = nearest_in(goals, crossings_.footing(agent));
    return;
  }
  if (has_settled(before)) gatherings_.note_setting_off(order, standing_radius(tables_.traits[agent]));
  if (branch.field == nullptr && !has_starts_left() && !order.is_urgent && can_go_coarsely(order) && !partial &&
      !routes_.has_journey(agent) && !told_unreachable_[agent]) {
    send_coarsely(agent, plan);
    unsent_.push_back(agent);
    return;
  }

  const EventKind reason =
      order.goal_has_moved && !(told_unreachable_[agent] && !partial) ? EventKind::kGoalMoved : EventKind::kRouteFound;
  if (partial) tell_unreachable(agent, routers_.heights().land_in(std::get<Vec2>(goals[0].shape), goals[0].band));
  told_unreachable_[agent] = partial;
  tables_.traits.edit(agent).plan = branch.plan;
  const Status on_its_way = partial ? Status::kPartial : Status::kMoving;
  log_.set(agent, before == Status::kStuck ? before : on_its_way, reason);
  if (branch.field != nullptr) {
    FieldCache::cover(*branch.field, anchor);
    tables_.traits.edit(agent).aim = branch.destination->router->passable().point_of(anchor);
  } else {
    // Or an order that is nudged on every tick would never get past its first agents.
    starts_ += routes_.has_journey(agent) ? 0 : 1;
    routes_.send(agent, branch.destination, anchor, order.is_urgent);
  }
}

void Planning::tell_unreachable(Handle agent, Spot nearest_place) {
  if (!told_unreachable_[agent]) log_.set_unreachable(agent, routers_.heights().shown(nearest_place));
  told_unreachable_[agent] = true;
}

// For an agent that is walled in too tightly to reach any cell.
void Planning::give_up(Handle agent, OrderPlan& plan) {
  plan.has_trapped = true;
  tell_unreachable(agent, routers_.heights().spot_of(tables_.states[agent]));
  log_.set(agent, Status::kUnreachable, EventKind::kNearestPlace);
  bring_to_rest(agent, plan);
}

const Branch* Planning::field_branch_of(Handle agent, const OrderPlan& plan) const {
  const auto branch = std::ranges::find(plan.branches, tables_.traits[agent].plan, &Branch::plan);
  return branch != plan.branches.end() && branch->field != nullptr ? &*branch : nullptr;
}

bool Planning::recover_stray(Handle agent, OrderPlan& plan) {
  const Branch* branch = field_branch_of(agent, plan);
  if (branch == nullptr) return true;
  const PassableCells& passable = branch->destination->router->passable();
  const std::optional<Cell> anchor = anchor_of({passable, tables_.traits[agent].radius}, crossings_.footing(agent));
  if (!anchor || !FieldCache::is_served(*branch->field, *anchor) ||
      !branch->destination->cells.can_be_reached(passable, *anchor))
    return false;
  // Minor edits may have covered all of a large goal that it could get to.
  const std::shared_ptr<const Destination>& goal = branch->field->goal;
  plan.may_be_split |= goal && !goal->cells.can_be_reached(passable, *anchor);
  if (plan.may_be_split) return false;
  fields_.note_stray(*branch->field);
  tables_.traits.edit(agent).aim = passable.point_of(*anchor);
  return true;
}

void Planning::take_link(Handle agent, const OrderPlan* plan) {
  const Connection* connection = nullptr;
  if (tables_.phase_of(agent) == Phase::kChasing) {
    connection = hunts_.connection_under(agent);
  } else if (const Branch* branch = plan != nullptr ? field_branch_of(agent, *plan) : nullptr) {
    connection = branch->field->connection_under(tables_.states[agent]);
  }
  if (connection != nullptr) crossings_.enter(agent, *connection);
}

}  // namespace droveway
