// What the host does when agents come to their goals: it tells their gatherings, and says who has to set off again.

#include <algorithm>

#include "host/ground/cell_flood.h"
#include "host/ground/places.h"
#include "host/shape_math.h"
#include "host/sort_unique.h"
#include "host/travel/planning.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// How far a straight line goes before it meets a wall; kHuge if that is over `most`.
float distance_to_wall(const Ground& ground, Spot from, Vec2 way, float most) {
  const float part = ground.clear_part(from, from + way * most, kWallSlop, 0);
  return part < 1 ? part * most : kHuge;
}

// True in an opening that is too narrow for this size, but not for one much smaller.
bool is_in_gap(const PassableCells& passable, Cell cell) {
  const Ground& ground = passable.ground();
  const Size room = ground.centre_clearance(cell);
  if (room >= passable.size() || room < passable.size() / 4) return false;
  const Spot centre = passable.heights().centre(cell);
  WallsView walls = ground.walls().view();
  walls.planned_for = {passable.heeds(), centre.z};
  return is_narrows(walls, centre, 2 * passable.sweep_radius());
}

}  // namespace

Spot Planning::clear_of_gaps(const OrderPlan& plan, const PassableCells& passable, Spot place) {
  constexpr float kMostCells = 32;
  const Grid& grid = passable.grid();
  const float radius = passable.sweep_radius();
  const float spread = plan.order->crowd != nullptr ? Gatherings::spreads_of(*plan.order->crowd).all : 0;
  const float apart = std::min(1.5F * spread, kMostCells * grid.cell_size) + 3 * radius;
  const Box around = widened({place, place}, 2 * apart);
  std::vector<Vec2> gaps;
  for_tiles_in(grid, around, [&](int tile) {
    for_cells_in(grid, tile, around, [&](Cell cell) {
      if (passable.heights().is_same_floor(passable.heights().centre(cell).z, place.z) && is_in_gap(passable, cell))
        gaps.push_back(grid.centre(cell));
    });
  });
  const auto is_clear = [&](Vec2 point) {
    return std::ranges::none_of(gaps, [&](Vec2 gap) { return length(gap - point) < apart; });
  };
  const std::optional<Cell> first = anchor_of(passable, place);
  if (is_clear(place) || !first) return place;
  CellFlood flood(passable, *first, widened({place, place}, 1.5F * apart));
  std::optional<Spot> best;
  const auto off = [&](Spot point) { return distance_to(nearest_goal(plan.goals(), point), point); };
  while (const std::optional<Cell> cell = flood.next()) {
    const Spot point = passable.point_of(*cell);
    if ((!best || off(point) < off(*best)) && is_clear(point)) best = point;
  }
  return best.value_or(place);
}

GoalOffset<float> Planning::offset_to_goal(Handle agent, std::uint32_t plan) const {
  const Spot spot = crossings_.footing(agent);
  return offset_to_goals(tables_.plans[plan].goals, {tables_.goals.data(), tables_.goal_corners.data()}, spot, spot.z);
}

bool Planning::stays_at_rest(Handle agent, const OrderPlan& plan, const Branch& branch) const {
  constexpr float kRadiiOffItsGround = 4;  // where the last to come may have had to settle
  const Order& order = *plan.order;
  if (tables_.status_of(agent) != (branch.is_partial ? Status::kUnreachable : Status::kArrived)) return false;
  if (!order.goal_has_moved && !plan.ground_opened) return true;
  const Spot spot = crossings_.footing(agent);
  const float radius = tables_.traits[agent].radius;
  const Zone& goal = nearest_goal(branch.destination->cells.goals(), spot);
  const bool follows = order.target && !branch.is_partial;
  const Zone from = follows ? Zone{middle_of(goal.shape), goal.band} : goal;
  const float distance = distance_to(from, spot);
  if (order.crowd != nullptr && order.crowd->members > 1) {
    const Gathering& gathering = gatherings_.of(order, offset_to_goal(agent, branch.plan).index);
    const float reach = branch.is_partial ? gathering.spread : gathering.reach;
    if (!gathering.is_restless && distance <= reach + kRadiiOffItsGround * radius) return true;
  }
  const float range = follows ? std::max(order.range, std::get<Circle>(goal.shape).radius) : 0;
  return distance <= range + radius && routers_.ground().is_clear(spot, nearest_in(from.shape, spot), kWallSlop, 0);
}

