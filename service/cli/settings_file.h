#pragma once

#include <string>
#include <vector>

namespace droveway {

struct Setting {
  std::string name;
  std::string value;  // as it would be given to the option of that name
  std::string place;  // FILE:LINE
};

// The keys of a TOML file. Throws InputError, naming the line.
std::vector<Setting> read_settings_file(const std::string& file);

}  // namespace droveway
