#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/input_error.h"
#include "host/model/commands.h"
#include "host/routes/route.h"

// What a game can ask a world between ticks. Fields mirror proto/droveway/v1/queries.proto, which documents them.
namespace droveway {

// The agent, real or imagined, that a query is for.
struct Asker {
  float radius = 0;
  std::uint32_t faction = 0;
};

struct FindPath {
  Asker asker;
  Vec2 from;
  Vec2 to;
  float corner_rounding = 0;
  std::optional<float> from_z;
  std::optional<float> to_z;
};

struct IsReachable {
  Asker asker;
  Vec2 from;
  Vec2 to;
  std::optional<float> from_z;
  std::optional<float> to_z;
};

struct NearestPoint {
  Asker asker;
  Vec2 point;
  std::optional<float> z;
};

struct Raycast {
  Asker asker;  // its radius may be 0
  Vec2 from;
  Vec2 to;  // the ray follows the ground
  std::optional<float> from_z;
};

struct RandomPoint {
  Asker asker;
  Vec2 from;
  std::uint64_t seed = 0;
  std::optional<float> within;
  std::optional<float> from_z;
};

struct AgentsIn {
  Shape area;
  Elevation z;  // a base alone picks a floor; with a height, or as a sphere, the area is a volume
  Factions factions = kEveryFaction;
};

struct NearestAgents {
  Vec2 point;
  std::uint32_t count = 1;
  std::optional<float> within;
  Factions factions = kEveryFaction;
  std::optional<float> z;
};

using Query = std::variant<FindPath, IsReachable, NearestPoint, Raycast, RandomPoint, AgentsIn, NearestAgents>;

struct Answer {
  Refusal refusal = Refusal::kNone;
  std::string message;
  bool found = false;  // a whole path, a point, a wall in the ray's way, or any agent
  std::vector<Corner> path;
  float cost = 0;  // of the path
  std::optional<Spot> point;
  std::optional<Vec2> normal;  // of the wall that a ray hit
  std::vector<AgentId> agents;
};

}  // namespace droveway