void Planning::note_news(Handle agent, const Order& order) {
  const AgentTraits& traits = tables_.traits[agent];
  const AgentState& state = tables_.states[agent];
  const Plan& row = tables_.plans[traits.plan];
  const Spot spot = crossings_.footing(agent);
  const GoalOffset<float> goal = offset_to_goals(row.goals, {tables_.goals.data(), tables_.goal_corners.data()},
                                                 spot - unit(state.velocity) * traits.radius, spot.z);
  if ((state.notes & kOnItsGround) == 0) {
    gatherings_.note_dead_end(order, goal.index, raised(goal.offset, 0));
    return;
  }
  if (!gatherings_.note_entry(order, goal.index, raised(goal.offset, 0)) || row.partial) return;

  const Ground& ground = routers_.ground();
  const Site& site = gatherings_.site_of(order, goal.index);
  const Spot middle = routers_.heights().land_in(site.middle.ground(), order.goals[goal.index].band);
  const Vec2 way = unit(site.lean.ground());
  if (way == Vec2{} || ground.is_solid(middle)) return;
  // It looks behind along two slanted lines, since a straight one would go out through the door.
  constexpr float kCosine = 0.9F;
  const Vec2 slant = left_of(way) * root(1 - kCosine * kCosine);
  const float most = 2 * Gatherings::spreads_of(*order.crowd).all;
  const float behind = std::min(distance_to_wall(ground, middle, way * -kCosine + slant, most),
                                distance_to_wall(ground, middle, way * -kCosine - slant, most));
  float ahead = distance_to_wall(ground, middle, way * kCosine + slant, most);
  ahead = std::max({ahead * kCosine, distance_to_wall(ground, middle, way * kCosine - slant, most) * kCosine,
                    distance_to_wall(ground, middle, way, most)});
  gatherings_.note_walls(order, goal.index, ahead, behind * kCosine);
}

// Only once for each order, or crowds that want the same ground would never stop shoving each other off it.
bool Planning::call_back(Handle agent, const OrderPlan& plan) {
  const Order& order = *plan.order;
  const Spot spot = crossings_.footing(agent);
  const float radius = tables_.traits[agent].radius;
  tables_.marks.edit(agent) = {spot};
  float reach = kRadiiCarried * radius / 2 + order.range;
  if (order.crowd != nullptr) {
    // Its row is from the last tick, and so is not there in a world that has just been restored.
    const Gathering gathering =
        gatherings_.site_of(order, 0).gathering(Gatherings::spreads_of(*order.crowd), order.crowd->range, false);
    reach += gathering.reach + gathering.spread / 2;
  }
  if (called_back_[agent] || length(tables_.traits[agent].aim - spot) <= reach) return false;
  called_back_[agent] = true;
  gatherings_.note_setting_off(order, standing_radius(tables_.traits[agent]));
  log_.set(agent, Status::kPending, EventKind::kDisplaced);
  return true;
}

void Planning::bring_to_rest(Handle agent, OrderPlan& plan) {
  const Order& order = *plan.order;
  const AgentState& state = tables_.states[agent];
  AgentTraits& traits = tables_.traits.edit(agent);
  const GoalOffset<float> goal = offset_to_goal(agent, traits.plan);
  traits.aim = state.position + goal.offset;
  if (state.status == Status::kArrived) {
    if (plan.arrived.size() > std::size_t{2} * order.members) {  // some have arrived many times
      sort_unique(plan.arrived);
    }
    plan.arrived.push_back(agent);
  }
  const bool has_way = traits.plan != plan.own_plan;
  if (order.crowd != nullptr && has_way)
    gatherings_.note_rest(order, goal.index, standing_radius(traits), (state.notes & kOnItsGround) != 0);
  // A point that it shares, or that another has taken, is not worth going back to.
  const bool is_shared = order.crowd != nullptr && order.crowd->members > 1;
  if (order.homes && (is_shared || length(goal.offset) > traits.radius))
    tables_.states.edit(agent).trying_ticks = 0xffff;
  traits.plan = plan.own_plan;
  routes_.drop(agent);
}

}  // namespace droveway
