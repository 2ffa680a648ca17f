#include "host/levels/tiled_shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "host/levels/lines.h"
#include "host/limits.h"

namespace droveway::tiled {
namespace {

constexpr int kEllipseCorners = 32;
constexpr std::size_t kMostLoops = 32;

double length(Point point) { return std::sqrt(length_squared(point)); }

// What a projection leaves of a zero must be one, for a square to be known as one.
Vec2 rounded(Point point) {
  const auto part = [](double value) { return std::abs(value) < 1e-9 ? 0.0F : static_cast<float>(value); };
  return {part(point.x), part(point.y)};
}

// XML has them in one attribute, and JSON in an object each.
std::vector<Point> points_of(const Node& object, std::string_view name) {
  std::vector<Point> points;
  for (const Node& part : object.children) {
    if (part.name != name) continue;
    if (!part.has("points")) points.push_back({part.number("x"), part.number("y")});
    for (const std::string_view pair : words_of(part.text("points"), " \t\r\n")) {
      const std::vector<std::string_view> words = words_of(pair, ",");
      const auto number = [&](int i) { return words.size() == 2 ? number_in<double>(words[i]).value_or(NAN) : NAN; };
      if (!(std::abs(number(0)) + std::abs(number(1)) <= 1e10)) part.refuse(excerpt(pair) + " is not a point x,y");
      points.push_back({number(0), number(1)});
    }
  }
  if (points.size() > limits::kPolygonPoints) {
    object.refuse(fmt::format("the {} has over {} points", name, limits::kPolygonPoints), Refusal::kOverLimit);
  }
  return points;
}

// Takes out the loop that the first crossing makes, and returns it. It is empty if there is no crossing.
std::vector<Point> cut_loop(std::vector<Point>& ring) {
  const auto parts = [](Point a, Point b, Point c, Point d) { return cross(b - a, c - a) * cross(b - a, d - a) < 0; };
  for (std::ptrdiff_t i = 0; i < std::ssize(ring); ++i) {
    for (std::ptrdiff_t j = i + 2; j < std::ssize(ring); ++j) {
      const auto [a, b, c, d] = std::array{ring[i], ring[i + 1], ring[j], ring[(j + 1) % std::ssize(ring)]};
      if (!parts(a, b, c, d) || !parts(c, d, a, b)) continue;
      const Point crossing = a + (b - a) * (cross(c - a, d - c) / cross(b - a, d - c));
      std::vector<Point> loop(ring.begin() + i + 1, ring.begin() + j + 1);
      loop.push_back(crossing);
      ring.erase(ring.begin() + i + 2, ring.begin() + j + 1);
      ring[i + 1] = crossing;
      return loop;
    }
  }
  return {};
}

std::vector<Outline> loops_of(const Node& object) {
  std::vector<Outline> loops{{.points = points_of(object, "polygon")}};
  for (std::size_t done = 0; done < loops.size();) {
    std::vector<Point> loop = cut_loop(loops[done].points);
    if (loop.empty()) {
      ++done;
    } else if (loops.size() == kMostLoops) {
      object.refuse(fmt::format("the polygon crosses itself to make over {} loops", kMostLoops), Refusal::kOverLimit);
    } else {
      loops.push_back({.points = std::move(loop)});
    }
  }
  return loops;
}

Outline capsule(Point size) {
  const double radius = std::min(size.x, size.y) / 2;
  Outline outline;
  for (int corner = 0; corner < kEllipseCorners; ++corner) {
    const double angle = 2 * std::numbers::pi * (corner + 0.5) / kEllipseCorners;
    const Point out{std::cos(angle), std::sin(angle)};
    const Point centre{out.x > 0 ? size.x - radius : radius, out.y > 0 ? size.y - radius : radius};
    outline.points.push_back(centre + out * radius);
  }
  return outline;
}

Outline own_outline(const Node& object) {
  const auto is = [&](std::string_view kind) { return object.child(kind) != nullptr || object.flag(kind); };
  if (object.child("polyline") != nullptr) return {Outline::kLine, points_of(object, "polyline")};
  const Point size{object.number("width"), object.number("height")};
  if (is("point") || object.child("text") != nullptr || (size.x == 0 && size.y == 0)) return {};
  if (size.x == 0 || size.y == 0) return {Outline::kLine, {{}, size}};
  if (is("ellipse")) return {Outline::kEllipse, {size * 0.5, {size.x, size.y / 2}, {size.x / 2, size.y}}};
  return is("capsule") ? capsule(size) : rectangle(size);
}

// Adds nothing if rounding leaves it no area.
void add_polygon(const std::vector<Point>& points, std::vector<Shape>& shapes) {
  std::vector<Vec2> corners;
  corners.reserve(points.size());
  for (const Point point : points) corners.push_back(rounded(point));
  double twice_area = 0;
  bool is_square_on = corners.size() == 4;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec2 next = corners[(i + 1) % corners.size()];
    twice_area += cross(corners[i] - corners[0], next - corners[0]);
    is_square_on = is_square_on && (corners[i].x == next.x) != (corners[i].y == next.y);
  }
  if (std::abs(twice_area) < 1e-6) return;
  if (is_square_on) {
    const auto [left, right] = std::minmax(corners[0].x, corners[2].x);
    const auto [top, bottom] = std::minmax(corners[0].y, corners[2].y);
    shapes.emplace_back(Box{{left, top}, {right, bottom}});
  } else {
    shapes.emplace_back(Polygon{std::move(corners)});
  }
}

void add_ellipse(Point centre, Point across, Point along, std::vector<Shape>& shapes) {
  const double radius = length(across);
  if (std::abs(length(along) - radius) <= 1e-6 * radius && std::abs(dot(across, along)) <= 1e-6 * radius * radius) {
    shapes.emplace_back(Circle{rounded(centre), std::max(static_cast<float>(radius), limits::kMinRadius)});
    return;
  }
  std::vector<Point> points;
  for (int corner = 0; corner < kEllipseCorners; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / kEllipseCorners;
    points.push_back(centre + across * std::cos(angle) + along * std::sin(angle));
  }
  add_polygon(points, shapes);
}

}  // namespace

