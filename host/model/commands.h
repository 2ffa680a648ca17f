#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/model/features.h"
#include "host/model/manner.h"
#include "host/shape.h"
#include "kernels/core/vec3.h"

// Everything that a game can tell a world. Fields mirror proto/droveway/v1, which documents them.
// On a map with stacked floors, a z picks one. Without it, a shape is on all of them, and a position on the lowest.
namespace droveway {

using AgentId = std::uint64_t;
using ObstacleId = std::uint64_t;

// A group's name, or a list of ids.
using Agents = std::variant<std::string, std::vector<AgentId>>;

// Of Spawn::z or Move::z.
template <class Height>
Height height_at(const std::vector<Height>& z, std::size_t index) {
  return index < z.size() ? z[index] : Height{};
}

struct AddObstacle {
  ObstacleId id = 0;
  Shape shape;
  Vec2 velocity;  // if not zero, it starts as a moving obstacle
  Elevation z;
  float climb = 0;         // the upward part of the velocity, for one with a base and a height
  std::uint32_t kind = 0;  // for profiles to refer to
  std::optional<float> break_cost;
};

// The obstacle leaves the ground, and is avoided locally, until it has been still for the world's settle_seconds.
struct MoveObstacle {
  ObstacleId id = 0;
  std::optional<Shape> shape;  // where it is at the end of this tick, for a game that sends poses
  Vec2 velocity;               // how it goes on from there until told otherwise
  Elevation z;                 // of `shape`; if left out, it keeps its height, and to the ground that it is on
  float climb = 0;
};

struct RemoveObstacle {
  ObstacleId id = 0;
};

// Adds an area, or replaces the one with this id.
struct SetArea {
  AreaId id = 0;
  Area area;
};

struct RemoveArea {
  AreaId id = 0;
};

struct SetProfile {
  std::uint32_t faction = 0;
  std::uint32_t kind = 0;
  Profile profile;
  bool ignored = false;  // its flyers pass through obstacles of this kind
};

// Adds a link, or replaces the one with this id. Agents that are on it finish their crossing.
struct SetLink {
  LinkId id = 0;
  Link link;
};

struct SwitchLink {
  LinkId id = 0;
  bool on = false;
};

struct RemoveLink {
  LinkId id = 0;
};

// Seeded places in an area, clear of walls, of each other and of the agents already there.
struct Scatter {
  std::uint32_t count = 0;
  Shape area;
  std::uint64_t seed = 0;
  Elevation z;
};

// The agents take the ids first_id, first_id + 1, ... Give either positions or scatter.
struct Spawn {
  [[nodiscard]] float radius_at(std::size_t index) const { return radii.empty() ? radius : radii[index]; }
  [[nodiscard]] float max_speed_at(std::size_t index) const {
    return max_speeds.empty() ? max_speed : max_speeds[index];
  }

  AgentId first_id = 0;
  std::string group;  // may be empty
  float radius = 0;
  float max_speed = 0;
  std::vector<Vec2> positions;
  std::optional<Scatter> scatter;
  Manner manner;
  std::vector<std::optional<float>> z;  // by position; it may be shorter
  bool flies = false;
  std::vector<float> radii;  // these two are by position, or else empty
  std::vector<float> max_speeds;
};

// The agents keep their orders.
struct Change {
  Agents agents;
  std::optional<float> radius;
  std::optional<float> max_speed;
  Manner manner;
};

// Puts the agents' middle at `position`, keeping their offsets from it and their orders.
struct Teleport {
  Agents agents;
  Vec2 position;
  std::optional<float> z;
};

struct Despawn {
  Agents agents;
};

enum class Planner : std::uint8_t { kChosen, kFlowField, kAStar };

struct Via {
  Shape shape;
  Elevation z;
};

// In each, 0 lets the world choose.
struct Formation {
  std::uint32_t columns = 0;
  float spacing = 0;
};

struct Move {
  Agents agents;
  Shape goal;
  bool remove_on_arrival = false;
  Planner planner = Planner::kChosen;
  std::vector<Shape> other_goals;      // each agent makes for whichever goal is nearest by its route
  bool keep_formation = false;         // each agent takes its present offset from the group, round the goal's middle
  std::optional<float> snap_distance;  // how far a goal in a wall may be moved to where the agents fit; 5 if left out
  bool urgent = false;                 // see Sharing
  std::vector<Elevation> z;            // of `goal`, and then of `other_goals`; it may be shorter
  std::optional<Vec2> facing;          // once they have stopped
  std::vector<Via> via;
  bool patrol = false;
  bool queued = false;
  std::optional<Formation> formation;
};

inline const Shape& goal_at(const Move& move, std::size_t index) {
  return index == 0 ? move.goal : move.other_goals[index - 1];
}

// Chases another agent, and waits within `range` of its centre by walking, or beside it if that is farther.
struct Follow {
  Agents agents;
  AgentId target_id = 0;
  float range = 0;
};

// Drops the order; the agents are idle.
struct Stop {
  Agents agents;
};

// Stands still and never yields. Routes and fields lead round it.
struct Hold {
  Agents agents;
};

// Moves at this velocity, whatever max_speed is, and yields only to walls.
struct Drive {
  Agents agents;
  Vec2 velocity;
  float climb = 0;  // for flyers
};

// Wishes for this velocity, and still avoids.
struct Steer {
  Agents agents;
  Vec2 preferred_velocity;
  float climb = 0;  // for flyers
};

// These three have an entry for each agent, and do as a command for each would.
struct AgentVelocity {
  AgentId id = 0;
  Vec3 velocity;
};

struct SteerEach {
  std::vector<AgentVelocity> entries;
};

struct DriveEach {
  std::vector<AgentVelocity> entries;
};

struct MoveEach {
  struct Entry {
    AgentId id = 0;
    Vec2 point;
    std::optional<float> z;
  };

  std::vector<Entry> entries;
  bool remove_on_arrival = false;
  std::optional<float> snap_distance;
  bool urgent = false;
};

struct SetRelation {
  std::uint32_t faction = 0;
  std::uint32_t other_faction = 0;
  bool is_hostile = false;
};

// Give one of the two.
struct Face {
  Agents agents;
  std::optional<Vec2> direction;
  std::optional<AgentId> target_id;
};

struct Push {
  Agents agents;
  Vec3 velocity;
};

struct Blast {
  Vec2 center;
  float radius = 0;
  float speed = 0;
  std::optional<float> z;
};

struct Engage {
  Agents agents;
  float sight = 0;
  float range = 0;
  bool needs_line_of_sight = false;
};

using Command = std::variant<AddObstacle, MoveObstacle, RemoveObstacle, Spawn, Change, Teleport, Despawn, Move, Follow,
                             Stop, Hold, Drive, Steer, SetArea, RemoveArea, SetProfile, SetLink, SwitchLink, RemoveLink,
                             SteerEach, DriveEach, MoveEach, SetRelation, Face, Push, Blast, Engage>;

// Takes the ids that fail the test out of a command's list, if it has one.
template <class Test>
void keep_ids(Command& command, const Test& is_kept) {
  std::visit(
      [&](auto& known) {
        if constexpr (requires { known.entries; }) {
          std::erase_if(known.entries, [&](const auto& entry) { return !is_kept(entry.id); });
        } else if constexpr (requires { known.agents; }) {
          if (auto* ids = std::get_if<std::vector<AgentId>>(&known.agents))
            std::erase_if(*ids, [&](AgentId id) { return !is_kept(id); });
        }
      },
      command);
}

}  // namespace droveway
