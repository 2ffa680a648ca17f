#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace droveway::simt {

// Fills memory that must not be read yet. It makes a huge float, a negative int and an index far out of range.
inline constexpr unsigned char kPoison = 0xDB;

// Ends the program for a mistake that a GPU would not report, but hang on or turn into wrong results.
[[noreturn]] inline void fault(const std::string& message) {
  std::fprintf(stderr, "simt: %s\n", message.c_str());
  std::abort();
}

}  // namespace droveway::simt
