#include "service/stress/memory.h"

#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <stdexcept>

namespace droveway::stress {

Memory memory_in_use() {
  malloc_trim(0);
  const struct mallinfo2 heap = mallinfo2();
  std::int64_t all_pages = 0;
  std::int64_t resident_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> all_pages >> resident_pages)) {
    throw std::runtime_error("/proc/self/statm cannot be read, so memory cannot be measured");
  }
  return {static_cast<std::int64_t>(heap.uordblks + heap.hblkhd), resident_pages * sysconf(_SC_PAGESIZE)};
}

}  // namespace droveway::stress
