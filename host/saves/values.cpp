#include "host/saves/values.h"

#include <fmt/core.h>

#include "host/input_error.h"
#include "host/limits.h"

namespace droveway {

void refuse_saved(std::string_view what) {
  throw InputError(Refusal::kInvalidValue, fmt::format("the snapshot is not of a possible world: {} is wrong", what));
}

void check_saved_shape(const Shape& shape) {
  const auto check = [](Vec2 at) {
    for (const float part : {at.x, at.y}) saved_within(part, limits::kSavedCoordinate, "a shape");
  };
  if (const auto* at = std::get_if<Vec2>(&shape)) check(*at);
  if (const auto* box = std::get_if<Box>(&shape)) {
    check(box->min);
    check(box->max);
    require_saved(box->min.x <= box->max.x && box->min.y <= box->max.y, "a box");
  }
  if (const auto* circle = std::get_if<Circle>(&shape)) {
    check(circle->center);
    require_saved(circle->radius >= limits::kMinRadius && circle->radius <= limits::kSavedCoordinate, "a circle");
  }
  if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    require_saved(polygon->points.size() >= 3 && polygon->points.size() <= limits::kPolygonPoints, "a polygon");
    for (const Vec2 point : polygon->points) check(point);
  }
}

void check_saved_zone(const Zone& zone, bool is_in_air) {
  check_saved_shape(zone.shape);
  const auto [low, high] = zone.band;
  for (const float height : {low, high}) saved_within(height, kHuge, "a goal");
  require_saved(!is_in_air || (low <= high && low < limits::kSavedCoordinate && high > -limits::kSavedCoordinate),
                "a goal");
  require_saved(!zone.is_sphere || (is_in_air && std::holds_alternative<Circle>(zone.shape) && low == high), "a goal");
}

}  // namespace droveway
