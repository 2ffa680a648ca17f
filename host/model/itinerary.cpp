#include "host/model/itinerary.h"

#include <algorithm>

#include "host/shape_math.h"

namespace droveway {

Leg Itinerary::row_of(std::uint64_t leg) const {
  constexpr float kSlack = 0.3F;  // these two are parts of the spread
  constexpr float kWide = 0.6F;
  constexpr float kPartOfNextLeg = 0.3F;
  const Shape shape = goals_of(leg)[0].shape;
  const float near = spread + 4 * largest_radius;
  Leg row{.passes_within = last.flies ? 2 * largest_radius : near,
          .keeps_places = marches(),
          .holds_shape = marches() && is_paced(),
          .stops = is_last(leg),
          .near = near,
          .goal = middle_of(shape)};
  if (is_in_formation()) return row;

  // One that cannot get to its own place passes wide of the waypoint, but not so wide that it skips a short leg.
  const bool is_point = std::holds_alternative<Vec2>(shape);
  const float next_leg = length(middle_of(goals_of(leg + 1)[0].shape) - row.goal);
  const float for_crowd = std::min(kWide * spread, kPartOfNextLeg * next_leg);
  row.passes_within =
      std::max(for_crowd + 2 * largest_radius - (is_point ? 0 : root(area_of(shape) / 3)), largest_radius / 8);
  row.slack = kSlack * spread;
  if (!is_point) row.near = 0;  // an area has to be passed as it was drawn
  return row;
}

}  // namespace droveway
