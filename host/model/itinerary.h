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
  [[nodiscard]] bool is_in_formation() const { return !last.offsets.empty() && !is_loose; }
  // The stages keep walkers to their offsets. Flyers have them in each order.
  [[nodiscard]] bool marches() const { return !last.offsets.empty() && !last.flies; }
  [[nodiscard]] bool is_last(std::uint64_t leg) const { return !patrols && leg == via.size(); }
  // Walkers in formation go to the goal too as if it were one. There each gets an order for its own place.
  [[nodiscard]] bool is_to_waypoint(std::uint64_t leg) const { return !is_last(leg) || (marches() && !is_loose); }
  [[nodiscard]] bool has_offsets_in(std::uint64_t leg) const {
    return last.flies && !last.offsets.empty() && (!is_loose || !is_last(leg));
  }
  [[nodiscard]] bool is_paced() const { return patrols || is_in_formation(); }
  [[nodiscard]] Goals goals_of(std::uint64_t leg) const {
    return stop_of(leg) < via.size() ? Goals{via[stop_of(leg)]} : last.goals;
  }
  // It must be to a waypoint. Where the group is is left out.
  [[nodiscard]] Leg row_of(std::uint64_t leg) const;

  Order last;  // the terms of the move to its goal
  std::vector<Zone> via;
  bool patrols = false;
  bool is_loose = false;   // its offsets only spread a group over each waypoint, so that it need not queue there
  std::uint32_t size = 0;  // how many agents were given it
  float spread = 0;        // the radius of a disc or a ball that would hold them, or their formation
  float largest_radius = 0;
  std::unordered_map<Handle, Spot> places;  // where those who march end up; found when the first gets there

  std::map<std::uint64_t, Order*> legs;  // those that some agent is on
  float pace = kHuge;                    // that of the slowest, if it is paced
};

}  // namespace droveway
