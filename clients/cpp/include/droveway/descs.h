/* Generated from the protos by clients/generate. Do not edit.
 *
 * A call for every command and query, and the settings of worlds, levels and views. Each takes a description, which
 * mirrors the message of the same name. Make one with DW_DESC, which sets its struct_size. A null pointer is unset.
 *
 *   dw_send_set_area(world, DW_DESC(DwSetAreaDesc, .id = 1, .shape = &swamp, .cost = &(float){4}));
 */
#ifndef DROVEWAY_DESCS_H
#define DROVEWAY_DESCS_H

/* clang-format off */
/* NOLINTBEGIN */
#include "droveway/basics.h"

#ifdef __cplusplus
extern "C" {
#else
#define DW_DESC(Type, ...) (&(Type){.struct_size = sizeof(Type), __VA_ARGS__})
#endif

typedef enum DwCause {
  DW_CAUSE_UNSPECIFIED = 0, DW_CAUSE_NONE = 1, DW_CAUSE_NO_ORDER = 2, DW_CAUSE_ARRIVED = 3,
  DW_CAUSE_TOLD_TO_STAND = 4, DW_CAUSE_WAITING_FOR_BUDGET = 5, DW_CAUSE_NO_ROUTE = 6, DW_CAUSE_TOO_WIDE = 7,
  DW_CAUSE_BLOCKED = 8, DW_CAUSE_OBSTACLE = 9, DW_CAUSE_UNKNOWN_AGENT = 10, DW_CAUSE_ENGAGED = 11,
  DW_CAUSE_AT_OBSTACLE = 12
} DwCause;
typedef enum DwRefusalCode {
  DW_REFUSAL_UNSPECIFIED = 0, DW_REFUSAL_INVALID_VALUE = 1, DW_REFUSAL_UNKNOWN_ID = 2, DW_REFUSAL_DUPLICATE_ID = 3,
  DW_REFUSAL_NO_ROOM = 4, DW_REFUSAL_OVER_LIMIT = 5
} DwRefusalCode;
typedef enum DwGait {
  DW_GAIT_UNSPECIFIED = 0, DW_GAIT_UNIT = 1, DW_GAIT_PEDESTRIAN = 2
} DwGait;
typedef enum DwPlanner {
  DW_PLANNER_UNSPECIFIED = 0, DW_PLANNER_FLOW_FIELD = 1, DW_PLANNER_A_STAR = 2
} DwPlanner;
typedef enum DwRelation {
  DW_RELATION_UNSPECIFIED = 0, DW_RELATION_NEUTRAL = 1, DW_RELATION_HOSTILE = 2
} DwRelation;
typedef enum DwWinding {
  DW_WINDING_UNSPECIFIED = 0, DW_WINDING_COUNTERCLOCKWISE = 1, DW_WINDING_CLOCKWISE = 2
} DwWinding;
typedef enum DwAvoidance {
  DW_AVOIDANCE_UNSPECIFIED = 0, DW_AVOIDANCE_CROWD = 1, DW_AVOIDANCE_PLAIN_ORCA = 2
} DwAvoidance;
typedef enum DwSharing {
  DW_SHARING_UNSPECIFIED = 0, DW_SHARING_BIASED = 1, DW_SHARING_EQUAL = 2, DW_SHARING_PROGRESSIVE = 3
} DwSharing;
typedef enum DwImageKind {
  DW_IMAGE_KIND_UNSPECIFIED = 0, DW_IMAGE_KIND_MASK = 1, DW_IMAGE_KIND_COSTS = 2, DW_IMAGE_KIND_HEIGHTS = 3
} DwImageKind;
typedef enum DwColumn {
  DW_COLUMN_UNSPECIFIED = 0, DW_COLUMN_ID = 1, DW_COLUMN_POSITION = 2, DW_COLUMN_VELOCITY = 3, DW_COLUMN_STATUS = 4,
  DW_COLUMN_FACING = 5, DW_COLUMN_TARGET = 6
} DwColumn;

/* Makes a shape solid. Routes through it are planned again, and agents under it are pushed out. */
typedef struct DwAddObstacleDesc {
  size_t struct_size;
  /* The caller's own id, not in use by another obstacle. Obstacle ids are separate from agent ids. */
  uint64_t id;
  /* A box, circle, polygon or sphere. Required. */
  const DwShape* shape;
  /* In metres per second. Unless it is unset or zero, the obstacle starts as a moving one: see MoveObstacle. */
  const DwVec3* velocity;
  /* The caller's own number for this kind of obstacle, for SetProfile.ignored to refer to. */
  uint32_t kind;
  /* Lets planners lead walkers through it, for this many metres of plain ground on top of the walk, up to 16,384
   * cells. It stays solid: they walk up to it and wait, still moving, with EVENT_KIND_AT_OBSTACLE, until the game
   * removes it. Unset means that it cannot be broken. Queries and flyers always take it for solid. */
  const float* break_cost;
} DwAddObstacleDesc;

/* Takes an obstacle away. Its id may then be used again. */
typedef struct DwRemoveObstacleDesc {
  size_t struct_size;
  /* As given to AddObstacle. */
  uint64_t id;
} DwRemoveObstacleDesc;

/* Seeded places in an area, clear of walls, of each other and of the agents already there. */
typedef struct DwScatterDesc {
  size_t struct_size;
  /* How many agents. If they do not all fit, the command is refused. */
  uint32_t count;
  /* Where they stand. Required. */
  const DwShape* area;
  /* The same seed in the same world gives the same places. */
  uint64_t seed;
} DwScatterDesc;

/* Adds idle agents of one size and speed. Give either positions or scatter. */
typedef struct DwSpawnDesc {
  size_t struct_size;
  /* The agents take the ids first_id, first_id + 1, and so on. None may be in use. */
  uint64_t first_id;
  /* The group that they join, at most 256 bytes. Empty means none. */
  const char* group;
  /* From 0.01 m to 32 cells. */
  float radius;
  /* In metres per second. */
  float max_speed;
  /* One agent is centred on each. */
  const DwVec3* positions;
  size_t positions_count;
  /* Lets the world choose the places. */
  const DwScatterDesc* scatter;
  /* From 0, the default, to 255. Of two agents that meet, the higher has right of way. */
  const uint32_t* priority;
  /* In metres per second squared. Unset or 0 means no limit. */
  const float* max_acceleration;
  /* The avoidance layers that the agents are on, as 16 bits. Unset means 1. */
  const uint32_t* layers;
  /* The layers that they avoid, as 16 bits. Unset means all; with 0 they avoid only walls. */
  const uint32_t* avoids;
  /* From 0, the default, to 15. It decides which areas and links are open to them, and what ground costs. */
  const uint32_t* faction;
  /* They are balls that fly, for good. They take the same orders, and meet only other flyers. One with no z starts
   * on the ground. */
  bool flies;
  /* One for each of `positions`, in place of `radius`. */
  const float* radii;
  size_t radii_count;
  /* One for each of `positions`, in place of `max_speed`. */
  const float* max_speeds;
  size_t max_speeds_count;
  /* How fast they turn, in radians a second, from 0.01 to 1,000. Unset means 8. */
  const float* turn_rate;
  /* They travel only the way that they face, as a tank does, and so turn before they set off. */
  const bool* moves_forward;
  /* How they walk. Flyers ignore it. */
  DwGait gait;
  uint8_t reserved[4];
} DwSpawnDesc;

/* Takes agents out of the world at once. */
typedef struct DwDespawnDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
} DwDespawnDesc;

