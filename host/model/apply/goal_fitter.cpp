#include "host/model/apply/goal_fitter.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/air/air_goal.h"
#include "host/limits.h"
#include "host/model/apply/snap.h"
#include "host/model/checks.h"

namespace droveway {

float checked_snap_distance(std::string_view field, std::optional<float> distance) {
  constexpr float kDefault = 5;
  check_range(field, distance.value_or(kDefault), 0, 4 * limits::kCoordinate);
  return distance.value_or(kDefault);
}

GoalFitter::GoalFitter(WorldParts& world, std::span<const Handle> agents, float snap_distance)
    : world_(world),
      largest_(world.tables.traits[std::ranges::max(agents, {},
                                                    [&](Handle agent) { return world.tables.traits[agent].radius; })]),
      snap_distance_(snap_distance) {}

GoalFitter::Fitted GoalFitter::fit_on_ground(std::string_view field, const Shape& shape, const Elevation& z) const {
  world_.ground.update_walls();
  const FloorHeights& heights = world_.heights();
  const Zone zone = heights.zone_of(shape, z.base);
  const std::optional<Spot> place = snap_goal(world_.ground, field, zone, largest_.radius, snap_distance_);
  return place ? Fitted{heights.zone_at(*place), heights.shown(*place)} : Fitted{zone};
}

GoalFitter::Fitted GoalFitter::fit_in_air(std::string_view field, const Shape& shape, const Elevation& z) const {
  constexpr float kTouchRadii = 1.25F;
  const std::shared_ptr<Octree> tree = world_.sky.bare_tree_for(largest_.radius, largest_.faction);
  Zone goal = air_zone(shape, z);
  Band& band = goal.band;
  if (goal.is_sphere || band.low < band.high) return {goal};
  if (!std::holds_alternative<Vec2>(goal.shape)) {  // a flat area is touched, and may lie on a floor
    band = {band.low - kTouchRadii * tree->radius(), band.high + kTouchRadii * tree->radius()};
    return {goal};
  }
  const Vec3 point = in_air(world_.heights(), std::get<Vec2>(goal.shape), band.low, tree->radius());
  const std::optional<Vec3> place = tree->nearest_fit(point, std::max(snap_distance_, tree->radius()));
  if (!place) {
    throw InputError(
        Refusal::kNoRoom,
        fmt::format("{} is in a solid or out of the air: no place within its snap_distance of {} fits a radius of {}",
                    field, snap_distance_, largest_.radius));
  }
  if (length(*place - point) <= tree->radius()) return {air_point(*place)};
  return {air_point(*place), Spot(place->ground(), place->z)};
}

}  // namespace droveway
