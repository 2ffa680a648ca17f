#pragma once

#include <cstdint>

namespace droveway {

// A run of rows.
struct alignas(8) Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

}  // namespace droveway