/* Ranks square to Move.facing, centred on the goal. The agents march in them at the pace of the slowest, narrow
 * where they must, and form up again beyond. Places are dealt so that few paths cross. */
typedef struct DwFormationDesc {
  size_t struct_size;
  /* How many stand side by side. Unset makes it about twice as wide as it is deep. */
  uint32_t columns;
  /* From centre to centre, and at least the largest agent's width. Unset means one and a half times that. */
  float spacing;
} DwFormationDesc;

/* Orders agents to a goal, in place of any order that they had. */
typedef struct DwMoveDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* An agent has reached it when its centre is inside, or within its own radius of a point. Required. */
  const DwShape* goal;
  /* Each agent leaves the world as it reaches the goal. Otherwise the agents gather round it. */
  bool remove_on_arrival;
  /* Unset lets the world choose. Flyers ignore it. */
  DwPlanner planner;
  /* More goals, up to 256 with the first. Each agent makes for whichever is nearest by its route. */
  const DwShape* other_goals;
  size_t other_goals_count;
  /* Each agent takes its present offset from the group's middle, round the goal's middle. */
  bool keep_formation;
  /* How far a goal in a wall may be moved, to where the agents fit: see CommandResult.snapped_goal. If that is not
   * far enough, the command is refused. Unset means 5. */
  const float* snap_distance;
  /* For a player's order: it is planned in this tick whatever the budgets, and its searches go first. See Sharing.
   * */
  bool urgent;
  /* Which way the agents face once they have stopped. Its z is ignored. Unset leaves them as they came, or for a
   * formation means the straight way from the last waypoint, or from where they now are. */
  const DwVec3* facing;
  /* Up to 256 waypoints to pass first, in turn. Each agent gets EVENT_KIND_WAYPOINT at each, and does not stop. The
   * larger the group, the wider it passes. */
  const DwShape* via;
  size_t via_count;
  /* They go round `via` and the goal for ever, at the pace of the slowest, and keep together. With no `via`, they
   * go to and fro between the goal and where they now are. */
  bool patrol;
  /* Each agent starts on it when its present move or follow has ended, and any that were queued before. One that
   * has no such order, or is on patrol, starts at once. Up to 64 can wait. Any order that is not queued drops them
   * all. */
  bool queued;
  /* It needs one goal, and does not go with keep_formation. */
  const DwFormationDesc* formation;
} DwMoveDesc;

