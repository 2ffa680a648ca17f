#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

#include "host/model/map.h"

// Distances in double, by looking at everything. Shares no maths with the engine.
namespace droveway::reference {

struct Point {
  double x = 0;
  double y = 0;
};

inline Point exact(Vec2 point) { return {point.x, point.y}; }

inline double distance(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }
inline double distance(Vec2 a, Vec2 b) { return distance(exact(a), exact(b)); }

inline double distance_to_segment(Point p, Point a, Point b) {
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  if (dx == 0 && dy == 0) return distance(p, a);
  const double t = std::clamp(((p.x - a.x) * dx + (p.y - a.y) * dy) / (dx * dx + dy * dy), 0.0, 1.0);
  return distance(p, {a.x + t * dx, a.y + t * dy});
}

inline double distance_between_segments(Point a, Point b, Point c, Point d) {
  // Solves a + s (b - a) = c + t (d - c).
  const double determinant = (b.x - a.x) * (c.y - d.y) - (c.x - d.x) * (b.y - a.y);
  if (determinant != 0) {
    const double s = ((c.x - a.x) * (c.y - d.y) - (c.x - d.x) * (c.y - a.y)) / determinant;
    const double t = ((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)) / determinant;
    if (s >= 0 && s <= 1 && t >= 0 && t <= 1) return 0;
  }
  return std::min({distance_to_segment(a, c, d), distance_to_segment(b, c, d), distance_to_segment(c, a, b),
                   distance_to_segment(d, a, b)});
}

// A polygon, or a single corner grown into a disc.
struct Solid {
  std::vector<Point> corners;
  double radius = 0;

  explicit Solid(const Shape& shape) {
    if (const auto* circle = std::get_if<Circle>(&shape)) {
      corners.push_back(exact(circle->center));
      radius = circle->radius;
    } else if (const auto* box = std::get_if<Box>(&shape)) {
      corners = {exact(box->min), {box->max.x, box->min.y}, exact(box->max), {box->min.x, box->max.y}};
    } else {
      for (const Vec2 point : std::get<Polygon>(shape).points) corners.push_back(exact(point));
    }
  }

  // Counts the edges that pass above the point.
  [[nodiscard]] bool encloses(Point p) const {
    int above = 0;
    Point a = corners.back();
    for (const Point b : corners) {
      if ((a.x <= p.x) != (b.x <= p.x) && a.y + (p.x - a.x) / (b.x - a.x) * (b.y - a.y) > p.y) ++above;
      a = b;
    }
    return above % 2 == 1;
  }

  // 0 if the segment touches it or is inside.
  [[nodiscard]] double distance_to(Point from, Point to) const {
    if (encloses(from)) return 0;
    double least = INFINITY;
    Point a = corners.back();
    for (const Point b : corners) {
      least = std::min(least, distance_between_segments(from, to, a, b) - radius);
      a = b;
    }
    return std::max(least, 0.0);
  }
};

// A map and the obstacles on it.
class Scenery {
 public:
  explicit Scenery(const Map& map) : bounds_(map.bounds) {
    for (int y = 0; y < map.cells.rows; ++y) {
      for (int x = 0; x < map.cells.columns; ++x) {
        if (map.cells.blocked[y * map.cells.columns + x] == 0) continue;
        const Vec2 low = map.bounds.min + Vec2{static_cast<float>(x), static_cast<float>(y)} * map.cell_size;
        cells_.emplace_back(Box{low, low + Vec2{map.cell_size, map.cell_size}});
      }
    }
  }

  void add(std::uint64_t id, const Shape& shape) { obstacles_.emplace(id, Solid(shape)); }
  void remove(std::uint64_t id) { obstacles_.erase(id); }

  // The radius of the largest disc that can slide from one point to the other.
  [[nodiscard]] double clearance(Point from, Point to) const {
    double least = std::min({std::min(from.x, to.x) - bounds_.min.x, bounds_.max.x - std::max(from.x, to.x),
                             std::min(from.y, to.y) - bounds_.min.y, bounds_.max.y - std::max(from.y, to.y)});
    for (const Solid& solid : cells_) least = std::min(least, solid.distance_to(from, to));
    for (const auto& [id, solid] : obstacles_) least = std::min(least, solid.distance_to(from, to));
    return std::max(least, 0.0);
  }
  [[nodiscard]] double clearance(Vec2 from, Vec2 to) const { return clearance(exact(from), exact(to)); }
  [[nodiscard]] double clearance(Vec2 point) const { return clearance(point, point); }

 private:
  Box bounds_;
  std::vector<Solid> cells_;
  std::map<std::uint64_t, Solid> obstacles_;
};

}  // namespace droveway::reference
