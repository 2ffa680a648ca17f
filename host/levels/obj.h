#pragma once

#include <filesystem>
#include <string_view>

#include "host/levels/mesh.h"
#include "host/levels/name_filter.h"

namespace droveway {

// A Wavefront OBJ's faces, as triangles wound the same way. The filter sees objects and groups.
// Throws InputError, naming the file and line.
Mesh parse_obj(const std::filesystem::path& file, std::string_view text, NameFilter filter = {});

}  // namespace droveway
