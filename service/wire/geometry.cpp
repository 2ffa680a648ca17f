#include "service/wire/geometry.h"

#include <cmath>

#include "service/wire/require.h"

namespace droveway {

Vec2 decode_point(const v1::Vec3& point) { return {.x = point.x(), .y = point.y()}; }

std::optional<float> z_of(const v1::Vec3& point) { return point.has_z() ? std::optional(point.z()) : std::nullopt; }

std::optional<float> z_of(const v1::Shape& shape) {
  if (shape.has_box()) return z_of(shape.box().min());
  if (shape.has_circle()) return z_of(shape.circle().center());
  if (shape.has_sphere()) return z_of(shape.sphere().center());
  return z_of(shape.polygon().points().empty() ? shape.point() : shape.polygon().points(0));
}

Elevation elevation_of(const v1::Shape& shape) {
  if (shape.has_height()) return {z_of(shape), shape.height(), shape.has_sphere()};
  const v1::Box& box = shape.box();
  if (box.max().has_z() && box.max().z() != box.min().z()) return {box.min().z(), box.max().z() - box.min().z()};
  return {z_of(shape), std::nullopt, shape.has_sphere()};
}

std::vector<Vec2> decode_points(const google::protobuf::RepeatedPtrField<v1::Vec3>& messages) {
  std::vector<Vec2> points;
  points.reserve(static_cast<std::size_t>(messages.size()));
  for (const v1::Vec3& point : messages) points.push_back(decode_point(point));
  return points;
}

Vec2 decode_place(const v1::Vec3& point, std::string_view field, std::string_view part) {
  if (!std::isfinite(point.z())) refuse(field, fmt::format("{}.z must be a finite number, and is {}", part, point.z()));
  return decode_point(point);
}

Shape decode_shape(const v1::Shape& shape, std::string_view field) {
  if (!std::isfinite(shape.height()))
    refuse(field, fmt::format(".height must be a finite number, and is {}", shape.height()));
  switch (shape.kind_case()) {
    case v1::Shape::kPoint:
      return decode_place(shape.point(), field);
    case v1::Shape::kBox:
      require(shape.box().has_min(), field, ".box.min");
      require(shape.box().has_max(), field, ".box.max");
      return Box{.min = decode_place(shape.box().min(), field),
                 .max = decode_place(shape.box().max(), field, ".box.max")};
    case v1::Shape::kCircle:
      require(shape.circle().has_center(), field, ".circle.center");
      return Circle{.center = decode_place(shape.circle().center(), field), .radius = shape.circle().radius()};
    case v1::Shape::kSphere:
      require(shape.sphere().has_center(), field, ".sphere.center");
      return Circle{.center = decode_place(shape.sphere().center(), field), .radius = shape.sphere().radius()};
    case v1::Shape::kPolygon:
      for (const v1::Vec3& point : shape.polygon().points()) decode_place(point, field);
      return Polygon{.points = decode_points(shape.polygon().points())};
    case v1::Shape::KIND_NOT_SET:
      break;
  }
  refuse(field, " must hold a point, box, circle, polygon or sphere");
}

void encode_point(Vec2 point, v1::Vec3& message) {
  message.set_x(point.x);
  message.set_y(point.y);
}

void encode_box(const Box& box, v1::Box& message) {
  encode_point(box.min, *message.mutable_min());
  encode_point(box.max, *message.mutable_max());
}

void encode_shape(const Shape& shape, v1::Shape& message) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    encode_box(*box, *message.mutable_box());
  } else if (const auto* circle = std::get_if<Circle>(&shape)) {
    encode_point(circle->center, *message.mutable_circle()->mutable_center());
    message.mutable_circle()->set_radius(circle->radius);
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    for (const Vec2 point : polygon->points) encode_point(point, *message.mutable_polygon()->add_points());
  }
}

}  // namespace droveway
