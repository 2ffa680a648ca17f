#pragma once

#include <cstdint>

#include "kernels/conduct_records.h"
#include "kernels/core/band.h"
#include "kernels/core/grid.h"
#include "kernels/core/range.h"
#include "kernels/core/vec.h"
#include "kernels/field_records.h"
#include "kernels/flight_records.h"
#include "kernels/status.h"
#include "kernels/way_records.h"

// The plain records that the host and the back ends share.
namespace droveway {

// An agent's row in the shared tables, fixed for its life.
using Handle = std::uint32_t;

// The bits of AgentState::notes.
inline constexpr std::uint8_t kIsStray = 1;       // its field does not cover where it stands
inline constexpr std::uint8_t kMeetsTraffic = 2;  // others are coming the opposite way
inline constexpr std::uint8_t kInQueue = 4;       // it waits behind others for a narrow place
inline constexpr std::uint8_t kNearGoal = 8;      // near enough for its Gathering to matter
inline constexpr std::uint8_t kOnItsGround = 16;  // see Gathering
inline constexpr std::uint8_t kGoesRound = 32;    // the ground ahead is taken, so it looks for a way in to one side
inline constexpr std::uint8_t kHasNews =
    64;  // it has just stepped onto its ground, met a dead end, been carried off, or passed a waypoint
inline constexpr std::uint8_t kBacksOff = 128;  // to end a deadlock

// What a tick changes and the host reads. The host may rewrite it between ticks.
struct alignas(32) AgentState {
  Vec2 position;
  Vec2 velocity;
  float neighbour_reach = 0;      // where the next neighbour search starts looking; never changes its result
  float pace = 1;                 // the part of its preferred velocity that it has lately achieved
  std::uint16_t still_ticks = 0;  // under way: since it set its Mark. At rest: since it was disturbed
  std::uint16_t trying_ticks =
      0;  // under way: since it last kept a fair pace. At rest: on its way back to its own point
  Status status = Status::kAbsent;
  std::uint8_t connection = 0;  // not 0 where its field takes a link: 1 + FieldLink::heading_y
  std::uint8_t notes = 0;
  std::uint8_t floor = 0;
};

// A tick changes these two as well. Few stages read them, so they are kept apart.
struct alignas(8) Facing {
  Vec2 direction{1, 0};
};

struct alignas(8) Mark {
  Vec2 position;  // where it last made progress. For a disc of a moving obstacle, that obstacle's middle
};

inline constexpr int kLayerBits = 16;
inline constexpr int kAllLayers = (1 << kLayerBits) - 1;

using Faction = std::uint8_t;
inline constexpr int kFactions = 16;

// In a mask of what is heeded as a wall, the factions stand above the layers.
DW_SHARED constexpr std::uint32_t faction_bit(int faction) { return 1U << (kLayerBits + faction); }

// The discs of moving obstacles are nobody's enemies.
inline constexpr int kNoFaction = kFactions;

struct Hostility {
  std::uint32_t enemies[kFactions + 1]{};  // by faction: a bit for each that it is hostile to
  bool exists = false;                     // between any two

