#pragma once

#include <string_view>

#include "host/shape.h"

// Checks on what a snapshot holds, which may have been made by anyone. Each throws InputError, naming `what`.
namespace droveway {

[[noreturn]] void refuse_saved(std::string_view what);

inline void require_saved(bool holds, std::string_view what) {
  if (!holds) refuse_saved(what);
}

// Returns the number, which is no farther from zero than `most`.
inline float saved_within(float number, float most, std::string_view what) {
  require_saved(number >= -most && number <= most, what);
  return number;
}

// Looser than check_shape, since a shape that has been moved about is rounded, and may reach past the limit.
void check_saved_shape(const Shape& shape);
void check_saved_zone(const Zone& zone, bool is_in_air);

}  // namespace droveway
