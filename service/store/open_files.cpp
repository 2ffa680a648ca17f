#include "service/store/open_files.h"

#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

namespace droveway {

void raise_open_file_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::uint64_t open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

// A new file gets the lowest free number. So the numbers above a use's ceiling stay free for the others.
bool has_a_file_for(FileUse use) {
  const int lowest = eventfd(0, EFD_CLOEXEC);
  if (lowest < 0) return false;
  close(lowest);
  const std::uint64_t limit = open_file_limit();
  return static_cast<std::uint64_t>(lowest) < limit - limit / (use == FileUse::kWorld ? 8 : 16);
}

}  // namespace droveway
