#pragma once

#include <fmt/core.h>

#include <string_view>

#include "host/input_error.h"

namespace droveway {

// `field` and `rest` are joined only on failure, so good input builds no text.
[[noreturn]] inline void refuse(std::string_view field, std::string_view rest) {
  throw InputError(Refusal::kInvalidValue, fmt::format("{}{}", field, rest));
}

inline void require(bool present, std::string_view field, std::string_view part = "") {
  if (!present) refuse(field, fmt::format("{} is missing", part));
}

}  // namespace droveway
