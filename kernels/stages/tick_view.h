#pragma once

#include <cstdint>

#include "kernels/records.h"

namespace droveway {

inline constexpr int kMaxNeighbours = 10;
inline constexpr int kContactRounds = 8;
// Overlap up to this part of a pair's summed radii is left alone, so that a packed crowd can come to rest.
inline constexpr float kContactSlop = 0.002F;

// What an agent's neighbours see of it. Read as two quads.
struct alignas(16) Body {
  Vec2 position;
  Vec2 velocity;
  float radius;
  float to_go;          // the cost to its goal; negative once it has arrived. See also Mode::kObstacle
  std::int32_t rank;    // see right_of_way.h
  std::int32_t layers;  // its own, and above them those that it avoids
};

// The bits of Intent::flags.
inline constexpr std::int32_t kIsStray = 1;
inline constexpr std::int32_t kIsStuck = 2;
inline constexpr std::int32_t kInQueue = 4;  // it is at a narrow place, or waits behind one who is
inline constexpr std::int32_t kWatchesTraffic = 8;
inline constexpr std::int32_t kMeetsTraffic = 16;
// Above these stands its faction_bit.

struct alignas(16) Intent {
  Vec2 preferred_velocity;
  float max_speed;
  float neighbour_reach;
  Vec2 corner;       // the place beside a wall that it is about to pass; kHuge if there is none
  float max_change;  // of velocity, in one tick
  std::int32_t flags;
};

// Where an agent is, and the move that it has in mind for this tick.
struct alignas(16) Trial {
  Vec2 position;
  Vec2 shift;
};

// The two nearest walls, as the contact rounds see them. An unused one has a zero normal.
struct alignas(16) NearWalls {
  Vec2 normals[2];
  float gaps[2];
  float unused[2];
};

struct Contacts {
  std::uint8_t count;  // how many of its first neighbours it could touch in this tick
  bool in_queue;
  std::uint16_t wins;  // a bit for each over which it has right of way
};

// Agents are sorted into horizontal strips, and by x within a strip. Nothing is sized by the map's area.
struct Strips {
  Vec2 origin;
  float per_metre_y = 1;
  float per_metre_x = 1;
  int count = 1;
  int column_bits = 0;
  int key_bits = 0;  // enough for every key, that of absent agents too
};

// Who is heading east, north, west and south in one square.
struct alignas(16) Traffic {
  std::uint32_t orders[4];
  std::uint32_t layers[4];
};

struct TrafficGrid {
  float square_size = 1;
  int columns = 0;
  int rows = 0;
  int squares = 0;  // that are stored: a power of two
};

struct GoalsView {
  const Goal* goals;
  const Vec2* corners;
};

struct WallsView {
  Grid grid;
  const Wall* walls;
  const WallRef* refs;
  const Range* buckets;
  std::uint32_t planned_for = kAllLayers;  // the walls that a way must keep clear of; see `blocks`
};

// All that the stages read and write, in the memory of whichever back end runs them.
struct TickView {
  TickSettings settings;
  Strips strips;
  TrafficGrid traffic_grid;
  WallsView ground;
  const Plan* plans;
  GoalsView goals;
  const std::int32_t* field_directory;
  const FieldTile* field_tiles;

  // By handle.
  AgentState* states;
  const AgentTraits* traits;

  // By slot: an agent's place in this tick's sorted order.
  const std::uint32_t* keys;
  const Handle* handles;
  Body* bodies;
  Intent* intents;
  std::uint32_t* disturbed;  // not 0 if a neighbour has woken it
  std::int32_t* neighbours;  // the kth of a slot is at k * neighbour_stride + slot; the slot itself if there is none
  int neighbour_stride;
  Contacts* contacts;
  NearWalls* near_walls;
  Trial* trials[2];  // contact rounds go back and forth; the first holds the result

  std::int32_t* strip_starts;  // by strip, and one more
  Traffic* traffic;            // must be zero when the tick starts
};

}  // namespace droveway