/* Drops the agents' order. They are idle, and give way to others. */
typedef struct DwStopDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
} DwStopDesc;

/* Orders agents to stand still and never yield. Routes and fields lead round them. */
typedef struct DwHoldDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
} DwHoldDesc;

/* Moves agents at a set velocity until their next order. They yield only to walls, and others avoid them. For
 * players and scripted bodies. */
typedef struct DwDriveDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* In metres per second, whatever max_speed is. Required. */
  const DwVec3* velocity;
} DwDriveDesc;

/* Gives agents a velocity to aim for until their next order. They still avoid each other and walls. */
typedef struct DwSteerDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* In metres per second. Required. */
  const DwVec3* preferred_velocity;
} DwSteerDesc;

/* Moves an obstacle, such as a barrel or a cart. While it moves, agents avoid it locally and nothing is planned
 * again. Once it has been still for World.settle_seconds it is part of the ground, and routes lead round it. */
typedef struct DwMoveObstacleDesc {
  size_t struct_size;
  /* As given to AddObstacle. */
  uint64_t id;
  /* Where it is at the end of this tick, for a game that sends poses. Unset leaves it where it is. A moving
   * obstacle is on one floor; with no z, it keeps to the ground that it is on. */
  const DwShape* shape;
  /* How it goes on from there until told otherwise, in metres per second. Unset means zero. */
  const DwVec3* velocity;
} DwMoveObstacleDesc;

/* Alters agents, which keep their orders. What is unset stays as it is. Each value is as in Spawn. */
typedef struct DwChangeDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* From 0.01 m to 32 cells. */
  const float* radius;
  /* In metres per second. */
  const float* max_speed;
  /* From 0 to 255. */
  const uint32_t* priority;
  /* In metres per second squared; 0 means no limit. */
  const float* max_acceleration;
  /* The avoidance layers that the agents are on, as 16 bits. */
  const uint32_t* layers;
  /* The layers that they avoid, as 16 bits. */
  const uint32_t* avoids;
  /* From 0 to 15. */
  const uint32_t* faction;
  /* In radians a second. */
  const float* turn_rate;
  /* They travel only the way that they face. */
  const bool* moves_forward;
  /* How they walk. */
  DwGait gait;
  uint8_t reserved[4];
} DwChangeDesc;

/* Puts agents somewhere else at once. They keep their orders, and their offsets from their middle. */
typedef struct DwTeleportDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* Where their middle goes. Required. */
  const DwVec3* position;
} DwTeleportDesc;

/* Orders agents to chase another, in place of any order that they had. They set off again whenever it moves away.
 * */
typedef struct DwFollowDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* The agent to chase. If it leaves the world, its followers get EVENT_KIND_TARGET_LOST. */
  uint64_t target_id;
  /* They wait this far from its centre by walking or flying, or beside it if that is farther. */
  float range;
  uint8_t reserved[4];
} DwFollowDesc;

/* Adds an area, or replaces the one with this id: a road, a swamp, or a gate that opens only for its owner. Agents
 * in an area that comes to bar them are pushed out. */
typedef struct DwSetAreaDesc {
  size_t struct_size;
  /* The caller's own id. Where areas overlap, the highest id sets the cost and the speed, and any of them can bar.
   * */
  uint64_t id;
  /* A box, circle or polygon. Required. */
  const DwShape* shape;
  /* Sways the choice of way. A multiple of plain ground's, from 0.25 to 15, in steps of 1/16. Unset means 1. */
  const float* cost;
  /* The caller's own number for this kind of ground, for SetProfile to refer to. */
  uint32_t kind;
  /* The factions that may enter. To the others it is an obstacle. Empty means all. */
  const uint32_t* open_to;
  size_t open_to_count;
  /* Multiplies the max_speed of walkers on it, from 0.0625 to 4. Planners divide the cost by it. Unset means 1. */
  const float* speed;
} DwSetAreaDesc;

/* Takes an area away. */
typedef struct DwRemoveAreaDesc {
  size_t struct_size;
  /* As given to SetArea. */
  uint64_t id;
} DwRemoveAreaDesc;

