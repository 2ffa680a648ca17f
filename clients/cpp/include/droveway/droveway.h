/* Droveway's C API, for a world on a server or in this process. droveway/world.h wraps it for C++.
 *
 * Units are metres and seconds; the ground is x, y, and z is up. Zero in a struct means the default, and a null string
 * is an empty one. Use a world from one thread at a time. Later releases add functions, enum values, and members at the
 * end of DwFrame and of the structs that have a struct_size. They change nothing else.
 *
 * descs.h has a call for every command and query, with all of its fields. The ones here are shorter, for common uses.
 */
#ifndef DROVEWAY_DROVEWAY_H
#define DROVEWAY_DROVEWAY_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size,readability-enum-initial-value) */
#include "droveway/basics.h"
#include "droveway/descs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last call failed, for people to read. Valid until its next failure. */
const char* dw_last_error(void);

/* ---- Geometry ---- */

/* Positions and velocities convert alike, as meshes do on import. Both results have has_z set. */
DwVec3 dw_from_engine(DwAxes axes, float x, float y, float z);
DwVec3 dw_to_engine(DwAxes axes, float x, float y, float z);
/* Multiply the engine's radii and speeds by this. */
float dw_metres_per_unit(DwAxes axes);

/* ---- Worlds ---- */

/* Where a world runs. */
typedef struct DwHost {
  const char* address;     /* HOST:PORT; empty for this process */
  const char* token;       /* from the server's --tokens file */
  const char* tls_ca;      /* PEM text: who signed the server's certificate. Giving it turns TLS on */
  const char* tls_cert;    /* PEM text, for mutual TLS */
  const char* tls_key;     /* likewise */
  double patience_seconds; /* how long a call is tried before DW_UNREACHABLE; 30 */
  int32_t threads;         /* in this process; every core */
  bool use_gpu;            /* in this process: take a GPU if one passes the comparison with the CPU */
} DwHost;

typedef struct DwSettings {
  const char* world_id;   /* a random one */
  DwVec3 min, max;        /* the ground's corners, unless level_file or json gives a map */
  float cell_size;        /* 0.5, or the level's own */
  float tick_rate;        /* 30 */
  const char* level_file; /* anything that `droveway import` reads or writes; it is read in this process */
  const char* json;       /* a droveway.v1.World in proto3 JSON, merged over the above */
} DwSettings;

DwResult dw_create(const DwHost* host, const DwSettings* settings, DwWorld** world);
/* The same, with `more` merged over the settings, and `level` as the options for their level_file. Each may be null. */
DwResult dw_create_with(const DwHost* host, const DwSettings* settings, const DwWorldDesc* more,
                        const DwMapOptionsDesc* level, DwWorld** world);
/* Takes over a world on a server, at whatever tick it is. Its last writer gets DW_SUPERSEDED from then on. */
DwResult dw_attach(const DwHost* host, const char* world_id, DwWorld** world);
/* Makes a world from what dw_save gave, on any host. */
DwResult dw_restore(const DwHost* host, const char* world_id, const void* snapshot, size_t size, DwWorld** world);
/* Takes the world off its server. The handle must still be closed. */
DwResult dw_delete(DwWorld* world);
/* Frees the handle, which may be null. A world on a server stays there. */
void dw_close(DwWorld* world);

const char* dw_world_id(const DwWorld* world);
uint64_t dw_tick(const DwWorld* world);

/* ---- Commands: each is copied, and waits for the next step, which judges it ---- */

typedef struct DwSpawn {
  uint64_t first_id;
  const char* group;
  float radius;
  float max_speed;
  float max_acceleration;
  uint32_t priority;
  uint32_t faction;
  bool flies;
} DwSpawn;

enum { DW_REMOVE_ON_ARRIVAL = 1, DW_KEEP_FORMATION = 2, DW_URGENT = 4 };