  bool operator==(const Hostility&) const = default;
};

// What only the host changes.
struct alignas(16) AgentTraits {
  std::uint64_t id = 0;
  float radius = 0;
  float max_speed = 0;
  Vec2 aim;  // a velocity or a place; see Mode
  union {
    float leftward = 0;  // see Mode::kObstacle
    float link_height;   // of its feet, while it is on a link
  };
  std::uint32_t plan = 0;
  float max_acceleration = 0;  // 0 is no limit
  std::uint16_t layers = 1;
  std::uint16_t avoids = kAllLayers;
  std::uint8_t priority = 0;
  Faction faction = 0;
  bool on_link = false;  // the host carries it, and no stage sees it
  bool flies = false;
  std::uint8_t temperament = 0;  // 0 for a unit. A pedestrian's is drawn from its id; see stride.h
  std::uint32_t group : 24 = 0;  // for the host alone; see Roster
};

// Pedestrians who come to stand together keep this many summed radii apart, where there is room.
inline constexpr float kStandingRadii = 1.5F;

// Of the disc that it takes up in a crowd at rest.
DW_SHARED float standing_radius(const AgentTraits& traits) {
  return traits.temperament != 0 && !traits.flies ? kStandingRadii * traits.radius : traits.radius;
}

enum class GoalKind : std::uint8_t { kPoint, kCircle, kBox, kPolygon };

struct alignas(16) Goal {
  GoalKind kind = GoalKind::kPoint;
  Vec2 min;  // of a box; also a point, or a circle's centre
  Vec2 max;
  float radius = 0;
  Range corners;  // of a polygon, in the table of goal corners
  Band band;
};

enum class Mode : std::uint8_t {
  kRest,
  kHome,  // at rest, but goes back to `aim` when shoved off it
  kHold,
  kDrive,     // at the velocity `aim`
  kObstacle,  // the same, but through walls: one disc of a moving obstacle, `leftward` of its middle
  kSteer,     // wishes for the velocity `aim`
  kField,     // `aim` is where it rejoins the field if it strays
  kRoute,     // by its Waypoint
};

// These take lanes of the enum, or one.
template <class I>
DW_SHARED auto has_goal(I mode) {
  return is(mode, Mode::kField) || is(mode, Mode::kRoute);
}
DW_SHARED bool has_goal(Mode mode) { return has_goal(static_cast<int>(mode)); }

template <class I>
DW_SHARED auto is_under_way(I status) {
  return is(status, Status::kMoving) || is(status, Status::kPartial) || is(status, Status::kStuck);
}
DW_SHARED bool is_under_way(Status status) { return is_under_way(static_cast<int>(status)); }

template <class I>
DW_SHARED auto has_settled(I status) {
  return is(status, Status::kArrived) || is(status, Status::kUnreachable);
}
DW_SHARED bool has_settled(Status status) { return has_settled(static_cast<int>(status)); }

inline constexpr std::int32_t kMostSeniority = (1 << 20) - 1;
// That of all who chase or are engaged, which no order has. So they give way to those who are under orders.
inline constexpr std::int32_t kFightSeniority = 1;

// How the agents that share it find their preferred velocity.
struct alignas(16) Plan {
  Mode mode = Mode::kRest;
  bool partial = false;         // the goal stands in for one that has no route
  bool stays = false;           // the agents stop at the goal, and so brake for it
  bool gathers = false;         // they share the ground round it
  std::int32_t seniority = 0;   // names the order, or all those to one place; higher is older
  Range goals;                  // any one will do
  std::uint32_t field = 0;      // where the field's tiles start in the directory
  std::uint32_t gathering = 0;  // the row of the first goal's, if they gather
  float top_speed = kHuge;      // of a formation: that of its slowest
  std::uint32_t leg = 0;        // 1 more than the row of its Leg, if the goal is only a waypoint
};

// The way to a waypoint.
struct alignas(16) Leg {
  float passes_within = 0;    // of it, by walking
  bool keeps_places = false;  // each has a Place in the group, and the rest is for that
  bool holds_shape = false;   // they are drawn to their places on the way, and do not only aim for them at the waypoint
  bool stops = false;         // there
  float near = 0;   // from this far off the waypoint they head for their places round it. With 0, they never do
  float slack = 0;  // one that is this far from its place is there
  Vec2 goal;        // the waypoint's middle
  Vec2 middle;      // of the group, where it now is
  Vec2 velocity;    // of that
  float pace = 1;   // the part of its top speed at which that goes on
};

struct alignas(8) Place {
  Vec2 offset;  // from its group's middle
};

// One that has arrived has been carried off once it has been shoved this many radii.
inline constexpr float kRadiiCarried = 8;

// The part of their range that followers come inside it, to let others in behind them.
inline constexpr float kMostInsideRange = 0.125F;

// The ground that all who are bound for one goal need, as a distance by walking. It is never more than a guess: the
// host widens it if it fills up while some are left outside.
struct alignas(16) Gathering {
  float reach = 0;           // of that ground, from the goal's edge, or from the centre of an agent that they follow
  float spread = 0;          // the radius of a disc that would hold them all; 0 for one agent
  float range = 0;           // of a follow, and then never 0
  bool is_restless = false;  // the goal has just moved, so nobody settles short of it
  bool is_filling = false;   // somebody has just stepped onto the ground
  bool is_passed = false;    // those who arrive are sent on at once, so no pile forms
  Vec2 lean;                 // the mean direction in which they have done that
  Vec2 heart;                // of the pile. It starts on the far side, and comes back to the goal as the pile grows
  float heart_height = 0;    // in the air
  float core = 0;            // the pile's radius, with room for the next few
  float pull = 0;            // from 0, where each walks straight on, to 1, where all make for the heart or the far side
  float depth = 0;           // how far into an area those in front go, to leave room for those still to come
  float patience = 0;        // how far one goes round the pile before it takes the ground to be full
  float near = 0;            // how far from the goal any of this matters yet
};

// An edge of an obstacle, with open ground on its right. A circle is a wall of no length and some thickness.
struct Wall {
  Vec2 a;
  Vec2 b;
  Vec2 before;  // the direction of the edge that ends at a
  Vec2 after;   // the direction of the edge that starts at b
  float thickness = 0;
  // 0 stops everyone. Otherwise it stops only those that heed it: a holding agent has its layers here, and a barred
  // area the bits of the factions that it bars.
  std::uint32_t layers = 0;
  Band band;  // it is no wall to those on a floor that passes over or under it
};

// One cell of one floor.
struct alignas(8) Tread {
  float height = 0;  // if it is not there, that of a nearby cell of the floor
  bool is_there = false;
};

// A bucket of cells lists the walls near it, nearest first.
struct alignas(8) WallRef {
  float distance = 0;  // no point of the bucket is nearer to the wall than this
  std::uint32_t wall = 0;
};

inline constexpr int kBucketShift = 2;
inline constexpr int kBucketSide = 1 << kBucketShift;
inline constexpr int kBucketsPerSide = kTileSide / kBucketSide;
inline constexpr int kTileBuckets = kBucketsPerSide * kBucketsPerSide;

// The same for every agent in a tick.
struct TickSettings {
  Grid grid;
  int agent_count = 0;  // the handles that are not kAbsent, less the flyers
  float tick_rate = 30;
  bool crowd_rules = true;  // false is plain ORCA
  bool has_links = false;   // or breaches
  bool has_breaches = false;
  bool has_conducts = false;
  bool has_pedestrians = false;  // never with plain ORCA
  float agent_horizon = 0;
  float wall_horizon = 0;
  float sight = 0;  // how far off a neighbour can be
  float top_speed = 0;
  float largest_radius = 0;
  float mean_radius = 0;
  AirSettings air;
  WaySettings ways;
  Hostility hostility;

  bool operator==(const TickSettings&) const = default;
};

}  // namespace droveway
