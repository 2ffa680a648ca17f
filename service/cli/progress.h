#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace droveway {

// One line on standard error that redraws itself. It stays silent unless that is a terminal.
class Progress {
 public:
  // `unit` is static text, such as "tick".
  Progress(std::string_view unit, std::uint64_t total);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(std::uint64_t done);
  // Call it before printing anything else.
  void clear();

 private:
  std::string_view unit_;
  std::uint64_t total_;
  bool on_terminal_;
  bool showing_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace droveway
