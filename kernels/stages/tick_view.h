#pragma once

#include <cstdint>

#include "kernels/core/rows.h"
#include "kernels/records.h"

namespace droveway {

inline constexpr int kMaxNeighbours = 10;
inline constexpr int kContactRounds = 10;  // even, so that the last one writes the trials
// Overlap up to this part of a pair's summed radii is left alone, so that a packed crowd can come to rest.
inline constexpr float kContactSlop = 0.002F;
// Several pushes from one side would overshoot if they were simply added.
inline constexpr float kContactDamping = 0.7F;
inline constexpr float kLeastRestingSpeed = 0.01F;  // a resting agent ignores slighter pushes
// A facing eases toward its target, at no more than its turn rate.
inline constexpr float kTurnEasePerSecond = 12;

// Where an agent is, and how it moves: by its velocity, or by the shift that it has in mind for this tick.
struct alignas(16) Motion {
  Vec2 position;
  Vec2 change;
};

// Who an agent is to its neighbours.
struct alignas(16) Body {
  float radius;
  float to_go;          // of two with one order, the lower is in front. See also Mode::kObstacle
  std::int32_t rank;    // see right_of_way.h
  std::int32_t layers;  // its own, and above them those that it avoids
};

// What its neighbours know of its wishes.
struct alignas(16) Intent {
  Vec2 preferred_velocity;
  // The place beside a wall that it is about to pass; kHuge if there is none. With kFollows it is its target's centre.
  Vec2 corner;
};

// The bits of TickView::flags, above those of AgentState::notes. Here kInQueue is also set at the narrow place itself.
inline constexpr std::int32_t kIsPedestrian = kHasNews;  // a note that no stage reads
inline constexpr std::int32_t kIsStuck = 1 << 8;
inline constexpr std::int32_t kWatchesTraffic = 1 << 9;  // it is under way to a goal
inline constexpr std::int32_t kIsAwake = 1 << 10;
inline constexpr std::int32_t kIsSlowed = 1 << 11;     // it counts toward congestion
inline constexpr std::int32_t kIsJammed = 1 << 12;     // it hardly gets on, and so does not press on another like it
inline constexpr std::int32_t kIsDisc = 1 << 13;       // of a moving obstacle
inline constexpr std::int32_t kFollows = 1 << 14;      // and is near its target
inline constexpr std::int32_t kIsFarEnough = 1 << 15;  // into its ground
inline constexpr std::int32_t kIsStalled = 1 << 16;    // it has got nowhere for a moment
inline constexpr std::int32_t kBrakes = 1 << 17;       // it is under way, with limited acceleration
// If it meets the pile where it is, it looks for room on this side.
inline constexpr std::int32_t kLooksLeft = 1 << 18;
inline constexpr std::int32_t kLooksRight = 1 << 19;
inline constexpr std::int32_t kHasTurned = 1 << 20;  // its conduct has given it this tick's facing
inline constexpr std::int32_t kTurnsToGo = 1 << 21;  // it has to face its way before it can set off
inline constexpr std::int32_t kFights = 1 << 22;     // it chases or is engaged, and its order is set aside
inline constexpr std::int32_t kPresses = 1 << 23;    // it wants the room ahead, to get into range or for another to
inline constexpr std::int32_t kIsOnLeg = 1 << 24;    // its goal is only a waypoint
inline constexpr std::int32_t kHasPassed = 1 << 25;  // it has come near enough to that
// The highest bits hold its faction, or kNoFaction.
inline constexpr int kFactionShift = 26;

// An agent that achieves this part of its wish is not held up.
inline constexpr float kFreePace = 0.85F;
// One that achieves less than this is getting nowhere.
inline constexpr float kPoorPace = 0.35F;

// The bits of Own::contacts. The lowest ten are set for the neighbours over which it has right of way.
inline constexpr std::int32_t kTouchesWall = 1 << kMaxNeighbours;  // or could, in this tick
inline constexpr std::int32_t kQueues = 2 << kMaxNeighbours;
// Above those: how many of its first neighbours it could touch in this tick.
inline constexpr int kContactCountShift = kMaxNeighbours + 2;

// The bits of Own::findings, besides kGoesRound and kBacksOff.
inline constexpr std::uint8_t kSeesRest = 1;   // some neighbour is not under way
inline constexpr std::uint8_t kMeetsPile = 2;  // it touches one ahead that has settled at its goal

// What the stages pass on about an agent, and no neighbour reads.
struct alignas(16) Own {
  float max_speed;
  float max_change;  // of velocity, in one tick
  float neighbour_reach;
  std::uint16_t contacts;
  Faction faction;
  std::uint8_t findings;
};

// What an agent makes of its preferred velocity, given who and what is round it. A unit leaves it as it is.
struct alignas(16) Stride {
  Vec2 velocity;
  std::int32_t temperament;
  std::int32_t near_count;  // of its neighbours. It looks farther than ORCA needs to
};

// Of TickView::factions.
inline constexpr int kSlotsPerWord = 32;

// For TickView::disturbed and stirred.
inline constexpr int kZeroedBytesPerSlot = 3;

// Ten slots of 24 bits; see neighbour_list.h.
struct alignas(32) NeighbourList {
  std::uint32_t words[8];
};

// Agents are sorted into horizontal strips, and by x within a strip. Nothing is sized by the map's area.
// Giants follow in taller strips of their own, so that a search for the others need not allow for their size.
// Flyers come last, in theirs.
struct Strips {
  Vec2 origin;
  float per_metre_y = 1;
  float per_metre_x = 1;
  float giant_above = kHuge;  // a radius
  int giant_shift = 0;        // their strips are 2 to this power times as tall
  int ordinary_count = 1;
  int ground_count = 1;
  int air_shift = 0;
  int count = 1;
  int column_bits = 0;
  int key_bits = 0;  // enough for every key, that of absent agents too
};

// Who is heading one way in one square.
struct alignas(8) Traffic {
  std::uint32_t orders;
  std::uint16_t layers;
  std::uint16_t tracks;  // a bit for each strip of the square, along that way, that they need
};

struct TrafficGrid {
  float square_size = 1;
  int columns = 0;
  int rows = 0;
  int squares = 0;  // that are stored
  int wrap = -1;    // the mask that takes a square to one of those
};

struct GoalsView {
  const Goal* goals;
  const Vec2* corners;
};

// Which walls count for someone.
struct Heeds {
  std::uint32_t layers = 0;  // those whose holding agents do, and above them the factions whose barred areas do
  float height = 0;          // of the ground under it