/* Says what one faction makes of every area of one kind, now and later. It replaces what was said before. */
typedef struct DwSetProfileDesc {
  size_t struct_size;
  /* From 0 to 15. */
  uint32_t faction;
  /* As given to SetArea or AddObstacle. */
  uint32_t kind;
  /* In place of each area's own cost. Unset leaves that. */
  const float* cost;
  /* The faction may not enter them. */
  bool barred;
  /* The faction's flyers pass through obstacles of this kind, which must not be 0. Its walkers do not. */
  bool ignored;
  /* In place of each area's own speed. Unset leaves that. */
  const float* speed;
} DwSetProfileDesc;

/* Adds a link, or replaces the one with this id: a ladder, a jump or a teleporter. An agent that takes it is
 * carried straight across, through walls and other agents, and finishes the crossing whatever becomes of the link.
 * */
typedef struct DwSetLinkDesc {
  size_t struct_size;
  /* The caller's own id. */
  uint64_t id;
  /* The middle of one end. It may touch a wall, but an end with no room for an agent is closed to it. Required. */
  const DwVec3* from;
  /* The middle of the other, at least a cell away; it may be straight up or down. Required. */
  const DwVec3* to;
  /* Of each end, square to the line between them, up to 256 cells. Agents cross side by side. Unset means one
   * place. */
  float width;
  /* What taking it counts for, in metres of plain ground, up to 32,768 cells. Unset means its length. */
  const float* cost;
  /* In seconds, up to 3,600; 0 is at once. Unset means its length at the agent's max_speed. */
  const float* duration;
  /* How many agents may be on it at once; the rest queue. Unset means no limit. */
  uint32_t capacity;
  /* It leads only from `from` to `to`. */
  bool one_way;
  /* It starts switched off. */
  bool off;
  /* The factions that may take it. Empty means all. */
  const uint32_t* open_to;
  size_t open_to_count;
} DwSetLinkDesc;

/* Opens or closes a link. */
typedef struct DwSwitchLinkDesc {
  size_t struct_size;
  /* As given to SetLink. */
  uint64_t id;
  /* Unset closes it. */
  bool on;
  uint8_t reserved[7];
} DwSwitchLinkDesc;

/* Takes a link away. */
typedef struct DwRemoveLinkDesc {
  size_t struct_size;
  /* As given to SetLink. */
  uint64_t id;
} DwRemoveLinkDesc;

/* A Steer with a velocity for each agent, in metres per second. The columns have one entry for each id, and may be
 * empty. An id that is there twice takes its last velocity. */
typedef struct DwSteerEachDesc {
  size_t struct_size;
  /* The agents to steer. */
  const uint64_t* ids;
  size_t ids_count;
  /* Along x. */
  const float* vx;
  size_t vx_count;
  /* Along y. */
  const float* vy;
  size_t vy_count;
  /* Upward, for flyers. It may be left out. */
  const float* vz;
  size_t vz_count;
} DwSteerEachDesc;

/* A Drive with a velocity for each agent, in metres per second. The columns have one entry for each id, and may be
 * empty. An id that is there twice takes its last velocity. */
typedef struct DwDriveEachDesc {
  size_t struct_size;
  /* The agents to drive. */
  const uint64_t* ids;
  size_t ids_count;
  /* Along x. */
  const float* vx;
  size_t vx_count;
  /* Along y. */
  const float* vy;
  size_t vy_count;
  /* Upward, for flyers. It may be left out. */
  const float* vz;
  size_t vz_count;
} DwDriveEachDesc;

/* A Move of each agent to a point of its own. The columns have one entry for each id, and may be empty. An id that
 * is there twice goes to its last point. */
typedef struct DwMoveEachDesc {
  size_t struct_size;
  /* The agents to send. */
  const uint64_t* ids;
  size_t ids_count;
  /* Of each one's point. */
  const float* x;
  size_t x_count;
  /* Of each one's point. */
  const float* y;
  size_t y_count;
  /* Picks a floor, or a flyer's height. It may be left out. */
  const float* z;
  size_t z_count;
  /* As in Move. */
  bool remove_on_arrival;
  /* As in Move, but the result does not say which points were moved. One that cannot be refuses the whole command.
   * */
  const float* snap_distance;
  /* As in Move. */
  bool urgent;
  uint8_t reserved[7];
} DwMoveEachDesc;

/* Says how two factions stand to each other. It holds both ways. */
typedef struct DwSetRelationDesc {
  size_t struct_size;
  /* From 0 to 15. */
  uint32_t faction;
  /* Another, from 0 to 15. */
  uint32_t other_faction;
  /* Required. */
  DwRelation relation;
  uint8_t reserved[4];
} DwSetRelationDesc;

/* Turns agents without moving them, and leaves their orders alone. They keep to it until their next move, follow or
 * stop, so one that is walking goes sideways or backwards. Give either a direction or a target. */
