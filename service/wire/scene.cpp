#include "service/wire/scene.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include <cmath>
#include <string>

#include "droveway/v1/scene.pb.h"
#include "host/formats/moving_ai.h"
#include "host/formats/text_file.h"
#include "host/input_error.h"
#include "service/wire/decode.h"
#include "service/wire/encode.h"
#include "service/wire/json_error.h"

namespace droveway {
namespace {

constexpr std::uint32_t kSceneVersion = 1;

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view why) {
  throw InputError(Refusal::kInvalidValue, fmt::format("{}: {}", file.string(), why));
}

void check_version(const std::filesystem::path& file, const v1::Scene& scene) {
  if (scene.version() > kSceneVersion) {
    refuse(file, fmt::format("the scene is version {}, and this program reads up to version {}; upgrade droveway",
                             scene.version(), kSceneVersion));
  }
}

v1::Scene parse(const std::filesystem::path& file) {
  namespace util = google::protobuf::util;
  const std::string json = read_text_file(file);
  v1::Scene scene;
  const auto status = util::JsonStringToMessage(json, &scene);
  if (status.ok()) {
    check_version(file, scene);
    return scene;
  }
  // A newer scene may well have keys that we lack. Its version is then the thing to report.
  util::JsonParseOptions lenient;
  lenient.ignore_unknown_fields = true;
  if (util::JsonStringToMessage(json, &scene, lenient).ok()) check_version(file, scene);

  const JsonError error = explain_json_error(json, std::string(status.message()));
  if (error.line == 0) refuse(file, error.message);
  refuse(fmt::format("{}:{}", file.string(), error.line), error.message);
}

std::filesystem::path map_path(const std::filesystem::path& file, const v1::Scene& scene) {
  return file.parent_path() / scene.map_file();
}

void import_map(const std::filesystem::path& file, v1::Scene& scene) {
  v1::Map& map = *scene.mutable_world()->mutable_map();
  if (map.has_blocked_cells()) refuse(file, "give map_file or world.map.blocked_cells, not both");
  const BlockedCells cells = read_moving_ai_map(map_path(file, scene));
  *map.mutable_blocked_cells() = encode_cells(cells);
  if (map.cell_size() == 0) map.set_cell_size(1);
  if (!map.has_bounds()) {
    v1::Box& bounds = *map.mutable_bounds();
    bounds.mutable_min()->Clear();
    bounds.mutable_max()->set_x(static_cast<float>(cells.columns) * map.cell_size());
    bounds.mutable_max()->set_y(static_cast<float>(cells.rows) * map.cell_size());
  }
}

}  // namespace

v1::Scene read_scene_message(const std::filesystem::path& file) {
  v1::Scene scene = parse(file);
  if (!std::isfinite(scene.duration_seconds()) || scene.duration_seconds() < 0) {
    refuse(file, "duration_seconds must be finite and not negative");
  }
  if (!scene.map_file().empty()) import_map(file, scene);
  return scene;
}

Scene load_scene(const std::filesystem::path& file) {
  const v1::Scene message = read_scene_message(file);
  Scene scene{.duration_seconds = message.duration_seconds()};
  try {
    scene.world = decode_world(message.world());
  } catch (const InputError& error) {
    throw InputError(error.refusal(), fmt::format("{}: {}", file.string(), error.what()));
  }
  for (const v1::ScriptEntry& entry : message.script()) decode_commands(entry.commands(), scene.script[entry.tick()]);
  if (!message.map_file().empty()) scene.map_file = map_path(file, message);
  return scene;
}

}  // namespace droveway
