#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "host/model/commands.h"
#include "kernels/records.h"

namespace droveway {

struct Crowd;
struct Itinerary;

// A follower is beside its target when its centre is within so many of its own radii of the target's edge.
inline constexpr float kBesideRadii = 1.25F;

// One move, follow or steer command, for as long as any agent has it. A command to both walkers and flyers makes an
// order for each, since their goals are snapped to different places.
struct Order {
  // False for a steer.
  [[nodiscard]] bool has_goal() const { return target || !goals.empty(); }
  // Its agents go on to the next leg of their itinerary, and never arrive.
  [[nodiscard]] bool is_to_waypoint() const { return passes_within > 0; }

  bool flies = false;
  Goals goals;                               // of a move
  std::unordered_map<Handle, Vec3> offsets;  // of a move in formation: from the goal's middle
  std::optional<Handle> target;              // of a follow
  float range = 0;
  Vec2 facing;                         // that its agents take once they have stopped, or zero
  Planner planner = Planner::kChosen;  // as asked for
  bool remove_on_arrival = false;
  bool is_urgent = false;
  bool homes = false;                    // each agent has a point of its own, and goes back to it when shoved off
  bool goal_has_moved = false;           // since it was last planned, so agents at rest may have to set off again
  std::shared_ptr<Itinerary> itinerary;  // of which it is a leg, if any
  std::uint64_t leg = 0;

  // OrderTable fills in the rest.
  std::vector<Handle> agents;  // may list some that have since had another order
  std::uint32_t members = 0;
  std::int64_t bulk = 0;       // its part of its crowd's
  Crowd* crowd = nullptr;      // none unless its agents are to stay round one place
  std::uint64_t number = 0;    // counts up
  std::uint32_t slot = 0;      // a small number that no other order in force has, for planners to keep its plan by
  std::int32_t seniority = 0;  // the higher has right of way
  float top_speed = kHuge;     // of a formation: that of its slowest
  float passes_within = 0;     // see Leg
  bool outdated = false;       // it is in line to be planned
};

}  // namespace droveway