typedef struct DwFaceDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* Of any length but zero. Its z is ignored. */
  const DwVec3* direction;
  /* An agent to keep facing, for as long as it is in the world. */
  const uint64_t* target_id;
} DwFaceDesc;

/* Shoves agents, and leaves their orders alone. The shove fades in half a second, so it carries them a quarter of a
 * second's worth. Walls and bodies stop it, and shoves add up. Agents that hold, have no speed or are on a link
 * stay put. */
typedef struct DwPushDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* In metres per second. Only flyers heed its z. Required. */
  const DwVec3* velocity;
} DwPushDesc;

/* Gives every agent near a point a Push away from it. A wall between them shelters a walker. */
typedef struct DwBlastDesc {
  size_t struct_size;
  /* With no z it is on the lowest floor. Required. */
  const DwVec3* center;
  /* How far from there it reaches, to an agent's centre. */
  float radius;
  /* Of the shove at the centre, in metres per second. It falls evenly to 0 at the radius. */
  float speed;
} DwBlastDesc;

/* A standing rule beside the order. An agent breaks off for the nearest hostile within `sight`, closes to `range`,
 * and stands facing it with STATUS_ENGAGED. With none left, it takes up its order again. Holding and driven agents
 * take targets, but do not go to them. Damage is the game's own business. */
typedef struct DwEngageDesc {
  size_t struct_size;
  /* Required. */
  const DwAgents* agents;
  /* How far off it goes after a hostile, by walking, between their edges. 0 ends the rule. */
  float sight;
  /* How near it has to be, in a straight line between their edges. A hostile that is in range counts even if there
   * is no way to it. It may not be more than `sight`. */
  float range;
  /* A hostile is in range only if no wall is between them. */
  bool needs_line_of_sight;
  uint8_t reserved[7];
} DwEngageDesc;

/* The walker, real or imagined, that a query is for. Holding agents are obstacles to it, and congestion is left
 * out. The first query for a radius and faction takes a pass over the map. The last eight are kept, and one call
 * may name no more than eight, raycasts aside. */
typedef struct DwAskerDesc {
  size_t struct_size;
  /* From 0.01 m to 4 cells, or to the radius of the largest agent so far. */
  float radius;
  /* From 0 to 15. */
  uint32_t faction;
} DwAskerDesc;

/* Finds a whole route. If there is none, Answer.found is unset and the path leads to the nearest place. */
typedef struct DwFindPathDesc {
  size_t struct_size;
  /* Required. */
  const DwAskerDesc* asker;
  /* Moved to the nearest place that fits, if it is in a wall. Required. */
  const DwVec3* from;
  /* Required. */
  const DwVec3* to;
  /* Each corner becomes a curve that starts up to this far before it, where there is room. Unset leaves them sharp.
   * */
  float corner_rounding;
  uint8_t reserved[4];
} DwFindPathDesc;

/* Says in Answer.found whether there is a route, with no search. */
typedef struct DwIsReachableDesc {
  size_t struct_size;
  /* Required. */
  const DwAskerDesc* asker;
  /* As in FindPath. Required. */
  const DwVec3* from;
  /* Required. */
  const DwVec3* to;
} DwIsReachableDesc;

/* Gives the point itself if an agent fits there, or else about the nearest place where it does. */
typedef struct DwNearestPointDesc {
  size_t struct_size;
  /* Required. */
  const DwAskerDesc* asker;
  /* Required. */
  const DwVec3* point;
} DwNearestPointDesc;

/* Slides a disc along a line, following the ground. Answer.point is where it stops, and Answer.found is set if a
 * wall stopped it. Agents and moving obstacles do not stop it. */
typedef struct DwRaycastDesc {
  size_t struct_size;
  /* Its radius may be 0, for a ray. Unset is a ray of faction 0. */
  const DwAskerDesc* asker;
  /* Required. */
  const DwVec3* from;
  /* Required. */
  const DwVec3* to;
} DwRaycastDesc;

/* Picks a place that can be reached, evenly by area. If 256 draws a floor find none, it gives the start. */
typedef struct DwRandomPointDesc {
  size_t struct_size;
  /* Required. */
  const DwAskerDesc* asker;
  /* As in FindPath. Required. */
  const DwVec3* from;
  /* The same seed on the same map gives the same place. */
  uint64_t seed;
  /* How far from the start it may be, in a straight line. Unset means anywhere. */
  const float* within;
} DwRandomPointDesc;

/* Lists the agents whose centres are in an area. A sphere, or a shape with a z and a height, is a volume that must
 * hold the agent's z too. Refused once the call's answers hold a million ids. */
typedef struct DwAgentsInDesc {
  size_t struct_size;
  /* A box, circle or polygon. Required. */
  const DwShape* area;
  /* Only agents of these factions. Empty means all. */
  const uint32_t* factions;
  size_t factions_count;
} DwAgentsInDesc;

