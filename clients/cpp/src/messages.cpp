#include "clients/cpp/src/messages.h"

#include <google/protobuf/util/json_util.h>

#include <utility>

#include "clients/cpp/src/descs.h"
#include "droveway/v1/scene.pb.h"
#include "service/wire/json_error.h"
#include "service/wire/map.h"
#include "service/wire/map_file.h"

namespace droveway::client {
namespace {

// A change of axes can swap a box's corners.
v1::Box box_between(DwVec3 low, DwVec3 high) {
  if (high.x < low.x) std::swap(low.x, high.x);
  if (high.y < low.y) std::swap(low.y, high.y);
  if (low.has_z && high.has_z && high.z < low.z) std::swap(low.z, high.z);
  v1::Box box;
  *box.mutable_min() = message_of(low);
  *box.mutable_max() = message_of(high);
  return box;
}

}  // namespace

DwVec3 vec3_of(const v1::Vec3& message) { return {message.x(), message.y(), message.z(), message.has_z()}; }

v1::Vec3 message_of(DwVec3 point) {
  v1::Vec3 message;
  message.set_x(point.x);
  message.set_y(point.y);
  if (point.has_z) message.set_z(point.z);
  return message;
}

v1::Shape message_of(const DwShape* shape) {
  v1::Shape message;
  if (required(shape, "shape").height != 0) message.set_height(shape->height);
  switch (shape->kind) {
    case DW_POINT:
      *message.mutable_point() = message_of(shape->a);
      return message;
    case DW_BOX:
      *message.mutable_box() = box_between(shape->a, shape->b);
      return message;
    case DW_CIRCLE:
    case DW_SPHERE: {
      v1::Circle& circle = shape->kind == DW_CIRCLE ? *message.mutable_circle() : *message.mutable_sphere();
      *circle.mutable_center() = message_of(shape->a);
      circle.set_radius(shape->radius);
      return message;
    }
    case DW_POLYGON: {
      v1::Polygon& polygon = *message.mutable_polygon();
      for (const DwVec3 point : array_of(shape->points, shape->point_count, "points")) {
        *polygon.add_points() = message_of(point);
      }
      return message;
    }
  }
  throw Failure(DW_INVALID, "the shape's kind is not a DwShapeKind");
}

v1::Agents message_of(const DwAgents* agents) {
  v1::Agents message;
  message.set_group(text_of(required(agents, "agents").group));
  for (const std::uint64_t id : array_of(agents->ids, agents->id_count, "ids")) message.add_ids(id);
  return message;
}

v1::Spawn message_of(const DwSpawn* spawn) {
  v1::Spawn message;
  message.set_first_id(required(spawn, "spawn").first_id);
  message.set_group(text_of(spawn->group));
  message.set_radius(spawn->radius);
  message.set_max_speed(spawn->max_speed);
  message.set_max_acceleration(spawn->max_acceleration);
  message.set_priority(spawn->priority);
  message.set_faction(spawn->faction);
  message.set_flies(spawn->flies);
  return message;
}

v1::World message_of(const DwSettings& settings, const DwWorldDesc* more, const DwMapOptionsDesc* level) {
  v1::MapOptions level_options;
  if (level != nullptr) read_desc(level, level_options);
  v1::World message;
  message.set_tick_rate(settings.tick_rate);
  v1::Map& map = *message.mutable_map();
  if (const std::string file = text_of(settings.level_file); !file.empty()) {
    LevelOptions options = decode_level_options(level_options, {});
    if (settings.cell_size != 0) options.cell_size = settings.cell_size;
    map = encode_map(load_level(file, options).map);
  } else {
    if (level_options.ByteSizeLong() > 0) throw Failure(DW_INVALID, "the options for a level need a level_file");
    map.set_cell_size(settings.cell_size);
    if (settings.min.x != settings.max.x || settings.min.y != settings.max.y) {
      *map.mutable_bounds() = box_between(settings.min, settings.max);
    }
  }
  if (!text_of(settings.json).empty()) {
    v1::World given;
    parse_json(settings.json, given);
    message.MergeFrom(given);
  }
  if (more != nullptr) read_desc(more, message);
  return message;
}

google::protobuf::Message& part_of(google::protobuf::Message& whole, int number) {
  return *whole.GetReflection()->MutableMessage(&whole, whole.GetDescriptor()->FindFieldByNumber(number));
}

void parse_json(const char* json, google::protobuf::Message& message) {
  const std::string text = text_of(json);
  const auto status = google::protobuf::util::JsonStringToMessage(text, &message);
  if (status.ok()) return;
  const JsonError error = explain_json_error(text, std::string(status.message()));
  throw Failure(DW_INVALID, "the JSON is not a " + message.GetTypeName() + ": " + error.message);
}

}  // namespace droveway::client