DwResult dw_spawn(DwWorld* world, const DwSpawn* spawn, const DwVec3* positions, size_t count);
DwResult dw_scatter(DwWorld* world, const DwSpawn* spawn, uint32_t count, const DwShape* area, uint64_t seed);
DwResult dw_despawn(DwWorld* world, const DwAgents* agents);
DwResult dw_teleport(DwWorld* world, const DwAgents* agents, DwVec3 position);
DwResult dw_move(DwWorld* world, const DwAgents* agents, const DwShape* goal, uint32_t flags);
DwResult dw_follow(DwWorld* world, const DwAgents* agents, uint64_t target_id, float range);
DwResult dw_stop(DwWorld* world, const DwAgents* agents);
DwResult dw_hold(DwWorld* world, const DwAgents* agents);
DwResult dw_drive(DwWorld* world, const DwAgents* agents, DwVec3 velocity);
DwResult dw_steer(DwWorld* world, const DwAgents* agents, DwVec3 preferred_velocity);
/* These take arrays of `count`, with an entry for each agent. vz, z, radii and max_speeds may be null. */
DwResult dw_spawn_each(DwWorld* world, const DwSpawn* spawn, const DwVec3* positions, const float* radii,
                       const float* max_speeds, size_t count);
DwResult dw_move_each(DwWorld* world, const uint64_t* ids, const float* x, const float* y, const float* z, size_t count,
                      uint32_t flags);
DwResult dw_drive_each(DwWorld* world, const uint64_t* ids, const float* vx, const float* vy, const float* vz,
                       size_t count);
DwResult dw_steer_each(DwWorld* world, const uint64_t* ids, const float* vx, const float* vy, const float* vz,
                       size_t count);
DwResult dw_add_obstacle(DwWorld* world, uint64_t id, const DwShape* shape);
DwResult dw_move_obstacle(DwWorld* world, uint64_t id, const DwShape* shape, DwVec3 velocity);
DwResult dw_remove_obstacle(DwWorld* world, uint64_t id);
/* Any droveway.v1.Command, as in a scene file. */
DwResult dw_send_json(DwWorld* world, const char* command);

/* ---- Stepping. The values of these two enums are the protos' ---- */

typedef enum DwStatus {
  DW_STATUS_IDLE = 1,
  DW_STATUS_MOVING = 2,
  DW_STATUS_ARRIVED = 3,
  DW_STATUS_PARTIAL = 4,
  DW_STATUS_UNREACHABLE = 5,
  DW_STATUS_HOLDING = 6,
  DW_STATUS_DRIVEN = 7,
  DW_STATUS_PENDING = 8,
  DW_STATUS_STUCK = 9,
  DW_STATUS_ENGAGED = 10
} DwStatus;

typedef enum DwEventKind {
  DW_EVENT_ARRIVED = 1,
  DW_EVENT_UNREACHABLE = 2,
  DW_EVENT_PUSHED_OUT = 3,
  DW_EVENT_ORDERED = 4,
  DW_EVENT_ROUTE_FOUND = 5,
  DW_EVENT_NEAREST_PLACE = 6,
  DW_EVENT_GOAL_MOVED = 7,
  DW_EVENT_TARGET_LOST = 8,
  DW_EVENT_STUCK = 9,
  DW_EVENT_UNSTUCK = 10,
  DW_EVENT_DISPLACED = 11,
  DW_EVENT_ENTERED_LINK = 12,
  DW_EVENT_LEFT_LINK = 13,
  DW_EVENT_ENGAGED = 14,
  DW_EVENT_CHASING = 15,
  DW_EVENT_WAYPOINT = 16,
  DW_EVENT_AT_OBSTACLE = 17
} DwEventKind;

typedef struct DwEvent {
  int32_t kind;   /* a DwEventKind; skip one that you do not know */
  int32_t status; /* a DwStatus, after the event */
  uint64_t agent_id;
  uint64_t link_id;
  DwVec3 position;
} DwEvent;

/* A command that changed nothing. */
typedef struct DwRefusal {
  uint32_t command; /* its place among the step's commands, from 0 */
  int32_t code;     /* a DwRefusalCode */
  const char* message;
} DwRefusal;

/* Each column has agent_count entries, in ascending id. On flat ground the z columns hold zeros, and so does a column
 * that the view leaves out. droveway.v1.StepResponse says more of each member. */
