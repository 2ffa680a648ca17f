#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

#include "host/world/world.h"
#include "service/quality/measures.h"
#include "service/wire/command_batch.h"

namespace droveway {

namespace v1 {
class Scene;
}  // namespace v1

struct Scene {
  WorldSettings world;
  double duration_seconds = 0;                   // 0 if the file gives none
  std::map<std::uint64_t, CommandBatch> script;  // by tick
  std::vector<std::filesystem::path> map_files;  // all that were read for world.map
  std::vector<std::string> map_warnings;
  Measures measures;
};

// Throws InputError, naming the file. The values in `world` are judged later, by World.
Scene load_scene(const std::filesystem::path& file);

// The same file as messages, for a client to send. Its world holds the map_file's map and is ready for
// CreateWorld. Include droveway/v1/scene.pb.h to use it.
v1::Scene read_scene_message(const std::filesystem::path& file);

}  // namespace droveway
