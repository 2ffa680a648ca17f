#pragma once

#include "host/levels/level.h"

namespace droveway {

// Reads an orthogonal Tiled map, in XML or JSON, with the tilesets and templates that it names. Its x and y are ours,
// with a tile's width as the unit. Throws InputError, naming the file and line.
void import_tiled(const std::filesystem::path& file, std::string_view text, const LevelOptions& options, Level& level);

}  // namespace droveway
