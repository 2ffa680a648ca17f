#pragma once

#include "host/levels/level.h"

namespace droveway {

// A project, or one of its separate level files. Throws InputError, naming the file and line.
void import_ldtk(const std::filesystem::path& file, std::string_view text, const LevelOptions& options, Level& level);

}  // namespace droveway
