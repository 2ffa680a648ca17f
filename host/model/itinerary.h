#pragma once

#include <map>
#include <vector>

#include "host/model/order.h"

namespace droveway {

// A move that is more than one order, or that has to wait its turn. Each leg is an order, which agents join as they
// finish the one before. A patrol's legs count on for ever.
struct Itinerary {
  // Of `via`, or one past those for the goal.
  [[nodiscard]] std::uint32_t stop_of(std::uint64_t leg) const {
    return static_cast<std::uint32_t>(patrols ? leg % (via.size() + 1) : leg);
  }
  // Walkers in formation go to the goal too as if it were a waypoint. There each gets an order for its own place.
  [[nodiscard]] bool marches() const { return !last.offsets.empty() && !last.flies; }
  [[nodiscard]] bool is_last(std::uint64_t leg) const { return !patrols && leg == via.size(); }
  [[nodiscard]] bool is_to_waypoint(std::uint64_t leg) const { return !is_last(leg) || marches(); }
  [[nodiscard]] bool is_paced() const { return patrols || !last.offsets.empty(); }
  [[nodiscard]] Goals goals_of(std::uint64_t leg) const {
    return stop_of(leg) < via.size() ? Goals{via[stop_of(leg)]} : last.goals;
  }
  // See Leg::passes_within. It is 0 if the leg is not to a waypoint.
  [[nodiscard]] float passing_distance(std::uint64_t leg) const;

  Order last;  // the terms of the move to its goal
  std::vector<Zone> via;
  bool patrols = false;
  std::uint32_t size = 0;  // how many agents were given it
  float spread = 0;        // the radius of a disc or a ball that would hold them, or their formation
  float largest_radius = 0;
  std::unordered_map<Handle, Spot> places;  // where those who march end up; found when the first gets there

  std::map<std::uint64_t, Order*> legs;  // those that some agent is on
  float pace = kHuge;                    // that of the slowest, if it is paced
};

}  // namespace droveway
