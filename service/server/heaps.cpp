#include "service/server/heaps.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace droveway {

void keep_one_heap_per_core() {
  if (std::getenv("MALLOC_ARENA_MAX") != nullptr) return;
  mallopt(M_ARENA_MAX, std::max(1, static_cast<int>(std::thread::hardware_concurrency())));
}

void release_free_pages() { malloc_trim(0); }

}  // namespace droveway
