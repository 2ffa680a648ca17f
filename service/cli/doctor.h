#pragma once

#include <string>

namespace droveway {

// What --version prints.
std::string version_line();

// Compares each back end that this machine has with the scalar one. Throws if one differs.
void doctor();

}  // namespace droveway
