/* Moves a crowd through a gate: on the server at HOST:PORT if one is given, or else in this process. */
#include <droveway/droveway.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(DwResult result) {
  if (result == DW_OK) return;
  fprintf(stderr, "%s\n", dw_last_error());
  exit(1);
}

int main(int argc, char** argv) {
  DwWorld* world;
  const DwHost host = {.address = argc > 1 ? argv[1] : NULL};
  check(dw_create(&host, &(DwSettings){.min = {-30, -15}, .max = {30, 15}}, &world));

  /* A wall across the map, with a gate 3 m wide. */
  check(dw_add_obstacle(world, 1, &(DwShape){DW_BOX, {0, -15}, {1, -1.5F}}));
  check(dw_add_obstacle(world, 2, &(DwShape){DW_BOX, {0, 1.5F}, {1, 15}}));
  const DwSpawn crowd = {.first_id = 1, .group = "crowd", .radius = 0.4F, .max_speed = 3};
  check(dw_scatter(world, &crowd, 100, &(DwShape){DW_BOX, {-20, -8}, {-5, 8}}, 0));
  check(dw_move(world, &(DwAgents){.group = "crowd"}, &(DwShape){DW_BOX, {10, -10}, {20, 10}}, DW_REMOVE_ON_ARRIVAL));

  const DwFrame* frame;
  int arrived = 0;
  do {
    check(dw_step(world, &frame));
    for (size_t i = 0; i < frame->refusal_count; ++i) fprintf(stderr, "%s\n", frame->refusals[i].message);
    for (size_t i = 0; i < frame->event_count; ++i) arrived += frame->events[i].kind == DW_EVENT_ARRIVED;
  } while (arrived < 100 && frame->tick < 3000);

  printf("%d agents arrived by tick %" PRIu64 ", hash %016" PRIx64 "\n", arrived, frame->tick, frame->state_hash);
  check(dw_delete(world));
  dw_close(world);
  return arrived == 100 ? 0 : 1;
}
