#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "host/levels/mesh.h"
#include "host/levels/name_filter.h"

namespace droveway {

// Gives the bytes of a file that a level names. Throws InputError.
using ReadBeside = std::function<std::string(const std::filesystem::path&)>;

// The triangles of a glTF or GLB file's scene, each where its node puts it, wound counterclockwise. The filter sees
// nodes and meshes. Throws InputError, naming the file.
Mesh parse_gltf(const std::filesystem::path& file, std::string_view bytes, const ReadBeside& read_beside,
                NameFilter filter, Notes& notes);

}  // namespace droveway
