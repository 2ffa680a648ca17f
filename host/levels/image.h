#pragma once

#include "host/levels/level.h"

namespace droveway {

// Reads a PNG as a walk mask, a cost map or a heightmap, with a pixel to a cell. Throws InputError, naming the file.
void import_image(const std::filesystem::path& file, std::string_view bytes, const LevelOptions& options, Level& level);

}  // namespace droveway