/* The agents whose centres are nearest to a point in a straight line, walls or no walls. */
typedef struct DwNearestAgentsDesc {
  size_t struct_size;
  /* With no z, heights are ignored. Required. */
  const DwVec3* point;
  /* At most this many, up to 4,096. Unset means 1. */
  uint32_t count;
  /* None that is farther off than this. Unset means anywhere. */
  const float* within;
  /* Only agents of these factions. Empty means all. */
  const uint32_t* factions;
  size_t factions_count;
} DwNearestAgentsDesc;

/* A rectangle with its sides along the axes. */
typedef struct DwBoxDesc {
  size_t struct_size;
  /* The corner with the least x and y. Required. */
  const DwVec3* min;
  /* The corner with the greatest x and y. Required. */
  const DwVec3* max;
} DwBoxDesc;

/* Solid cells that never change, such as the walls of a tile map. */
typedef struct DwBlockedCellsDesc {
  size_t struct_size;
  /* Cells along x. */
  uint32_t columns;
  /* Cells along y. */
  uint32_t rows;
  /* One bit per cell, set where it is solid. Cell number n is bit n % 8 (0 being the lowest) of byte n / 8. Rows
   * are not padded, so there are exactly (columns * rows + 7) / 8 bytes. */
  const uint8_t* bits;
  size_t bits_count;
} DwBlockedCellsDesc;

/* What each cell costs to cross. Cells that it does not cover cost 1, and an area's cost replaces those under it.
 * */
typedef struct DwCellCostsDesc {
  size_t struct_size;
  /* Cells along x. */
  uint32_t columns;
  /* Cells along y. */
  uint32_t rows;
  /* One byte per cell, in sixteenths of plain ground's cost, from 4 to 240. */
  const uint8_t* sixteenths;
  size_t sixteenths_count;
} DwCellCostsDesc;

/* Ground with heights. A floor has at most one surface in each cell. Agents walk between surfaces in cells side by
 * side that differ by no more than step_height, whichever floors they are on, and every other edge is a wall. */
typedef struct DwFloorsDesc {
  size_t struct_size;
  /* Cells along x. */
  uint32_t columns;
  /* Cells along y. */
  uint32_t rows;
  /* How many floors. Each counts toward the limit and the quota on cells. */
  uint32_t count;
  /* Under half of head_room. */
  float step_height;
  /* The surfaces in one cell are at least this far apart. */
  float head_room;
  /* A surface is at the height base + level * unit. */
  float base;
  /* Metres in a level. */
  float unit;
  /* Two bytes per cell, the low one first, floor after floor. Level 0 means that there is no surface. */
  const uint8_t* levels;
  size_t levels_count;
} DwFloorsDesc;

/* A level's triangles, which the server turns into floors. No agent's radius is taken off them. The options are in
 * metres, whatever the mesh's unit. */
typedef struct DwMeshDesc {
  size_t struct_size;
  /* The x, y and z of each vertex, in the source's axes and units. */
  const float* vertices;
  size_t vertices_count;
  /* Three for each triangle, counting vertices from 0. */
  const uint32_t* indices;
  size_t indices_count;
  /* Unset means AXES_Y_UP. */
  DwAxes axes;
  /* Unset means the axes' own. */
  DwWinding winding;
  /* Metres in the mesh's unit. Unset means 1, or 0.01 with AXES_UNREAL. */
  const float* scale;
  /* The steepest ground, from 1 to 85. Unset means 45. */
  const float* max_slope_degrees;
  /* The highest step, under half of head_room. Unset means 0.5. */
  const float* step_height;
  /* Ground with less over it is left out. Unset means 2. */
  const float* head_room;
  /* Islands of fewer square metres are left out. Unset means 1. */
  const float* min_island_area;
  /* Set this for a navigation mesh: the agent radius that it was baked for, from 0 to 10. Its edges are moved back
   * out by that much, and its slopes are walked up to 60 degrees. */
  const float* baked_radius;
} DwMeshDesc;

/* Solid cubes of a cell's side, from the bottom of the air up. Walkers do not heed them. */
typedef struct DwVoxelsDesc {
  size_t struct_size;
  /* Along x. */
  uint32_t columns;
  /* Along y. */
  uint32_t rows;
  /* Along z. */
  uint32_t slices;
  /* As in BlockedCells, slice after slice. Eight voxels count as a cell toward the quota. */
  const uint8_t* bits;
  size_t bits_count;
} DwVoxelsDesc;

