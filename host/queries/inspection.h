#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/model/commands.h"
#include "kernels/core/grid.h"
#include "kernels/status.h"

// What a world can show of itself, for tools and pictures. Looking never changes what a tick does.
namespace droveway {

// Why an agent is not getting anywhere.
enum class Cause : std::uint8_t {
  kNone,  // it is
  kNoOrder,
  kArrived,
  kToldToStand,  // it holds, or was given no speed
  kWaitingForBudget,
  kNoRoute,   // not for an agent of any size, or only by a link that it may not take
  kTooWide,   // see `gap`
  kBlocked,   // see `blockers`; also `gap`, if they are holding agents that close the only way
  kObstacle,  // a wall or a moving obstacle is in its way
  kEngaged,
  kAtObstacle,  // it waits for one to be broken
};

// The narrowest place on the widest way to the goal.
struct Gap {
  Spot position;
  float width = 0;
};

struct Explanation {
  Status status = Status::kAbsent;
  Cause cause = Cause::kNone;
  std::string text;  // one sentence
  std::optional<Gap> gap;
  std::vector<AgentId> blockers;  // nearest first
};

struct AgentInfo {
  AgentId id = 0;
  std::string group;
  float radius = 0;
  float max_speed = 0;
  std::uint32_t layers = 0;
  std::uint32_t avoids = 0;
  bool flies = false;
};

struct ObstacleInfo {
  ObstacleId id = 0;
  Shape shape;
  bool moving = false;
  std::optional<int> floor;  // under its middle; none if it is on all
  bool is_aloft = false;     // walkers pass under it
};

struct RouteInfo {
  AgentId agent = 0;
  std::vector<Spot> corners;  // those still ahead; the far ones are portals, not yet smoothed
  bool is_awaited = false;    // it is a first guess or an old route, and its search has not ended
};

struct Arrow {
  Vec2 position;
  Vec2 heading;
  int floor = 0;
};

struct FieldInfo {
  Goals goals;
  float radius = 0;
  std::vector<Arrow> arrows;
};

struct PortalsInfo {
  float radius = 0;
  std::vector<Vec2> positions;
  std::vector<int> floors;  // by position
};

// A value for each cell of the map, floor by floor and then row by row from bounds.min.
struct CellValues {
  int columns = 0;
  int rows = 0;
  std::vector<float> values;
};

struct CostlyCell {
  Vec2 position;
  float cost = 1;  // as a multiple of free ground's
  int floor = 0;
};

class Inspector {
 public:
  Inspector() = default;
  virtual ~Inspector() = default;
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;

  // Throws InputError for an unknown id.
  [[nodiscard]] virtual Explanation explain(AgentId agent) const = 0;

  [[nodiscard]] virtual const Grid& grid() const = 0;
  // In ascending id, like World::read_agents.
  [[nodiscard]] virtual std::vector<AgentInfo> agents() const = 0;
  // In ascending id. The map's bounds and blocked cells are not listed.
  [[nodiscard]] virtual std::vector<ObstacleInfo> obstacles() const = 0;
  // Each in ascending id, as the command that would make it.
  [[nodiscard]] virtual std::vector<SetArea> areas() const = 0;
  [[nodiscard]] virtual std::vector<SetLink> links() const = 0;
  // How far a disc reaches into the map's bounds, its blocked cells or a fixed obstacle; 0 if it does not.
  // The radius must be no more than that of some agent.
  [[nodiscard]] virtual float wall_penetration(Spot position, float radius) const = 0;
  // Of the map's floors, the one under the middle of a shape at this height. None if there is no height.
  [[nodiscard]] virtual std::optional<int> floor_of(const Shape& shape, std::optional<float> z) const = 0;
  // The ground that a command's shape and z stand for.
  [[nodiscard]] virtual Zone zone_of(const Shape& shape, std::optional<float> z) const = 0;
  // Agents whose heights differ by this much pass over each other.
  [[nodiscard]] virtual float head_room() const = 0;

  [[nodiscard]] virtual std::vector<RouteInfo> routes() const = 0;
  // An arrow for every `stride`th cell along each axis, and none for 0.
  [[nodiscard]] virtual std::vector<FieldInfo> fields(int stride) const = 0;
  // For each size of agent that has been planned for.
  [[nodiscard]] virtual std::vector<PortalsInfo> portals() const = 0;
  // The radius that fits at each cell's centre, measured at least as far as the largest agent's.
  [[nodiscard]] virtual CellValues clearance() const = 0;
  [[nodiscard]] virtual std::vector<CostlyCell> congestion() const = 0;
};

}  // namespace droveway
