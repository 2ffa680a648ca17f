#pragma once

#include <cstdint>

// The process's limit on open files, which counts its connections too.
namespace droveway {

// To the hard limit. The usual soft one is 1,024, which would do for about 300 matches.
void raise_open_file_limit();
std::uint64_t open_file_limit();

// New worlds stop first, and then connections. So the worlds that there are can still be reached, and then still
// stored.
enum class FileUse : std::uint8_t { kWorld, kConnection };
bool has_a_file_for(FileUse use);

}  // namespace droveway