/* What only flyers heed. They also keep out of blocked cells and obstacles. */
typedef struct DwAirDesc {
  size_t struct_size;
  /* The lowest that a flyer may reach. Unset means the lowest ground, which on a map with no floors is at 0. */
  const float* bottom;
  /* The highest. Unset means 100 over the highest ground. */
  const float* top;
  /* Of blocked cells and the map's obstacles, from the bottom. Unset means up to the top. */
  const float* wall_height;
  /* Unset means none. */
  const DwVoxelsDesc* voxels;
  /* Thin solid triangles, each as the x, y and z of its three corners, in little-endian 32-bit floats. A mesh adds
   * its own. With none, the map's floors are solid instead. */
  const uint8_t* triangles;
  size_t triangles_count;
} DwAirDesc;

/* The ground that a world starts with. Obstacles that come and go are commands. `droveway import` makes one from a
 * level's file. Blocked cells, obstacles and costs hold for every floor. */
typedef struct DwMapDesc {
  size_t struct_size;
  /* The whole ground. Its edges are walls. Required, except with a mesh. */
  const DwBoxDesc* bounds;
  /* The side of a planning cell. Agents whose radius is under a fifth of it may miss narrow doors. Unset means 0.5,
   * or with a mesh 0.25 or as much less as keeps its steepest slopes. */
  float cell_size;
  /* Unset means open ground. */
  const DwBlockedCellsDesc* blocked_cells;
  /* Boxes, circles and polygons that never change. They take no z. */
  const DwShape* obstacles;
  size_t obstacles_count;
  /* Unset means that all ground costs 1. */
  const DwCellCostsDesc* costs;
  /* Unset means flat ground, with no heights. */
  const DwFloorsDesc* floors;
  /* In place of bounds, floors, blocked_cells and costs. */
  const DwMeshDesc* mesh;
  /* For flyers. Unset takes the defaults. */
  const DwAirDesc* air;
} DwMapDesc;

/* Limits on planning, which keep a tick's time flat. They count work, never time, so results stay the same on every
 * machine. Each is at most 1,000,000,000. */
typedef struct DwBudgetsDesc {
  size_t struct_size;
  /* Nodes of route search in a tick. Unset means 100,000. */
  uint32_t search_nodes;
  /* Unset means SHARING_BIASED. */
  DwSharing sharing;
  /* Tiles of flow field solved in a tick, each of 32 x 32 cells. Unset means 256. */
  uint32_t field_tiles;
  /* Once fields hold this many tiles, of 8 KiB each, orders get routes instead of new fields. Unset means 8,192. */
  uint32_t field_cache_tiles;
} DwBudgetsDesc;

/* What stays fixed for a world's life. */
typedef struct DwWorldDesc {
  size_t struct_size;
  /* Ticks per simulated second, from 1 to 1,000. Unset means 30. */
  float tick_rate;
  /* Required. */
  const DwMapDesc* map;
  /* Unset means AVOIDANCE_CROWD. */
  DwAvoidance avoidance;
  /* A moving obstacle that has been still this long becomes part of the ground. Unset means 1. */
  const float* settle_seconds;
  /* Unset takes the defaults. */
  const DwBudgetsDesc* budgets;
} DwWorldDesc;

/* The options of `droveway import`. One that the file's format has no use for is refused. */
typedef struct DwMapOptionsDesc {
  size_t struct_size;
  /* Metres in a mesh's unit, a tile's width, a pixel or a letter. Except for a mesh, unset means the cell_size, or
   * 1. */
  const float* scale;
  /* The side of a planning cell. */
  const float* cell_size;
  /* As in Mesh. */
  DwAxes axes;
  /* As in Mesh. */
  DwWinding winding;
  /* As in Mesh, and for a heightmap too. */
  const float* max_slope_degrees;
  /* As in Mesh. */
  const float* step_height;
  /* As in Mesh. */
  const float* head_room;
  /* As in Mesh. */
  const float* min_island_area;
  /* Tiled and LDtk: layers, classes and values that are all walls. Unset means those with a name such as
   * "Collisions". */
  const char* const* walls;
  size_t walls_count;
  /* Layers, parts of a mesh or LDtk levels to leave out. */
  const char* const* ignore;
  size_t ignore_count;
  /* Tiled and LDtk: the property that marks a wall. Unset means "collides". */
  const char* wall_property;
  /* Tiled and LDtk: the property that gives a cost. Unset means "cost". */
  const char* cost_property;
  /* Tiled and LDtk: nothing blocks. */
  bool no_walls;
  /* PNG: what its greys mean. */
  DwImageKind image;
  /* PNG: metres from black up to white, in a heightmap. */
  const float* height;
  /* PNG: a walk mask of the same size to lay over it, relative to the scene. */
  const char* mask_file;
  /* PNG: a cost map, likewise. */
  const char* cost_file;
  /* The parts of a mesh, or the levels of an LDtk project, to take. A name may hold *. Unset means all. */
  const char* const* only;
  size_t only_count;
  /* As in Mesh. */
  const float* baked_radius;
} DwMapOptionsDesc;

