#include "kernels/host_memory.h"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace droveway {

void* allocate_on_host(std::size_t bytes) {
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20U;
  void* const address = ::operator new(bytes, std::align_val_t{kHostAlignment});
  void* first_page = address;
  if (std::align(kHugePageBytes, kHugePageBytes, first_page, bytes) != nullptr)
    madvise(first_page, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);  // only advice, so it may fail
  return address;
}

void free_on_host(void* address) { ::operator delete(address, std::align_val_t{kHostAlignment}); }

}  // namespace droveway
