// Moves a crowd through a gate: on the server at HOST:PORT if one is given, or else in this process.
#include <droveway/world.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <iostream>

using namespace droveway::client;

int main(int argc, char** argv) try {
  constexpr int kCrowd = 100;
  World world = World::create({.address = argc > 1 ? argv[1] : ""}, {.min = Vec3(-30, -15), .max = Vec3(30, 15)});

  // A wall across the map, with a gate 3 m wide.
  world.add_obstacle(1, box({0, -15}, {1, -1.5}));
  world.add_obstacle(2, box({0, 1.5}, {1, 15}));
  world.scatter({.first_id = 1, .group = "crowd", .radius = 0.4F, .max_speed = 3}, kCrowd, box({-20, -8}, {-5, 8}));
  world.move("crowd", box({10, -10}, {20, 10}), DW_REMOVE_ON_ARRIVAL);

  Frame frame;
  long arrived = 0;
  while (arrived < kCrowd && frame.tick < 3000) {
    frame = world.step();
    for (const Refusal& refusal : frame.refusals) std::cerr << refusal.message << '\n';
    arrived += std::ranges::count(frame.events, DW_EVENT_ARRIVED, &Event::kind);
  }
  std::printf("%ld agents arrived by tick %" PRIu64 ", hash %016" PRIx64 "\n", arrived, frame.tick, frame.state_hash);
  world.destroy();
  return arrived == kCrowd ? 0 : 1;
} catch (const Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
