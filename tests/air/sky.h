#pragma once

#include <cmath>
#include <vector>

#include "host/air/solid.h"
#include "tests/routes/support.h"

namespace droveway::test {

inline constexpr float kFlyerRadius = 0.5F;

// 60 x 40 m, and 40 m high.
inline WorldSettings open_sky() {
  WorldSettings settings = open_ground({{0, 0}, {60, 40}});
  settings.map.air.top = 40;
  return settings;
}

inline Spawn flyers_at(AgentId first_id, std::string group, const std::vector<Vec3>& places, float max_speed = 6) {
  Spawn spawn = spawn_at(first_id, std::move(group), {}, kFlyerRadius, max_speed);
  spawn.flies = true;
  for (const Vec3 place : places) {
    spawn.positions.push_back(place.ground());
    spawn.z.emplace_back(place.z);
  }
  return spawn;
}

inline Box ground_of(const Box3& box) { return {box.min.ground(), box.max.ground()}; }
inline Elevation elevation_of(const Box3& box) { return {box.min.z, box.max.z - box.min.z}; }

inline Spawn flyers_in(AgentId first_id, std::string group, std::uint32_t count, const Box3& box) {
  Spawn spawn = spawn_in(first_id, std::move(group), count, ground_of(box), kFlyerRadius, 6);
  spawn.scatter->z = elevation_of(box);
  spawn.flies = true;
  return spawn;
}

inline Move fly_to(Agents agents, Vec3 point) {
  return {.agents = std::move(agents), .goal = point.ground(), .z = {point.z}};
}

inline Move fly_out_by(Agents agents, const Box3& box) {
  return {.agents = std::move(agents), .goal = ground_of(box), .remove_on_arrival = true, .z = {elevation_of(box)}};
}

inline AddObstacle block(ObstacleId id, const Box3& box) {
  return {.id = id, .shape = ground_of(box), .z = elevation_of(box)};
}

inline AddObstacle sphere(ObstacleId id, Vec3 centre, float radius) {
  return {.id = id, .shape = Circle{centre.ground(), radius}, .z = {centre.z, std::nullopt, true}};
}

// Across open_sky from x = 29 to 31, with one window.
inline std::vector<Box3> wall_round(const Box3& window) {
  return {{{29, 0, 0}, {31, window.min.y, 40}},
          {{29, window.max.y, 0}, {31, 40, 40}},
          {{29, 0, 0}, {31, 40, window.min.z}},
          {{29, 0, window.max.z}, {31, 40, 40}}};
}

inline Commands blocks(const std::vector<Box3>& boxes) {
  Commands commands;
  for (const Box3& box : boxes) commands.emplace_back(block(100 + commands.size(), box));
  return commands;
}

inline Vec3 place_in_row(const Simulation& sim, std::size_t row) {
  return raised(sim.position_in_row(row), sim.agents.z.at(row));
}

inline Vec3 place_of(const Simulation& sim, AgentId id) {
  return place_in_row(sim, std::ranges::find(sim.agents.id, id) - sim.agents.id.begin());
}

// Worked out apart from the code under test.
inline double distance_to(const Box3& box, Vec3 point) {
  const auto beyond = [](double low, double value, double high) { return std::max({low - value, value - high, 0.0}); };
  return std::hypot(beyond(box.min.x, point.x, box.max.x), beyond(box.min.y, point.y, box.max.y),
                    beyond(box.min.z, point.z, box.max.z));
}

// As a part of two flyers' summed radii.
inline float deepest_overlap(const Simulation& sim) {
  float least = 2 * kFlyerRadius;
  for (std::size_t a = 0; a < sim.agents.id.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) least = std::min(least, length(place_in_row(sim, a) - place_in_row(sim, b)));
  }
  return 1 - least / (2 * kFlyerRadius);
}

}  // namespace droveway::test
