#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/ground/places.h"
#include "host/model/agent_rows.h"
#include "host/queries/world_inspector.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

std::vector<AgentId> nearest_few(std::vector<std::pair<float, AgentId>> near) {
  constexpr std::size_t kMost = 8;
  std::ranges::sort(near);
  std::vector<AgentId> ids(std::min(near.size(), kMost));
  for (std::size_t index = 0; index < ids.size(); ++index) ids[index] = near[index].second;
  return ids;
}

// The agents that pass `counts` and whose edge is within `reach` of a point, nearest first.
template <class Test>
std::vector<AgentId> agents_near(const WorldParts& world, Spot point, float reach, const Test& counts) {
  const Tables& tables = world.tables;
  const FloorHeights& heights = world.heights();
  std::vector<std::pair<float, AgentId>> near;
  for (const Handle handle :
       bodies_in(*world.backend, {widened({point, point}, reach + 2 * world.stages.largest_agent())})) {
    if (!is_agent(tables, handle)) continue;
    const float distance = length(tables.states[handle].position - point) - tables.traits[handle].radius;
    const bool is_level =
        !heights.is_stacked() || !are_floors_apart(heights.grid(), point.z, heights.spot_of(tables.states[handle]).z);
    if (distance <= reach && is_level && !tables.traits[handle].flies && counts(handle))
      near.emplace_back(distance, tables.traits[handle].id);
  }
  return nearest_few(std::move(near));
}

std::string names_of(const std::vector<AgentId>& ids) {
  return fmt::format("agent{} {}", ids.size() == 1 ? "" : "s", fmt::join(ids, ", "));
}

Explanation blocked_by(const std::vector<AgentId>& blockers) {
  return {{}, Cause::kBlocked, fmt::format("It is blocked by {}.", names_of(blockers)), {}, blockers};
}

}  // namespace

Explanation WorldInspector::explain(AgentId id) const {
  const Handle agent = world_.roster.find("agent", id);
  const Status status = tables_.shown_status_of(agent);
  Explanation result;
  if (const auto obstacle = world_.crossings.obstacle_before(agent); obstacle && status == Status::kMoving) {
    result = {status, Cause::kAtObstacle, fmt::format("It is waiting for obstacle {} to be broken.", *obstacle)};
  } else if (tables_.phase_of(agent) != Phase::kNone) {
    result = explain_fight(agent);
  } else if (status == Status::kIdle) {
    result = {status, Cause::kNoOrder, "It has no order."};
  } else if (status == Status::kArrived) {
    result = {status, Cause::kArrived, "It has reached its goal, or the group gathered round it."};
  } else if (status == Status::kHolding) {
    result = {status, Cause::kToldToStand, "It was told to hold."};
  } else if (stands_fast(tables_, agent)) {
    result = {status, Cause::kToldToStand, "It was given no speed."};
  } else if (status == Status::kPending) {
    result = {status, Cause::kWaitingForBudget, "It is waiting for its turn at planning."};
  } else if (tables_.traits[agent].flies) {
    result = explain_flight(agent);
  } else if (is_under_way(status) && !tables_.traits[agent].on_link && world_.walkers.is_on_coarse_plan(agent)) {
    result = {status, Cause::kWaitingForBudget, "It is heading straight for its goal until its way has been planned."};
  } else if (tables_.traits[agent].on_link) {
    result = {status, Cause::kNone, "It is crossing a link."};
  } else if (status == Status::kUnreachable || tables_.plans[tables_.traits[agent].plan].partial) {
    result = explain_no_route(agent);
  } else {
    result = explain_motion(agent);
  }
  if (const Order* order = world_.orders.order_of(agent); order != nullptr && order->is_to_waypoint() &&
                                                          result.cause == Cause::kNone &&
                                                          tables_.phase_of(agent) == Phase::kNone) {
    const Itinerary& itinerary = *order->itinerary;
    if (itinerary.is_in_formation()) result.text.insert(result.text.size() - 1, ", in formation");
    if (!itinerary.is_last(order->leg))
      result.text.insert(result.text.size() - 1, fmt::format(", with waypoint {} next", itinerary.stop_of(order->leg)));
  }
  result.status = status;
  return result;
}

