#include "host/world/routes.h"

#include "host/ground/places.h"

namespace droveway {

void Routes::start(Handle agent, Cell anchor, const GoalCells& goal) {
  Router& router = terrain_.router(terrain_.size_for(tables_.traits[agent].radius));
  router.find_route(tables_.states[agent].position, anchor, goal, found_);
  Route& route = routes_[agent];
  route.assign({{found_.back(), 0}});
  prepend_found(route);
  aim(agent, route);
}

void Routes::prepend_found(Route& route) const {
  for (std::size_t index = found_.size() - 2; index > 0; --index) {
    route.push_back({found_[index], route.back().left + length(found_[index] - route.back().point)});
  }
}

void Routes::aim(Handle agent, const Route& route) {
  AgentTraits& traits = tables_.traits.edit(agent);
  traits.aim = route.back().point;
  traits.route_left = route.back().left;
}

bool Routes::can_walk(Handle agent, Vec2 from, Vec2 to) const {
  const Size size = terrain_.size_for(tables_.traits[agent].radius);
  return terrain_.ground().walls().is_clear(from, to, sweep_radius_of(size, terrain_.grid().cell_size));
}

bool Routes::is_broken(Handle agent) const {
  const auto found = routes_.find(agent);
  if (found == routes_.end()) return true;
  Vec2 from = tables_.states[agent].position;
  for (auto corner = found->second.rbegin(); corner != found->second.rend(); from = (corner++)->point) {
    if (!can_walk(agent, from, corner->point)) return true;
  }
  return false;
}

// Finds a way to the corner aimed at, for an agent that the crowd has pushed behind something.
bool Routes::rejoin(Handle agent, Route& route) {
  Router& router = terrain_.router(terrain_.size_for(tables_.traits[agent].radius));
  const Vec2 position = tables_.states[agent].position;
  const std::optional<Cell> anchor = anchor_of(router.passage(), position);
  const GoalCells corner(router.passage(), route.back().point, GoalCells::Finish::kOnThePoint);
  if (!anchor || !corner.is_on(router.passage().island(*anchor))) return false;
  router.find_route(position, *anchor, corner, found_);
  prepend_found(route);
  return true;
}

void Routes::follow(std::uint64_t tick, float tick_rate, std::vector<Handle>& lost) {
  constexpr std::uint64_t kTicksBetweenLooks = 8;
  for (auto& [agent, route] : routes_) {
    const AgentState& state = tables_.states[agent];
    const AgentTraits& traits = tables_.traits[agent];
    const bool its_turn = (tick + traits.id) % kTicksBetweenLooks == 0;
    const float stride = traits.max_speed / tick_rate;
    const auto distance = [&](const Corner& corner) { return length(corner.point - state.position); };
    if (!its_turn && distance(route.back()) > traits.radius + 2 * stride) continue;

    while (route.size() > 1 &&
           (distance(route.back()) < 0.02F || can_walk(agent, state.position, route[route.size() - 2].point))) {
      route.pop_back();
    }
    const Vec2 way = unit(route.back().point - state.position);
    const bool held_up = its_turn && dot(state.velocity, way) < traits.max_speed / 2;
    if (held_up && !can_walk(agent, state.position, route.back().point) && !rejoin(agent, route)) lost.push_back(agent);
    if (!(traits.aim == route.back().point)) aim(agent, route);
  }
}

}  // namespace droveway
