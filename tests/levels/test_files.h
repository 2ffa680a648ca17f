#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "tests/support/files.h"

namespace droveway {

inline constexpr std::string_view kNoOutsideData = "DROVEWAY_DATA does not name the folder of outside data";

// The folder of data that is not ours to ship. Empty if there is none.
inline std::filesystem::path outside_data() {
  const char* const folder = std::getenv("DROVEWAY_DATA");
  return folder == nullptr ? "" : folder;
}

}  // namespace droveway