std::optional<Bottleneck> WorldInspector::bottleneck_of(Handle agent) const {
  constexpr std::size_t kMostKept = 1024;
  const AgentTraits& traits = tables_.traits[agent];
  const PassableCells& passable = routers_.peek(routers_.traveller_of(traits)).passable();
  const Goals& goals = world_.walkers.plan_of(*world_.orders.order_of(agent)).goals();
  const Spot from = world_.spot_of(agent);
  const std::optional<Cell> anchor = anchor_of({passable, traits.radius}, from);
  if (!anchor) return find_bottleneck(passable, from, anchor, goals);
  const std::uint64_t revision = world_.ground.revision() + routers_.built_count();  // a new router has other islands
  if (std::exchange(revision_, revision) != revision || bottlenecks_.size() == kMostKept) bottlenecks_.clear();
  const std::tuple key(passable.traveller(), passable.island(*anchor), hash_of(goals));
  if (!bottlenecks_.contains(key)) bottlenecks_.emplace(key, find_bottleneck(passable, from, anchor, goals));
  return bottlenecks_.at(key);
}

Explanation WorldInspector::explain_no_route(Handle agent) const {
  const float radius = tables_.traits[agent].radius;
  const std::optional<Bottleneck> tight = bottleneck_of(agent);
  if (!tight) return {{}, Cause::kNoRoute, "Walls, or areas barred to its faction, close every way to its goal."};
  if (tight->link) {
    const Link& link = world_.ground.links().at(*tight->link);
    const bool is_open = (link.open_to >> tables_.traits[agent].faction & 1U) != 0;
    const char* why =
        link.off ? "is switched off" : (is_open ? "leads only the other way" : "is not open to its faction");
    return {{}, Cause::kNoRoute, fmt::format("The only way to its goal is by link {}, which {}.", *tight->link, why)};
  }

  const Gap gap{tight->position, tight->width};
  const std::string place = fmt::format("({:.2f}, {:.2f})", gap.position.x, gap.position.y);
  const float cell_size = world_.ground.grid().cell_size;
  const auto holds = [&](Handle other) { return other != agent && stands_fast(tables_, other); };
  const std::vector<AgentId> holders =
      agents_near(world_, gap.position, tight->is_held ? radius + 2 * cell_size : gap.width / 2 + 0.01F, holds);
  if (!holders.empty()) {
    return {{}, Cause::kBlocked, fmt::format("The way at {} is held by {}.", place, names_of(holders)), gap, holders};
  }
  const char* advice = gap.width < 2 * radius ? "" : ", which is too tight a fit to be routed";
  return {{},
          Cause::kTooWide,
          fmt::format("It is {:.2f} m wide, and the widest way has a gap of {:.2f} m at {}{}.", 2 * radius, gap.width,
                      place, advice),
          gap};
}

Explanation WorldInspector::explain_fight(Handle agent) const {
  const Reaction& reaction = tables_.reactions[agent];
  const AgentTraits& traits = tables_.traits[agent];
  const std::string target = reaction.target != kNobody ? names_of({tables_.traits[reaction.target].id}) : "a hostile";
  if (reaction.phase == Phase::kEngaged) return {{}, Cause::kEngaged, fmt::format("It has {} in range.", target)};
  const AgentState& state = tables_.states[agent];
  std::vector<AgentId> blockers;
  if (!traits.flies && state.pace < 0.5F) {
    blockers = agents_near(world_, world_.spot_of(agent), 2 * traits.radius, [&](Handle other) {
      return dot(unit(tables_.states[other].position - state.position), tables_.facings[agent].direction) > 0.2F;
    });
  }
  if (blockers.empty()) return {{}, Cause::kNone, fmt::format("It is going after {}.", target)};
  return {{},
          Cause::kBlocked,
          fmt::format("It is after {}, and is blocked by {}.", target, names_of(blockers)),
          {},
          blockers};
}

