#include "host/shape_math.h"

#include <algorithm>
#include <numbers>

#include "kernels/core/hash.h"
#include "kernels/stages/goal.h"

namespace droveway {

Box bounds_of(const Shape& shape) {
  if (const auto* point = std::get_if<Vec2>(&shape)) return {*point, *point};
  if (const auto* box = std::get_if<Box>(&shape)) return *box;
  if (const auto* circle = std::get_if<Circle>(&shape))
    return widened({circle->center, circle->center}, circle->radius);
  Box box{{kHuge, kHuge}, {-kHuge, -kHuge}};
  for (const Vec2 point : std::get<Polygon>(shape).points) {
    box.min = {std::min(box.min.x, point.x), std::min(box.min.y, point.y)};
    box.max = {std::max(box.max.x, point.x), std::max(box.max.y, point.y)};
  }
  return box;
}

Box widened(const Box& box, float margin) { return {box.min - Vec2{margin, margin}, box.max + Vec2{margin, margin}}; }

Box intersection(const Box& a, const Box& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

float distance_between(const Box& a, const Box& b) {
  const Box shared = intersection(a, b);
  return length(Vec2{std::max(shared.min.x - shared.max.x, 0.0F), std::max(shared.min.y - shared.max.y, 0.0F)});
}

double signed_area(const Polygon& polygon) {
  double twice = 0;
  Vec2 previous = polygon.points.back();
  for (const Vec2 point : polygon.points) {
    twice += static_cast<double>(previous.x) * point.y - static_cast<double>(previous.y) * point.x;
    previous = point;
  }
  return twice / 2;
}

float area_of(const Shape& shape) {
  if (const auto* polygon = std::get_if<Polygon>(&shape)) return static_cast<float>(std::abs(signed_area(*polygon)));
  const Box box = bounds_of(shape);
  const float box_area = (box.max.x - box.min.x) * (box.max.y - box.min.y);
  return std::holds_alternative<Circle>(shape) ? box_area * (std::numbers::pi_v<float> / 4) : box_area;
}

Goal goal_of(const Shape& shape) {
  if (const auto* point = std::get_if<Vec2>(&shape)) return {.kind = GoalKind::kPoint, .min = *point};
  if (const auto* box = std::get_if<Box>(&shape)) return {.kind = GoalKind::kBox, .min = box->min, .max = box->max};
  if (const auto* circle = std::get_if<Circle>(&shape)) {
    return {.kind = GoalKind::kCircle, .min = circle->center, .radius = circle->radius};
  }
  const auto count = static_cast<std::uint32_t>(std::get<Polygon>(shape).points.size());
  return {.kind = GoalKind::kPolygon, .corners = {0, count}};
}

const Vec2* corners_of(const Shape& shape) {
  const auto* polygon = std::get_if<Polygon>(&shape);
  return polygon != nullptr ? polygon->points.data() : nullptr;
}

Vec2 nearest_in(const Shape& shape, Vec2 point) { return nearest_in_goal(goal_of(shape), corners_of(shape), point); }

bool contains(const Shape& shape, Vec2 point) {
  if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    return polygon_contains(polygon->points.data(), static_cast<int>(polygon->points.size()), point);
  }
  return nearest_in(shape, point) == point;
}

std::uint64_t hash_of(const Shape& shape) {
  const Box box = bounds_of(shape);
  std::uint64_t hash = mix(mix(shape.index(), box.min), box.max);
  if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    for (const Vec2 point : polygon->points) hash = mix(hash, point);
  }
  return hash;
}

}  // namespace droveway
