#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/shape.h"

// Everything that a game can tell a world. Fields mirror proto/droveway/v1, which documents them.
namespace droveway {

using AgentId = std::uint64_t;
using ObstacleId = std::uint64_t;

// A group's name, or a list of ids.
using Agents = std::variant<std::string, std::vector<AgentId>>;

struct AddObstacle {
  ObstacleId id = 0;
  Shape shape;
};

struct RemoveObstacle {
  ObstacleId id = 0;
};

// Seeded places in an area, clear of walls, of each other and of the agents already there.
struct Scatter {
  std::uint32_t count = 0;
  Shape area;
  std::uint64_t seed = 0;
};

// The agents take the ids first_id, first_id + 1, ... Give either positions or scatter.
struct Spawn {
  AgentId first_id = 0;
  std::string group;  // may be empty
  float radius = 0;
  float max_speed = 0;
  std::vector<Vec2> positions;
  std::optional<Scatter> scatter;
};

struct Despawn {
  Agents agents;
};

enum class Planner : std::uint8_t { kChosen, kFlowField, kAStar };

struct Move {
  Agents agents;
  Shape goal;
  bool remove_on_arrival = false;
  Planner planner = Planner::kChosen;
};

// Drops the order; the agents are idle.
struct Stop {
  Agents agents;
};

// Stands still and never yields.
struct Hold {
  Agents agents;
};

// Moves at this velocity, whatever max_speed is, and yields only to walls.
struct Drive {
  Agents agents;
  Vec2 velocity;
};

// Wishes for this velocity, and still avoids.
struct Steer {
  Agents agents;
  Vec2 preferred_velocity;
};

using Command = std::variant<AddObstacle, RemoveObstacle, Spawn, Despawn, Move, Stop, Hold, Drive, Steer>;

}  // namespace droveway
