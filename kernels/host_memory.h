#pragma once

#include <cstddef>

namespace droveway {

inline constexpr std::size_t kHostAlignment = 64;

// Ordinary memory, but in huge pages if it is large and the system has them. Those are quicker to touch first, and to
// read in no order.
void* allocate_on_host(std::size_t bytes);
void free_on_host(void* address);

// For vectors with an entry per agent.
template <class T>
struct HostAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name

  HostAllocator() = default;
  template <class Other>
  explicit HostAllocator(const HostAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_on_host(count * sizeof(T))); }
  void deallocate(T* address, std::size_t /*count*/) { free_on_host(address); }
  bool operator==(const HostAllocator&) const = default;
};

}  // namespace droveway
