#pragma once

#include <filesystem>
#include <string>

#include "host/levels/level.h"

namespace droveway {

namespace v1 {
class MapOptions;
}  // namespace v1

// Reads a level in any format, or a stored map. Throws InputError, naming the file.
Level load_level(const std::filesystem::path& file, const LevelOptions& options = {});

// The text of a stored map, which is a droveway.v1.MapFile.
std::string stored_map(const Map& map);

// Its files are relative to `folder`. Throws InputError.
LevelOptions decode_level_options(const v1::MapOptions& message, const std::filesystem::path& folder);

}  // namespace droveway