  bool operator==(const Heeds&) const = default;
};

struct WallsView {
  Grid grid;
  const Wall* walls;
  const WallRef* refs;
  const Range* buckets;
  Heeds planned_for{kAllLayers};  // the walls that a way must keep clear of
};

// A flyer, as the flyers' stages pass it on.
struct alignas(16) Airborne {
  Vec3 position;
  float radius;
  Vec3 velocity;
  float to_go;  // these three are as in Body
  std::int32_t rank;
  std::int32_t layers;
  std::uint32_t row;
  std::int32_t faction;
  Vec3 shifts[2];                           // that it has in mind, before even and odd contact rounds
  std::int32_t neighbours[kMaxNeighbours];  // nearest first; where there are too few, its own place fills in
};

struct AirView {
  const std::uint32_t* rows;
  Flight* flights;
  const Course* courses;
  Airborne* sorted;
};

// All that the stages read and write, in the memory of whichever back end runs them.
struct TickView {
  TickSettings settings;
  Strips strips;
  TrafficGrid traffic_grid;
  WallsView ground;
  const Tread* treads;
  const Plan* plans;
  GoalsView goals;
  const Gathering* gatherings;
  const Leg* legs;
  const Place* places;
  const std::int32_t* field_directory;
  const FieldTile* field_tiles;
  CongestionView congestion;
  GapsView gaps;
  SpeedsView speeds;
  const WayAhead* ways;
  const Hunt* hunts;
  const Shortcut* shortcuts;
  QuarryTile* quarry_tiles;

  // By handle.
  int handle_count;
  AgentState* states;
  Facing* facings;
  Mark* marks;
  const AgentTraits* traits;
  Waypoint* waypoints;
  const Conduct* conducts;
  Reaction* reactions;

  // By slot: an agent's place in this tick's sorted order.
  const std::uint32_t* keys;
  const Handle* handles;
  Motion* motions;  // with velocities, until the contact rounds take them as their second buffer
  Motion* trials;   // with shifts
  Body* bodies;
  float* heights;  // only with stacked floors
  Intent* intents;
  Own* own;
  Stride* strides;  // only with pedestrians
  NeighbourList* neighbours;
  std::int32_t* flags;
  // These must be zero when the tick starts.
  std::uint8_t* disturbed;   // not 0 if a neighbour has woken it
  std::uint8_t* stirred[2];  // for even and odd contact rounds: the last one that has to look at it

  std::uint32_t* factions;     // for each kSlotsPerWord slots, a bit for each faction among them; only with conducts
  std::int32_t* strip_starts;  // by strip, and one more
  Traffic* traffic;            // east, north, west and south for each square; must be zero when the tick starts

  AirView air;
  bool has_one_thread = false;  // and so needs no atomics
};

}  // namespace droveway
