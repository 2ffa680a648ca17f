#include "kernels/host_memory.h"

#include <sys/mman.h>

#include <new>

namespace droveway {
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20U;

bool is_large(std::size_t bytes) { return bytes >= 2 * kHugePageBytes; }

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{is_large(bytes) ? kHugePageBytes : kHostAlignment};
}

}  // namespace

void* allocate_on_host(std::size_t bytes) {
  void* const address = ::operator new(bytes, alignment_for(bytes));
  if (is_large(bytes)) madvise(address, bytes, MADV_HUGEPAGE);  // only advice, so a failure is no matter
  return address;
}

void free_on_host(void* address, std::size_t bytes) { ::operator delete(address, alignment_for(bytes)); }

}  // namespace droveway
