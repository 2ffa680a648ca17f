#pragma once

#include <cstdint>

#include "kernels/records.h"

namespace droveway {

inline constexpr int kMaxNeighbours = 10;
inline constexpr int kContactRounds = 8;

// What an agent's neighbours see of it. Read as two quads.
struct alignas(16) Body {
  Vec2 position;
  Vec2 velocity;
  float radius;
  float to_go;        // the cost to its goal; negative once it has arrived
  std::int32_t rank;  // see right_of_way.h
  Handle handle;
};

struct alignas(16) Intent {
  Vec2 preferred_velocity;
  float max_speed;
  float neighbour_reach;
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

// Agents are sorted into horizontal strips, and by x within a strip. Nothing is sized by the map's area.
struct Strips {
  Vec2 origin;
  float per_metre_y = 1;
  float per_metre_x = 1;
  int count = 1;
  int column_bits = 0;
  int key_bits = 0;  // enough for every key, that of absent agents too
};

struct WallsView {
  Grid grid;
  const Wall* walls;
  const WallRef* refs;
  const Range* buckets;
};

// All that the stages read and write, in the memory of whichever back end runs them.
struct TickView {
  TickSettings settings;
  Strips strips;
  WallsView ground;
  const Plan* plans;
  const Vec2* goal_corners;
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
  std::uint8_t* strays;
  std::int32_t* neighbours;  // the kth of a slot is at k * neighbour_stride + slot; the slot itself if there is none
  int neighbour_stride;
  std::uint8_t* contact_counts;  // how many of its first neighbours it could touch in this tick
  NearWalls* near_walls;
  Trial* trials[2];  // contact rounds go back and forth; the first holds the result

  std::int32_t* strip_starts;  // by strip, and one more
};

}  // namespace droveway
