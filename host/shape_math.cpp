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
    return widened(Box{circle->center, circle->center}, circle->radius);
  Box box = kHullOfNothing;
  for (const Vec2 point : std::get<Polygon>(shape).points) box = hull(box, {point, point});
  return box;
}

Vec2 middle_of(const Shape& shape) {
  const Box box = bounds_of(shape);
  return (box.min + box.max) * 0.5F;
}

Shape shifted(Shape shape, Vec2 offset) {
  if (auto* point = std::get_if<Vec2>(&shape)) *point = *point + offset;
  if (auto* box = std::get_if<Box>(&shape)) *box = {box->min + offset, box->max + offset};
  if (auto* circle = std::get_if<Circle>(&shape)) circle->center = circle->center + offset;
  if (auto* polygon = std::get_if<Polygon>(&shape)) {
    for (Vec2& point : polygon->points) point = point + offset;
  }
  return shape;
}

Box widened(const Box& box, float margin) { return {box.min - Vec2{margin, margin}, box.max + Vec2{margin, margin}}; }

Box intersection(const Box& a, const Box& b) {
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

Box hull(const Box& a, const Box& b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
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

const Zone& nearest_goal(const Goals& goals, Spot spot) {
  if (goals.size() == 1) return goals[0];
  return *std::ranges::min_element(goals, {}, [&](const Zone& goal) {
    return std::pair(!goal.band.holds(spot.z), length_squared(nearest_in(goal.shape, spot) - spot));
  });
}

float distance_to(const Zone& zone, Spot spot) {
  const float off = height_off(zone.band, spot.z);
  return root(length_squared(nearest_in(zone.shape, spot) - spot) + off * off);
}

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

std::uint64_t hash_of(const Zone& zone) {
  return zone.band == Band{} ? hash_of(zone.shape) : mix(hash_of(zone.shape), Vec2{zone.band.low, zone.band.high});
}

std::uint64_t hash_of(const Goals& goals) {
  std::uint64_t hash = 0;
  for (const Zone& zone : goals) hash = mix(hash, hash_of(zone));
  return hash;
}

}  // namespace droveway
