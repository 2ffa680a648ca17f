#include "host/saves/format1/plans.h"

#include <algorithm>

namespace droveway::format1 {
namespace {

constexpr std::uint64_t kCellBytes = 12;
constexpr std::uint64_t kCellsInTile = 1024;

}  // namespace

PlanSkipper::RouterName PlanSkipper::read_router_name() {
  const auto size = in_.read<std::uint16_t>();
  return {size, in_.u8()};
}

void PlanSkipper::skip_goals(bool are_in_air) {
  in_.list([&] {
    save::v2::Goal goal;
    in_.goal(goal, are_in_air);
  });
}

void PlanSkipper::skip_hops() {
  in_.list([&] {
    in_.skip(2 * kCellBytes + 4);  // its exit, its entry and the cost beyond
    in_.skip_maybe(8);             // its link
  });
}

void PlanSkipper::skip_holders_and_congestion() {
  in_.raw_list(24);                           // each holder's handle, place, radius and layers
  in_.skip(8);                                // the revision of congestion
  in_.raw_list(4 + 8);                        // the tiles that have changed, and then when each did
  in_.raw_list(4 + kCellsInTile * (1 + 12));  // each live tile's number, weights and samples
}

void PlanSkipper::skip_routers() {
  in_.list([&] {
    const RouterName name = read_router_name();
    in_.skip(8);  // its last use
    revisions_[name] = in_.u64();
    in_.skip(8 + 8 + 4);  // its graph's revisions, and the next tile to reprice
    for (std::size_t tiles = in_.raw_list(4).size() / 4; tiles > 0; --tiles) in_.raw_list(1);  // stale weights
    in_.list([&] {                                                                             // the cache of routes
      in_.skip(8);
      skip_hops();
    });
  });
  in_.skip(8);  // the count of uses
}

void PlanSkipper::skip_field_tiles() {
  std::size_t tiles = in_.raw_list(4).size() / 4;
  in_.list([&] {  // ways over links and seams
    in_.skip(2 * kCellBytes);
    in_.skip_maybe(8);
    in_.skip(1 + 4);
  });
  for (; tiles > 0; --tiles) {
    in_.skip(kCellsInTile);                                        // steps
    in_.skip(4 * std::ranges::count(in_.bytes(kCellsInTile), 0));  // weights, and a cost for each that is 0
  }
}

void PlanSkipper::skip_fields() {
  in_.skip(8 + 8);  // the budget, and the count of turns
  const std::uint32_t count = in_.list([&] {
    read_router_name();
    skip_goals(false);
    in_.raw_list(kCellBytes);  // the cells that it serves
    in_.skip(3 + 8 + 8);       // three flags, a revision and its turn
    skip_field_tiles();
  });
  if (in_.u32() >= count) return;  // none is being refreshed
  in_.skip(4);                     // the work left
  skip_field_tiles();
}

// One that has come before is only its number.
std::uint32_t PlanSkipper::skip_destination() {
  const std::uint32_t number = in_.u32();
  require_saved(number <= destinations_.size(), "a destination");
  if (number < destinations_.size()) return number;
  destinations_.push_back(read_router_name());
  skip_goals(false);
  in_.skip(16);      // its bounds
  in_.raw_list(12);  // its cells
  return number;
}

void PlanSkipper::skip_scheduler() {
  in_.raw_list(4 + 1);  // who waits, and then how badly
  for (int queue = 0; queue < 5; ++queue) in_.raw_list(4);
  for (std::uint32_t& agent : searching_) {
    agent = in_.u32();
    in_.skip(1 + 4);  // whether it must finish, and its rounds
  }
  in_.skip(8);  // the budget
}

void PlanSkipper::skip_routes(const std::vector<bool>& flies) {
  in_.list([&] {  // journeys
    in_.skip(4);  // the agent
    skip_destination();
    in_.list([&] {  // corners
      in_.skip(12);
      in_.skip_maybe(8);
    });
    skip_hops();
    in_.skip(4 + kCellBytes + 1);  // how far the route is refined
    in_.skip(4 + 3 + 8 + 8);       // a length, three flags and two revisions
  });
  in_.raw_list(4);  // the agents that are lost
  skip_scheduler();
  for (const std::uint32_t agent : searching_) {
    const std::uint32_t destination = skip_destination();
    if (destination == 0 || agent >= flies.size() || flies[agent]) continue;
    const bool is_current = in_.u64() == revisions_[destinations_[destination]];
    if (!is_current || !in_.flag()) continue;  // the flag says that it has begun
    in_.raw_list(13);                          // labels
    in_.raw_list(8);                           // the open list
    in_.skip(2 * kCellBytes + 16);             // its ends, its estimate and its best way
  }
  in_.raw_list(4);  // who has been told that its goal is unreachable
}

void PlanSkipper::skip_flyers_searches(const std::vector<bool>& flies) {
  for (const std::uint32_t agent : searching_) {
    if (agent >= flies.size() || !flies[agent] || !in_.flag()) continue;  // the flag says that it goes on
    in_.skip(4 + 4 + 12);                                                 // its work, its reach and its start
    skip_goals(true);
  }
}

void PlanSkipper::skip_branches() {
  in_.list([&] {
    skip_destination();
    in_.skip(4 + 4 + 4 + 8);  // its field, four flags, a distance and a point
  });
}

}  // namespace droveway::format1
