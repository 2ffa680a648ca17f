#pragma once

#include <filesystem>
#include <string>

namespace droveway {

// A whole UTF-8 file, less any byte order mark. Pipes work too. Throws InputError, naming the file.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace droveway
