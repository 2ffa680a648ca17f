#include "service/viewer/layers.h"

#include <algorithm>
#include <vector>

namespace droveway {
namespace {

void write_points(Writer& out, std::span<const Vec2> points) {
  out.number(points.size());
  for (const Vec2 point : points) out.point(point);
}

// A radius and corners: one corner is a circle or a point, and more are a polygon.
void write_shape(Writer& out, const Shape& shape) {
  const auto* circle = std::get_if<Circle>(&shape);
  out.real(circle != nullptr ? circle->radius : 0);
  if (circle != nullptr) {
    write_points(out, {&circle->center, 1});
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    write_points(out, std::vector<Vec2>{box->min, {box->max.x, box->min.y}, box->max, {box->min.x, box->max.y}});
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    write_points(out, polygon->points);
  } else {
    write_points(out, {&std::get<Vec2>(shape), 1});
  }
}

// `byte_at` takes a cell's number.
template <class ByteAt>
void write_grid(Writer& out, int columns, int rows, int step, const ByteAt& byte_at) {
  out.number(step);
  out.number((columns + step - 1) / step);
  out.number((rows + step - 1) / step);
  for (int row = 0; row < rows; row += step) {
    for (int column = 0; column < columns; column += step) out.byte(byte_at((row * columns) + column));
  }
}

}  // namespace

void write(Writer& out, std::span<const ObstacleInfo> obstacles) {
  out.number(obstacles.size());
  for (const ObstacleInfo& obstacle : obstacles) {
    out.number(obstacle.id);
    out.byte(obstacle.moving ? 1 : 0);
    write_shape(out, obstacle.shape);
  }
}

void write(Writer& out, std::span<const Marking> markings) {
  out.number(markings.size());
  for (const Marking& marking : markings) {
    out.number(marking.colour);
    write_shape(out, marking.shape);
  }
}

void write(Writer& out, std::span<const FieldInfo> fields) {
  out.number(fields.size());
  for (const FieldInfo& field : fields) {
    out.real(field.radius);
    out.number(field.goals.size());
    for (const Shape& goal : field.goals) write_shape(out, goal);
    out.number(field.arrows.size());
    for (const Arrow& arrow : field.arrows) out.point(arrow.position);
    for (const Arrow& arrow : field.arrows) out.byte(angle_of(arrow.heading));
  }
}

void write(Writer& out, std::span<const RouteInfo> routes) {
  out.number(routes.size());
  for (const RouteInfo& route : routes) {
    out.number(route.agent);
    write_points(out, route.corners);
  }
}

void write(Writer& out, std::span<const PortalsInfo> portals) {
  out.number(portals.size());
  for (const PortalsInfo& size : portals) {
    out.real(size.radius);
    write_points(out, size.positions);
  }
}

void write(Writer& out, std::span<const CostlyCell> congestion) {
  out.number(congestion.size());
  for (const CostlyCell& cell : congestion) out.point(cell.position);
  // In eighths.
  for (const CostlyCell& cell : congestion)
    out.byte(static_cast<std::uint8_t>(std::clamp(cell.cost * 8, 0.0F, 255.0F)));
}

void write(Writer& out, const CellValues& clearance, int step) {
  float most = 0.01F;
  for (const float value : clearance.values) most = std::max(most, value);
  out.real(most);
  write_grid(out, clearance.columns, clearance.rows, step, [&](int cell) {
    return static_cast<std::uint8_t>(std::lround(std::max(clearance.values[cell], 0.0F) / most * 255));
  });
}

void write(Writer& out, const BlockedCells& cells, int step) {
  write_grid(out, cells.columns, cells.rows, step, [&](int cell) { return cells.blocked[cell]; });
}

}  // namespace droveway
