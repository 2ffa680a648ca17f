#pragma once

#include <cstdint>
#include <span>

#include "kernels/backend.h"

// What the tables alone say of agents.
namespace droveway {

// The first rows of the table of plans. They need no order of their own.
enum FixedPlan : std::uint8_t { kRestPlan, kHoldPlan, kDrivePlan, kObstaclePlan };

// False for an unused row, and for a disc of a moving obstacle.
inline bool is_agent(const Tables& tables, Handle handle) {
  return handle < tables.states.size() && tables.status_of(handle) != Status::kAbsent &&
         tables.traits[handle].plan != kObstaclePlan;
}

// True if, with this status, it cannot be moved, and so is an obstacle to planners.
inline bool stands_fast(const AgentTraits& traits, Status status) {
  return status == Status::kHolding || (traits.max_speed == 0 && status != Status::kDriven);
}
inline bool stands_fast(const Tables& tables, Handle agent) {
  return stands_fast(tables.traits[agent], tables.status_of(agent));
}

// The bodies whose centres are in the patch, flyers and discs too, in ascending order of handle.
inline std::vector<Handle> bodies_in(Backend& backend, const Patch& patch) {
  std::vector<Handle> found;
  backend.find_bodies(patch, found);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

// The agent must fly.
inline Vec3 place_in_air(const Tables& tables, Handle agent) {
  return tables.flights[tables.flight_rows[agent]].position;
}

// The mean of the agents' positions.
inline Vec2 middle_of(const Tables& tables, std::span<const Handle> agents) {
  tables.mirror.need(agents);
  Vec<double> sum;
  for (const Handle agent : agents)
    sum = sum + Vec<double>{tables.states[agent].position.x, tables.states[agent].position.y};
  const auto count = static_cast<double>(agents.size());
  return {static_cast<float>(sum.x / count), static_cast<float>(sum.y / count)};
}

// The same for flyers.
inline Vec3 middle_in_air(const Tables& tables, std::span<const Handle> flyers) {
  const Vec3 first = place_in_air(tables, flyers[0]);
  Vec3 sum;
  for (const Handle agent : flyers) sum = sum + (place_in_air(tables, agent) - first);
  return first + sum * (1 / static_cast<float>(flyers.size()));
}

}  // namespace droveway
