#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "kernels/check_in.h"

namespace droveway {

inline constexpr std::size_t kBytesBetweenCheckIns = std::size_t{1} << 17U;

// Copying a large request takes as long as many ticks, so it checks in on the way.
inline void append_checking_in(std::string& to, std::string_view bytes) {
  for (std::size_t start = 0; start < bytes.size(); start += kBytesBetweenCheckIns) {
    check_in();
    to += bytes.substr(start, kBytesBetweenCheckIns);
  }
}

}  // namespace droveway
