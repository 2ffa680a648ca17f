#pragma once

#include <vector>

#include "host/levels/document.h"
#include "host/shape.h"

// The geometry of Tiled's objects. It is in pixels, with y down, until it is placed in metres.
namespace droveway::tiled {

using Point = Vec<double>;

struct Transform {
  Point x{1, 0};  // where each axis goes
  Point y{0, 1};
  Point origin;

  Point operator()(Point point) const { return origin + x * point.x + y * point.y; }
  // Applies `first`, then this.
  Transform operator*(const Transform& first) const;
};

Transform shift(Point by);
Transform stretch(Point by);

// Clockwise, as the editor shows it.
Transform turn(double degrees);

// From an object's own corner to its layer. `projection` takes the coordinates of objects to the screen's.
Transform placement_of(const Node& object, const Transform& projection);

struct Outline {
  enum Kind : std::uint8_t { kPolygon, kEllipse, kLine };

  Kind kind = kPolygon;
  std::vector<Point> points;  // an ellipse has its centre, and the ends of two radii at right angles
};

Outline rectangle(Point size);

// On the screen. A point or a text has none, and a polygon that crosses itself has one for each loop. Throws
// InputError.
std::vector<Outline> outlines_of(const Node& object, const Transform& projection);

// Boxes and circles where they are exact. A line becomes a strip for each of its legs.
std::vector<Shape> shapes_of(const Outline& outline, const Transform& to_metres, double line_width);

}  // namespace droveway::tiled
