#include "service/wire/scene.h"

#include <cmath>

#include "droveway/v1/scene.pb.h"
#include "host/levels/text_file.h"
#include "service/wire/decode.h"
#include "service/wire/json_file.h"
#include "service/wire/map.h"
#include "service/wire/map_file.h"
#include "service/wire/measures.h"

namespace droveway {
namespace {

constexpr std::uint32_t kSceneVersion = 1;

// Moves the map_file's map into the scene's world, and returns the rest.
Level import_map(const std::filesystem::path& file, v1::Scene& scene) {
  v1::Map& given = *scene.mutable_world()->mutable_map();
  if (given.has_blocked_cells() || given.has_costs() || given.has_floors() || given.has_mesh()) {
    refuse_file(file, 0, "give map_file or world.map's blocked_cells, costs, floors and mesh, not both");
  }
  LevelOptions options =
      blaming(file, 0, [&] { return decode_level_options(scene.map_options(), file.parent_path()); });
  if (given.cell_size() != 0) {
    if (options.cell_size) refuse_file(file, 0, "give map_options.cell_size or world.map.cell_size, not both");
    options.cell_size = given.cell_size();
  }
  Level level = load_level(file.parent_path() / scene.map_file(), options);
  v1::Map map = encode_map(std::exchange(level.map, {}));
  if (given.has_bounds()) {
    // Cells are laid from bounds.min, and exact shapes and heights would not move with them.
    const v1::Vec3& corner = map.bounds().min();
    const bool moves = given.bounds().min().x() != corner.x() || given.bounds().min().y() != corner.y();
    if (moves && (is_mesh(level.format) || !map.air().triangles().empty() || map.obstacles_size() > 0)) {
      refuse_file(file, 0, "world.map.bounds would move this map_file off its own coordinates; leave them out");
    }
    *map.mutable_bounds() = given.bounds();
  }
  map.mutable_obstacles()->MergeFrom(given.obstacles());
  given.mutable_air()->mutable_triangles()->append(map.air().triangles());
  if (given.air().ByteSizeLong() > 0) map.mutable_air()->MergeFrom(given.air());
  given = std::move(map);
  return level;
}

v1::Scene read_message(const std::filesystem::path& file, Level& level) {
  v1::Scene scene;
  parse_json_file(file, read_text_file(file), kSceneVersion, scene);
  if (!std::isfinite(scene.duration_seconds()) || scene.duration_seconds() < 0) {
    refuse_file(file, 0, "duration_seconds must be finite and not negative");
  }
  if (scene.map_file().empty() && scene.has_map_options()) refuse_file(file, 0, "map_options needs a map_file");
  if (!scene.map_file().empty()) level = import_map(file, scene);
  return scene;
}

}  // namespace

v1::Scene read_scene_message(const std::filesystem::path& file) {
  Level level;
  return read_message(file, level);
}

Scene load_scene(const std::filesystem::path& file) {
  Level level;
  const v1::Scene message = read_message(file, level);
  Scene scene{.world = blaming(file, 0, [&] { return decode_world(message.world()); }),
              .duration_seconds = message.duration_seconds(),
              .map_files = std::move(level.files),
              .map_warnings = std::move(level.notes.warnings),
              .measures = blaming(file, 0, [&] { return decode_measures(message.measures()); })};
  for (const v1::ScriptEntry& entry : message.script()) decode_commands(entry.commands(), scene.script[entry.tick()]);
  return scene;
}

}  // namespace droveway
