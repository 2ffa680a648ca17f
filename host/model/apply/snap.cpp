#include "host/model/apply/snap.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/ground/places.h"
#include "host/input_error.h"
#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {

std::optional<Spot> snap_goal(const Ground& ground, std::string_view field, const Zone& goal, float radius,
                              float most) {
  if (const std::optional<Spot> place = nearest_standing_place(ground, goal, radius, std::max(most, radius))) {
    const float distance = distance_to(goal, *place);
    // A point need only be covered, and an agent can cover one that it cannot stand on.
    const bool coverable = std::holds_alternative<Vec2>(goal.shape) && distance < 0.9F * radius;
    if (coverable || distance <= kWallSlop) return std::nullopt;
    if (distance <= most) return place;
  }
  throw InputError(Refusal::kNoRoom,
                   fmt::format("{} is in a wall or off the map: no place within its snap_distance of {} "
                               "fits a radius of {}. Check the goal's axes and units, or raise snap_distance",
                               field, most, radius));
}

}  // namespace droveway