typedef struct DwFrame {
  uint64_t tick;
  uint64_t state_hash;
  size_t agent_count;
  const uint64_t* id;
  const int32_t* status;
  const float *x, *y, *z;
  const float *vx, *vy, *vz;
  const float *facing_x, *facing_y, *facing_z;
  const DwEvent* events;
  size_t event_count;
  const DwRefusal* refusals;
  size_t refusal_count;
  const uint64_t* target_id; /* a column: whom each is after, or its own id for nobody */
  /* These three have an entry for each event. */
  const uint64_t* event_tick;
  const uint32_t* event_waypoint;
  const uint64_t* event_obstacle_id;
  const uint64_t* unknown_ids; /* that the commands named and no agent has, ascending */
  size_t unknown_id_count;
  const uint32_t* snapped_commands; /* the moves whose goals did not fit where they were */
  const DwVec3* snapped_goals;      /* and where each was put */
  size_t snapped_count;
  uint64_t map_revision;
  /* With a view's regions or changed_only: who has come into view, and who has left it or the world. */
  const uint64_t* entered_ids;
  size_t entered_count;
  const uint64_t* left_ids;
  size_t left_count;
  bool changes_only; /* the columns hold only those that have entered or changed */
  bool fell_behind;  /* the columns hold all in view, and events or left_ids have been lost */
} DwFrame;

/* Applies the queued commands and advances one tick. The frame is valid until the world's next step or its closing.
 * After DW_UNREACHABLE the next call finishes that same step, and newer commands wait for the one after it. After any
 * other failure, the step's commands are dropped. */
DwResult dw_step(DwWorld* world, const DwFrame** frame);
/* The same for several ticks. The commands are for the first, and the frame has the events of all. */
DwResult dw_step_ticks(DwWorld* world, uint32_t ticks, const DwFrame** frame);
/* What the frames of later steps hold. Null means all of every agent. */
DwResult dw_set_view(DwWorld* world, const DwViewDesc* view);

/* ---- Only for a world on a server ---- */

/* Goes back to a recent tick, and drops the queued commands. */
DwResult dw_rewind(DwWorld* world, uint64_t tick);
/* Has the server step the world at its tick rate, or takes the clock back. */
DwResult dw_set_clock(DwWorld* world, bool free_running);
/* In place of dw_step while the server has the clock: gives it the queued commands, and waits for the tick that applies
 * them. The frame says what became of them, and has no agents or events. It fails, and goes on, as dw_step does. */
DwResult dw_flush(DwWorld* world, const DwFrame** frame);

/* ---- Watchers get frames of their own, and never delay a tick. Each may have a thread of its own ---- */

typedef struct DwWatcher DwWatcher;

/* The view may be null. */
DwResult dw_watch(DwWorld* world, const DwViewDesc* view, DwWatcher** watcher);
/* The same for a world on a server that someone else writes to. */
DwResult dw_watch_by_id(const DwHost* host, const char* world_id, const DwViewDesc* view, DwWatcher** watcher);
/* Gives the world as it is, and then a frame for each later step. A slow caller gets fewer, with the events of those
 * that it missed. The frame is null if none comes in time, and is valid until the next call. */
DwResult dw_next_frame(DwWatcher* watcher, double wait_seconds, const DwFrame** frame);
/* It may be null. */
void dw_close_watcher(DwWatcher* watcher);

/* ---- Questions see the world as of the last step. An answer is valid until the world's next question ---- */

/* The corners, with both ends; none if there is no route. */
DwResult dw_find_path(DwWorld* world, DwVec3 from, DwVec3 to, float radius, uint32_t faction, const DwVec3** corners,
                      size_t* count);
/* Any droveway.v1.Query, for a droveway.v1.Answer. */
DwResult dw_query_json(DwWorld* world, const char* query, const char** answer);
/* A sentence on why an agent is not moving. It can cost a search of the whole map. */
DwResult dw_explain(DwWorld* world, uint64_t agent_id, const char** text);
/* Mirrors droveway.v1.Explanation. */
typedef struct DwExplanation {
  size_t struct_size;
  int32_t status; /* a DwStatus */
  int32_t cause;  /* a DwCause */
  const char* text;
  DwVec3 gap_position;
  float gap_width;
  size_t blocker_count;
  const uint64_t* blocker_ids;
} DwExplanation;
DwResult dw_explain_fully(DwWorld* world, uint64_t agent_id, const DwExplanation** explanation);
DwResult dw_save(DwWorld* world, const void** snapshot, size_t* size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size,readability-enum-initial-value) */

#endif
