// The queries that find agents.

#include <fmt/core.h>

#include <algorithm>

#include "host/air/air_goal.h"
#include "host/limits.h"
#include "host/model/agent_rows.h"
#include "host/model/checks.h"
#include "host/queries/query_desk.h"
#include "host/shape_math.h"

namespace droveway {

std::vector<Handle> QueryDesk::agents_in(const Box& box, Factions factions) const {
  std::vector<Handle> agents = bodies_in(backend_, {box});
  std::erase_if(agents, [&](Handle body) {
    return !is_agent(tables_, body) || (factions >> tables_.traits[body].faction & 1U) == 0;
  });
  return agents;
}

Vec3 QueryDesk::place_of(Handle agent) const {
  if (tables_.traits[agent].flies) return place_in_air(tables_, agent);
  const Spot feet = routers_.heights().shown(routers_.heights().spot_of(tables_.states[agent]));
  return raised(feet, feet.z);
}

Answer QueryDesk::answer(const AgentsIn& query) const {
  check_area("agents_in.area", query.area, query.z);
  const Zone zone = routers_.heights().zone_of(query.area, query.z.base);
  const Zone volume = air_zone(query.area, query.z);
  Answer result;
  for (const Handle agent : agents_in(bounds_of(query.area), query.factions)) {
    const Vec3 place = place_of(agent);
    const Spot spot =
        tables_.traits[agent].flies ? Spot(place.ground(), place.z) : routers_.heights().spot_of(tables_.states[agent]);
    if (query.z.is_free() ? nearest_in(volume, place) == place : contains(zone, spot))
      result.agents.push_back(tables_.traits[agent].id);
  }
  std::ranges::sort(result.agents);
  result.found = !result.agents.empty();
  return result;
}

// It looks ever farther until it has enough, so it costs by the agents that are nearer than the last of its answer.
Answer QueryDesk::answer(const NearestAgents& query) const {
  constexpr float kFirstCells = 8;
  constexpr float kAnywhere = 16 * limits::kCoordinate;
  check_point("nearest_agents.point", query.point, query.z);
  const float within = query.within.value_or(kAnywhere);
  check_range("nearest_agents.within", within, 0, kAnywhere);
  if (query.count > limits::kNearestAgents) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("nearest_agents.count is {}; the limit is {}", query.count, limits::kNearestAgents));
  }
  const Box& map = routers_.ground().bounds();
  std::vector<std::pair<float, AgentId>> near;
  float reach =
      std::min(distance_between(map, {query.point, query.point}) + kFirstCells * routers_.grid().cell_size, within);
  while (true) {
    const Box box = widened({query.point, query.point}, reach);
    if (hull(box, map) == box) reach = within;  // what is left is above or below
    near.clear();
    for (const Handle agent : agents_in(box, query.factions)) {
      const Vec3 place = place_of(agent);
      const float distance = length(place - raised(query.point, query.z.value_or(place.z)));
      if (distance <= reach) near.emplace_back(distance, tables_.traits[agent].id);
    }
    if (near.size() >= query.count || reach == within) break;
    reach = std::min(2 * reach, within);
  }
  const auto end = near.begin() + std::min<std::ptrdiff_t>(std::ssize(near), query.count);
  std::ranges::partial_sort(near, end);
  Answer result{.found = end != near.begin()};
  for (const auto& [distance, id] : std::span(near.begin(), end)) result.agents.push_back(id);
  return result;
}

}  // namespace droveway
