#include "service/wire/map_file.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include <stdexcept>

#include "droveway/v1/scene.pb.h"
#include "host/levels/text_file.h"
#include "host/model/checks.h"
#include "service/wire/json_file.h"
#include "service/wire/map.h"

namespace droveway {
namespace {

constexpr std::uint32_t kMapFileVersion = 1;

ImageKind decode(v1::ImageKind kind) {
  switch (kind) {
    case v1::IMAGE_KIND_MASK:
      return ImageKind::kMask;
    case v1::IMAGE_KIND_COSTS:
      return ImageKind::kCosts;
    case v1::IMAGE_KIND_HEIGHTS:
      return ImageKind::kHeights;
    default:
      throw InputError(Refusal::kInvalidValue, fmt::format("image has the unknown value {}", static_cast<int>(kind)));
  }
}

Level parse_stored(const std::filesystem::path& file, const std::string& json, const LevelOptions& options) {
  v1::MapFile message;
  parse_json_file(file, json, kMapFileVersion, message);
  if (!message.has_map()) refuse_file(file, 0, "this JSON is neither a Tiled map nor a map from droveway import");
  check_options_apply(file, LevelFormat::kStored, options);
  return {.map = blaming(file, 0, [&] { return decode_map(message.map()); }), .files = {file}};
}

}  // namespace

Level load_level(const std::filesystem::path& file, const LevelOptions& options) {
  std::string bytes = read_file(file);
  Level level = format_of(file, bytes) == LevelFormat::kStored
                    ? parse_stored(file, text_of(file, std::move(bytes)), options)
                    : parse_level(file, std::move(bytes), options);
  blaming(file, 0, [&] { check_map("map", level.map); });
  return level;
}

std::string stored_map(const Map& map) {
  v1::MapFile message;
  message.set_version(kMapFileVersion);
  *message.mutable_map() = encode_map(map);
  google::protobuf::util::JsonPrintOptions style;
  style.preserve_proto_field_names = true;
  std::string json;
  if (!google::protobuf::util::MessageToJsonString(message, &json, style).ok()) {
    throw std::runtime_error("the map cannot be written as JSON");
  }
  return json + '\n';
}

LevelOptions decode_level_options(const v1::MapOptions& message, const std::filesystem::path& folder) {
  LevelOptions options{.only = {message.only().begin(), message.only().end()},
                       .ignore = {message.ignore().begin(), message.ignore().end()},
                       .walls = {message.walls().begin(), message.walls().end()},
                       .no_walls = message.no_walls()};
  if (message.has_scale()) options.scale = message.scale();
  if (message.has_cell_size()) options.cell_size = message.cell_size();
  if (message.axes() != v1::AXES_UNSPECIFIED) options.axes = decode_axes(message.axes());
  if (message.winding() != v1::WINDING_UNSPECIFIED) options.winding = decode_winding(message.winding());
  if (message.has_max_slope_degrees()) options.max_slope_degrees = message.max_slope_degrees();
  if (message.has_step_height()) options.step_height = message.step_height();
  if (message.has_head_room()) options.head_room = message.head_room();
  if (message.has_min_island_area()) options.min_island_area = message.min_island_area();
  if (!message.wall_property().empty()) options.wall_property = message.wall_property();
  if (!message.cost_property().empty()) options.cost_property = message.cost_property();
  if (message.image() != v1::IMAGE_KIND_UNSPECIFIED) options.image = decode(message.image());
  if (message.has_height()) options.height = message.height();
  if (!message.mask_file().empty()) options.mask_file = folder / message.mask_file();
  if (!message.cost_file().empty()) options.cost_file = folder / message.cost_file();
  if (message.has_baked_radius()) options.baked_radius = message.baked_radius();
  return options;
}

}  // namespace droveway
