#include "kernels/cpu/flight_loops.h"

#include <algorithm>

#include "kernels/stages/flight.h"

namespace droveway {

void fly_all(const TickView& view, Workers& workers) {
  constexpr int kFlyersPerJob = 256;
  const int count = view.settings.air.flyer_count;
  const auto for_flyers = [&](const auto& stage) {
    workers.for_each((count + kFlyersPerJob - 1) / kFlyersPerJob, [&](int job) {
      for (int place = job * kFlyersPerJob; place < std::min(count, (job + 1) * kFlyersPerJob); ++place) stage(place);
    });
  };
  for_flyers([&](int place) { take_off(view, place); });
  for_flyers([&](int place) {
    HalfSpace spaces[kMaxHalfSpaces];
    Plane scratch[kMaxHalfSpaces];
    find_air_neighbours(view, place);
    choose_flight(view, place, {spaces, {scratch, 1}});
  });
  for (int round = 0; view.settings.crowd_rules && round < kAirContactRounds; ++round) {
    for_flyers([&](int place) { part_flyers(view, place, round); });
  }
  for_flyers([&](int place) { fly(view, place); });
}

}  // namespace droveway
