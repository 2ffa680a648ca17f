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

// From an object's own corner to its layer.
Transform placement_of(const Node& object);

// The high bits of a gid.
inline constexpr std::uint32_t kFlipsAcross = 0x80000000;
inline constexpr std::uint32_t kFlipsDown = 0x40000000;
inline constexpr std::uint32_t kSwapsAxes = 0x20000000;

// Takes a tile's image of that size to the unit square, flipped as the high bits of `gid` say.
Transform flips_of(std::uint32_t gid, Point size);

struct Outline {
  enum Kind : std::uint8_t { kPolygon, kEllipse, kLine };

  Kind kind = kPolygon;
  std::vector<Point> points;  // an ellipse has its centre, and the ends of two radii at right angles
};

Outline rectangle(Point size);

// In its layer. One that covers nothing, such as a point or a text, has no points. Throws InputError.
Outline outline_of(const Node& object);

// Boxes and circles where they are exact. A line becomes a strip for each of its legs.
std::vector<Shape> shapes_of(const Outline& outline, const Transform& to_metres, double line_width);

}  // namespace droveway::tiled