Transform Transform::operator*(const Transform& first) const {
  return {x * first.x.x + y * first.x.y, x * first.y.x + y * first.y.y, (*this)(first.origin)};
}

Transform shift(Point by) { return {.origin = by}; }
Transform stretch(Point by) { return {{by.x, 0}, {0, by.y}, {}}; }

Transform turn(double degrees) {
  Point x{std::cos(degrees * std::numbers::pi / 180), std::sin(degrees * std::numbers::pi / 180)};
  if (std::fmod(degrees, 90) == 0) x = {std::round(x.x), std::round(x.y)};
  return {x, left_of(x), {}};
}

Transform placement_of(const Node& object, const Transform& projection) {
  return shift(projection({object.number("x"), object.number("y")})) * turn(object.number("rotation"));
}

Outline rectangle(Point size) { return {.points = {{}, {size.x, 0}, size, {0, size.y}}}; }

std::vector<Outline> outlines_of(const Node& object, const Transform& projection) {
  std::vector<Outline> outlines =
      object.child("polygon") != nullptr ? loops_of(object) : std::vector{own_outline(object)};
  std::erase_if(outlines, [](const Outline& outline) { return outline.points.empty(); });
  const Transform to_screen = placement_of(object, projection) * Transform{projection.x, projection.y, {}};
  for (Outline& outline : outlines) std::ranges::transform(outline.points, outline.points.begin(), to_screen);
  return outlines;
}

std::vector<Shape> shapes_of(const Outline& outline, const Transform& to_metres, double line_width) {
  std::vector<Point> points(outline.points.size());
  std::ranges::transform(outline.points, points.begin(), to_metres);
  std::vector<Shape> shapes;
  if (outline.kind == Outline::kPolygon) add_polygon(points, shapes);
  if (outline.kind == Outline::kEllipse) add_ellipse(points[0], points[1] - points[0], points[2] - points[0], shapes);
  for (std::size_t i = 1; outline.kind == Outline::kLine && i < points.size(); ++i) {
    const Point leg = points[i] - points[i - 1];
    if (length(leg) == 0) continue;
    const Point ahead = leg * (line_width / 2 / length(leg));
    const Point from = points[i - 1] - ahead;
    const Point to = points[i] + ahead;
    add_polygon({from - left_of(ahead), to - left_of(ahead), to + left_of(ahead), from + left_of(ahead)}, shapes);
  }
  return shapes;
}

}  // namespace droveway::tiled
