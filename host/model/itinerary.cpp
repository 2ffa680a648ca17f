#include "host/model/itinerary.h"

#include <algorithm>

#include "host/shape_math.h"

namespace droveway {

// A crowd that had to touch the waypoint would queue for it. But it must not pass so wide that it skips a short leg.
float Itinerary::passing_distance(std::uint64_t leg) const {
  constexpr float kPartOfSpread = 0.6F;
  constexpr float kPartOfNextLeg = 0.3F;
  if (!is_to_waypoint(leg)) return 0;
  if (marches()) return spread + 4 * largest_radius;
  const Shape shape = goals_of(leg)[0].shape;
  const float own_size = std::holds_alternative<Vec2>(shape) ? 0 : root(area_of(shape) / 3);
  const float next_leg = length(middle_of(goals_of(leg + 1)[0].shape) - middle_of(shape));
  const float for_crowd = last.offsets.empty() ? std::min(kPartOfSpread * spread, kPartOfNextLeg * next_leg) : 0;
  return std::max(for_crowd + 2 * largest_radius - own_size, largest_radius / 8);
}

}  // namespace droveway
