#pragma once

#include <cstdlib>
#include <string>

namespace droveway {

// How many times a test repeats, which a soak raises through the environment.
inline int count_from_environment(const char* variable, int usual) {
  const char* const given = std::getenv(variable);
  return given != nullptr ? std::stoi(given) : usual;
}

}  // namespace droveway
