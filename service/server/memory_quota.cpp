#include "service/server/memory_quota.h"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <fstream>
#include <utility>

#include "kernels/check_in.h"

namespace droveway {
namespace {

// A smaller allocation may be a destructor's, which must not throw. Those are caught up with at the next check-in.
constexpr std::size_t kLeastRefusedBytes = 1U << 16U;

std::atomic<std::int64_t> heap_bytes = 0;
thread_local MemoryQuota::Use* memory_use = nullptr;

void count_bytes(void* memory, int sign) {
  const std::int64_t bytes = sign * static_cast<std::int64_t>(malloc_usable_size(memory));
  heap_bytes.fetch_add(bytes, std::memory_order_relaxed);
  if (memory_use != nullptr) memory_use->count(bytes);
}

void* take_counted(std::size_t bytes, std::size_t alignment) {
  if (memory_use != nullptr) memory_use->admit(bytes);
  void* const memory = alignment == 0 ? std::malloc(bytes) : memalign(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  count_bytes(memory, 1);
  return memory;
}

void* try_to_take_counted(std::size_t bytes, std::size_t alignment) noexcept try {
  return take_counted(bytes, alignment);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void free_counted(void* memory) noexcept {
  if (memory == nullptr) return;
  count_bytes(memory, -1);
  std::free(memory);
}

// A limit holds for all the groups under its own. In a container, the group's own folder may be the top one.
std::uint64_t least_limit(const std::filesystem::path& top, std::filesystem::path group, const char* file) {
  std::uint64_t least = UINT64_MAX;
  for (group = group.relative_path();; group = group.parent_path()) {
    if (std::uint64_t limit = 0; std::ifstream(top / group / file) >> limit) least = std::min(least, limit);
    if (group.empty()) return least;
  }
}

}  // namespace

MemoryQuota::Use::Use(const MemoryQuota& quota, Purpose purpose)
    : quota_(quota), purpose_(purpose), outer_(std::exchange(memory_use, this)) {}

MemoryQuota::Use::~Use() { memory_use = outer_; }

void MemoryQuota::Use::admit(std::size_t bytes) const {
  if (bytes < kLeastRefusedBytes || purpose_ == Purpose::kQuestion || Uninterrupted::holds() ||
      std::uncaught_exceptions() > 0)
    return;
  quota_.check(static_cast<std::int64_t>(std::min<std::size_t>(bytes, INT64_MAX / 4)), grown_, purpose_);
}

std::uint64_t MemoryQuota::used() { return std::max<std::int64_t>(heap_bytes.load(std::memory_order_relaxed), 0); }

void MemoryQuota::check(std::int64_t more, std::int64_t grown, Purpose purpose) const {
  const std::int64_t reserve = most_ / 8;
  if (purpose != Purpose::kNewWorld && grown + more < static_cast<std::int64_t>(kLeastRefusedBytes)) return;
  const std::int64_t to_leave = purpose == Purpose::kNewWorld ? reserve : std::min(grown + more, reserve);
  const auto in_use = static_cast<std::int64_t>(used());
  if (in_use + more + to_leave <= most_) return;
  constexpr int kMibBits = 20;
  throw OverMemoryQuota(
      fmt::format("there is no memory for this call: {} MiB are in use, the quota (--max-memory) is {} MiB, and its "
                  "last eighth is kept for small ticks",
                  in_use >> kMibBits, most_ >> kMibBits));
}

std::uint64_t default_memory_quota(const std::filesystem::path& root) {
  std::uint64_t least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if (controllers.empty()) least = std::min(least, least_limit(root / "sys/fs/cgroup", group, "memory.max"));
    if (controllers == "memory")
      least = std::min(least, least_limit(root / "sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
  }
  return least / 4 * 3;
}

}  // namespace droveway

// Every form is replaced, since a sanitizer's own do not call one another.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
void* operator new(std::size_t bytes) { return droveway::take_counted(bytes, 0); }
void* operator new[](std::size_t bytes) { return droveway::take_counted(bytes, 0); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  return droveway::try_to_take_counted(bytes, 0);
}
void* operator new[](std::size_t bytes, const std::nothrow_t&) noexcept {
  return droveway::try_to_take_counted(bytes, 0);
}
void* operator new(std::size_t bytes, std::align_val_t to) {
  return droveway::take_counted(bytes, static_cast<std::size_t>(to));
}
void* operator new[](std::size_t bytes, std::align_val_t to) {
  return droveway::take_counted(bytes, static_cast<std::size_t>(to));
}
void* operator new(std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {
  return droveway::try_to_take_counted(bytes, static_cast<std::size_t>(to));
}
void* operator new[](std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {
  return droveway::try_to_take_counted(bytes, static_cast<std::size_t>(to));
}
void operator delete(void* memory) noexcept { droveway::free_counted(memory); }
void operator delete[](void* memory) noexcept { droveway::free_counted(memory); }
void operator delete(void* memory, std::size_t) noexcept { droveway::free_counted(memory); }
void operator delete[](void* memory, std::size_t) noexcept { droveway::free_counted(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { droveway::free_counted(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { droveway::free_counted(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { droveway::free_counted(memory); }
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept { droveway::free_counted(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
