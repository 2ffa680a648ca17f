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

// A mesh's floor has no thickness, so the nearest fit to a point on it could as well be under it.
Vec3 in_air(const FloorHeights& heights, Vec2 point, std::optional<float> z, float radius) {
  const float ground = heights.land(point, z).z;
  const bool is_on_ground =
      !z || (heights.has_heights() && *z >= ground - heights.grid().step_height && *z < ground + radius);
  return raised(point, is_on_ground ? ground + radius + kWallSlop : *z);
}

}  // namespace droveway