Explanation WorldInspector::explain_flight(Handle agent) const {
  const Flights& flights = world_.flights;
  const Flyer& flyer = flights.flyer_of(agent);
  const Flight& flight = flights.flight_of(agent);
  const AgentTraits& traits = tables_.traits[agent];
  if (flyer.is_partial)
    return {{},
            Cause::kNoRoute,
            fmt::format("No way through the air to its goal fits its width of {:.2f} m.", 2 * traits.radius)};
  const Vec3 wish = flyer.route.empty() ? flyer.velocity : unit(flyer.route[0] - flight.position) * traits.max_speed;
  if (wish == Vec3{}) return {{}, Cause::kToldToStand, "It was given no speed."};
  if (dot(flight.velocity, wish) > length_squared(wish) / 2) return {{}, Cause::kNone, "It is on its way."};

  std::vector<std::pair<float, AgentId>> near;
  for (const Flyer& other : flights.all()) {
    const AgentTraits& theirs = tables_.traits[other.agent];
    const Vec3 apart = flights.middle_of(other.agent) - flight.position;
    if (tables_.status_of(agent) != Status::kDriven && (traits.avoids & theirs.layers) != 0 &&
        length(apart) <= theirs.radius + 2 * traits.radius && dot(unit(apart), unit(wish)) > 0.2F)
      near.emplace_back(length(apart), theirs.id);
  }
  if (const std::vector<AgentId> blockers = nearest_few(near); !blockers.empty()) return blocked_by(blockers);
  if (!flyer.tree->is_clear(flight.position, flight.position + unit(wish) * (traits.radius / 4)))
    return {{}, Cause::kObstacle, "Something solid is in its way."};
  return {{}, Cause::kNone, "It is getting under way, or slowing for a bend."};
}

Explanation WorldInspector::explain_motion(Handle agent) const {
  const AgentState& state = tables_.states[agent];
  const AgentTraits& traits = tables_.traits[agent];
  const bool driven = state.status == Status::kDriven;
  const bool has_own_goal = has_goal(tables_.plans[traits.plan].mode);
  const Vec2 wish = has_own_goal ? tables_.facings[agent].direction * traits.max_speed
                                 : capped(traits.aim, driven ? kHuge : traits.max_speed);
  if (wish == Vec2{}) return {{}, Cause::kToldToStand, "It was given no speed."};
  const float pace = has_own_goal ? state.pace : dot(state.velocity, wish) / length_squared(wish);
  if (pace > 0.5F && state.status != Status::kStuck) return {{}, Cause::kNone, "It is on its way."};

  const float reach = 2 * traits.radius;
  const Spot spot = world_.heights().spot_of(state);
  const std::vector<AgentId> blockers = agents_near(world_, spot, reach, [&](Handle other) {
    return !driven && (traits.avoids & tables_.traits[other].layers) != 0 &&
           dot(unit(tables_.states[other].position - state.position), unit(wish)) > 0.2F;
  });
  if (!blockers.empty()) return blocked_by(blockers);
  for (const auto& [id, obstacle] : world_.moving.all()) {
    if (!driven && !obstacle.bodies.empty() &&
        distance_to({obstacle.shape, world_.heights().band_round(obstacle.ground_z)}, spot) <= 2 * reach) {
      return {{}, Cause::kObstacle, fmt::format("Moving obstacle {} is in its way.", id)};
    }
  }
  if (!world_.ground.is_clear(spot, spot, 1.1F * traits.radius, kAllLayers | faction_bit(traits.faction))) {
    return {{}, Cause::kObstacle, "A wall is in its way."};
  }
  return {{}, Cause::kNone, "It is getting under way."};
}

}  // namespace droveway
