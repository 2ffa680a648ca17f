#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "tests/reference/geometry.h"

// ORCA's linear program, solved by trying every point where an optimum could lie.
namespace droveway::reference {

// Allows the points with x * p.x + y * p.y >= offset. (x, y) is a unit vector.
struct Constraint {
  double x = 0;
  double y = 0;
  double offset = 0;

  [[nodiscard]] double violation(Point p) const { return offset - x * p.x - y * p.y; }
};

inline std::vector<Point> candidates(const std::vector<Constraint>& constraints, Point target, double limit) {
  const double scale = limit / distance(target, {});
  std::vector<Point> points{target, {target.x * scale, target.y * scale}};
  for (const Constraint& a : constraints) {
    points.push_back({target.x + a.x * a.violation(target), target.y + a.y * a.violation(target)});
    if (std::abs(a.offset) <= limit) {
      for (const double side : {-1.0, 1.0}) {
        const double angle = std::atan2(a.y, a.x) + side * std::acos(a.offset / limit);
        points.push_back({limit * std::cos(angle), limit * std::sin(angle)});
      }
    }
    for (const Constraint& b : constraints) {
      const double determinant = a.x * b.y - a.y * b.x;
      if (determinant <= 1e-12) continue;
      points.push_back(
          {(a.offset * b.y - b.offset * a.y) / determinant, (a.x * b.offset - b.x * a.offset) / determinant});
    }
  }
  return points;
}

// The allowed point within `limit` of the origin that is nearest to `target`, if any is allowed.
inline std::optional<Point> nearest_allowed(const std::vector<Constraint>& constraints, Point target, double limit) {
  constexpr double kRounding = 1e-9;
  std::optional<Point> best;
  for (const Point point : candidates(constraints, target, limit)) {
    bool allowed = distance(point, {}) <= limit + kRounding;
    for (const Constraint& constraint : constraints) allowed = allowed && constraint.violation(point) <= kRounding;
    if (allowed && (!best || distance(point, target) < distance(*best, target))) best = point;
  }
  return best;
}

// How far all but the first `hard_count` must give way for a point to be allowed. Negative is room to spare.
inline double least_slack(const std::vector<Constraint>& constraints, std::size_t hard_count, double limit) {
  double low = -32;
  double high = 32;
  while (high - low > 1e-6) {
    const double slack = (low + high) / 2;
    std::vector<Constraint> eased = constraints;
    for (std::size_t index = hard_count; index < eased.size(); ++index) eased[index].offset -= slack;
    (nearest_allowed(eased, {1, 0}, limit) ? high : low) = slack;
  }
  return high;
}

}  // namespace droveway::reference
