/* The types that the rest of the C API is written in. Include droveway/droveway.h. */
#ifndef DROVEWAY_BASICS_H
#define DROVEWAY_BASICS_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size,readability-enum-initial-value) */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct DwWorld DwWorld;

typedef enum DwResult {
  DW_OK = 0,
  DW_INVALID = 1,     /* a bad argument, file or snapshot */
  DW_UNREACHABLE = 2, /* the server did not answer in time; the same call may be made again */
  DW_SUPERSEDED = 3,  /* another writer has attached to the world */
  DW_UNKNOWN_WORLD = 4,
  DW_WORLD_EXISTS = 5,
  DW_DENIED = 6, /* the token is missing, unknown or not for this */
  DW_OVER_LIMIT = 7,
  DW_FAILED = 8
} DwResult;

typedef struct DwVec3 {
  float x, y, z;
  bool has_z; /* z picks a floor or a flyer's height, and is otherwise ignored */
} DwVec3;

typedef enum DwShapeKind { DW_POINT = 0, DW_BOX = 1, DW_CIRCLE = 2, DW_POLYGON = 3, DW_SPHERE = 4 } DwShapeKind;

typedef struct DwShape {
  DwShapeKind kind;
  DwVec3 a; /* the point, the centre, or any corner of a box */
  DwVec3 b; /* the opposite corner */
  float radius;
  float height;
  const DwVec3* points; /* of a polygon */
  size_t point_count;
} DwShape;

typedef enum DwAxes { DW_Y_UP = 1, DW_Z_UP = 2, DW_GODOT = 3, DW_UNITY = 4, DW_UNREAL = 5, DW_UNITY_EXPORT = 6 } DwAxes;

/* Give a group or ids. */
typedef struct DwAgents {
  const char* group;
  const uint64_t* ids;
  size_t id_count;
} DwAgents;

/* Mirrors droveway.v1.Answer. What does not belong to the question's kind is zero. */
typedef struct DwAnswer {
  size_t struct_size;
  bool found;
  float cost;
  DwVec3 point;
  DwVec3 normal;
  size_t corner_count;
  const DwVec3* corners;
  const bool* takes_link;   /* for each corner: a link leads on to the next */
  const uint64_t* link_ids; /* and which */
  size_t agent_count;
  const uint64_t* agent_ids;
} DwAnswer;

/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size,readability-enum-initial-value) */

#endif