/* A part of the ground that the caller is interested in. */
typedef struct DwRegionDesc {
  size_t struct_size;
  /* A box or a circle. An agent is in it when its centre is, on any floor. Required. */
  const DwShape* area;
  /* If set, the area is relative to this agent and moves with it. It is empty while there is no such agent. */
  const uint64_t* around_agent_id;
} DwRegionDesc;

/* What a frame holds. Unset means every column of every agent. A view never changes what a tick does. */
typedef struct DwViewDesc {
  size_t struct_size;
  /* Empty means all. */
  const DwColumn* columns;
  size_t columns_count;
  /* Leaves out the agents whose columns, as they would be sent, are the same as in the caller's last frame. See
   * StepResponse.changes_only. */
  bool changed_only;
  /* If set, positions are sent as whole multiples of this many metres, from 0.001 to 1,000. */
  float position_step;
  /* If there are any, only agents in one of them are sent. So are only the events that happened in one, or to an
   * agent that is in one in this frame or was in the last. */
  const DwRegionDesc* regions;
  size_t regions_count;
  /* Leaves out the ids when they are those of the caller's last frame. See StepResponse.ids_unchanged. */
  bool omit_unchanged_ids;
  uint8_t reserved[7];
} DwViewDesc;

/* Each is copied, and waits for the next step. */
DwResult dw_send_add_obstacle(DwWorld* world, const DwAddObstacleDesc* desc);
DwResult dw_send_remove_obstacle(DwWorld* world, const DwRemoveObstacleDesc* desc);
DwResult dw_send_spawn(DwWorld* world, const DwSpawnDesc* desc);
DwResult dw_send_despawn(DwWorld* world, const DwDespawnDesc* desc);
DwResult dw_send_move(DwWorld* world, const DwMoveDesc* desc);
DwResult dw_send_stop(DwWorld* world, const DwStopDesc* desc);
DwResult dw_send_hold(DwWorld* world, const DwHoldDesc* desc);
DwResult dw_send_drive(DwWorld* world, const DwDriveDesc* desc);
DwResult dw_send_steer(DwWorld* world, const DwSteerDesc* desc);
DwResult dw_send_move_obstacle(DwWorld* world, const DwMoveObstacleDesc* desc);
DwResult dw_send_change(DwWorld* world, const DwChangeDesc* desc);
DwResult dw_send_teleport(DwWorld* world, const DwTeleportDesc* desc);
DwResult dw_send_follow(DwWorld* world, const DwFollowDesc* desc);
DwResult dw_send_set_area(DwWorld* world, const DwSetAreaDesc* desc);
DwResult dw_send_remove_area(DwWorld* world, const DwRemoveAreaDesc* desc);
DwResult dw_send_set_profile(DwWorld* world, const DwSetProfileDesc* desc);
DwResult dw_send_set_link(DwWorld* world, const DwSetLinkDesc* desc);
DwResult dw_send_switch_link(DwWorld* world, const DwSwitchLinkDesc* desc);
DwResult dw_send_remove_link(DwWorld* world, const DwRemoveLinkDesc* desc);
DwResult dw_send_steer_each(DwWorld* world, const DwSteerEachDesc* desc);
DwResult dw_send_drive_each(DwWorld* world, const DwDriveEachDesc* desc);
DwResult dw_send_move_each(DwWorld* world, const DwMoveEachDesc* desc);
DwResult dw_send_set_relation(DwWorld* world, const DwSetRelationDesc* desc);
DwResult dw_send_face(DwWorld* world, const DwFaceDesc* desc);
DwResult dw_send_push(DwWorld* world, const DwPushDesc* desc);
DwResult dw_send_blast(DwWorld* world, const DwBlastDesc* desc);
DwResult dw_send_engage(DwWorld* world, const DwEngageDesc* desc);

/* An answer is valid until the world's next question. */
DwResult dw_ask_path(DwWorld* world, const DwFindPathDesc* desc, const DwAnswer** answer);
DwResult dw_ask_reachable(DwWorld* world, const DwIsReachableDesc* desc, const DwAnswer** answer);
DwResult dw_ask_nearest_point(DwWorld* world, const DwNearestPointDesc* desc, const DwAnswer** answer);
DwResult dw_ask_raycast(DwWorld* world, const DwRaycastDesc* desc, const DwAnswer** answer);
DwResult dw_ask_random_point(DwWorld* world, const DwRandomPointDesc* desc, const DwAnswer** answer);
DwResult dw_ask_agents_in(DwWorld* world, const DwAgentsInDesc* desc, const DwAnswer** answer);
DwResult dw_ask_nearest_agents(DwWorld* world, const DwNearestAgentsDesc* desc, const DwAnswer** answer);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
