#include "host/saves/fact_values.h"

namespace droveway {

void append(Vec2 point, google::protobuf::RepeatedField<float>& numbers) {
  numbers.Add(point.x);
  numbers.Add(point.y);
}

void append(Vec3 point, google::protobuf::RepeatedField<float>& numbers) {
  append(point.ground(), numbers);
  numbers.Add(point.z);
}

void write_shape(const Shape& shape, saved::Shape& message) {
  auto& numbers = *message.mutable_numbers();
  if (const auto* point = std::get_if<Vec2>(&shape)) {
    message.set_kind(saved::SHAPE_KIND_POINT);
    append(*point, numbers);
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    message.set_kind(saved::SHAPE_KIND_BOX);
    for (const Vec2 corner : {box->min, box->max}) append(corner, numbers);
  } else if (const auto* circle = std::get_if<Circle>(&shape)) {
    message.set_kind(saved::SHAPE_KIND_CIRCLE);
    append(raised(circle->center, circle->radius), numbers);
  } else {
    message.set_kind(saved::SHAPE_KIND_POLYGON);
    for (const Vec2 corner : std::get<Polygon>(shape).points) append(corner, numbers);
  }
}

Shape read_shape(const saved::Shape& message) {
  const auto& numbers = message.numbers();
  const auto has = [&](saved::ShapeKind kind, int count) { return message.kind() == kind && numbers.size() == count; };
  if (has(saved::SHAPE_KIND_POINT, 2)) return Vec2{numbers[0], numbers[1]};
  if (has(saved::SHAPE_KIND_BOX, 4)) return Box{{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
  if (has(saved::SHAPE_KIND_CIRCLE, 3)) return Circle{{numbers[0], numbers[1]}, numbers[2]};
  require_saved(message.kind() == saved::SHAPE_KIND_POLYGON && numbers.size() % 2 == 0, "a shape");
  Polygon polygon;
  for (int place = 0; place < numbers.size(); place += 2)
    polygon.points.push_back({numbers[place], numbers[place + 1]});
  return polygon;
}

Handle SavedRows::handle_of(std::uint32_t row) const {
  require_saved(row < handles.size(), "an agent's row");
  return handles[row];
}

std::vector<Handle> SavedRows::handles_of(const google::protobuf::RepeatedField<std::uint32_t>& rows) const {
  std::vector<Handle> found;
  found.reserve(rows.size());
  for (const std::uint32_t row : rows) found.push_back(handle_of(row));
  return found;
}

}  // namespace droveway
