#include "service/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

namespace droveway {

Progress::Progress(std::string_view unit, std::uint64_t total)
    : unit_(unit), total_(total), on_terminal_(isatty(STDERR_FILENO) == 1) {}

void Progress::show(std::uint64_t done) {
  if (!on_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  std::cerr << fmt::format("\r{} {} of {} ({}%)", unit_, done, total_, done * 100 / total_);
  showing_ = true;
}

void Progress::clear() {
  if (showing_) std::cerr << "\r\x1b[K";
  showing_ = false;
}

}  // namespace droveway
