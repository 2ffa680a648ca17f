#pragma once

#include <filesystem>
#include <string_view>

#include "host/levels/mesh.h"

namespace droveway {

// A Wavefront OBJ's faces, as triangles wound the same way. Materials are not read.
// Throws InputError, naming the file and line.
Mesh parse_obj(const std::filesystem::path& file, std::string_view text);

}  // namespace droveway
