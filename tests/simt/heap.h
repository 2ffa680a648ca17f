#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <new>

#include "tests/simt/fault.h"

namespace droveway::simt {

// The allocations of one kind of memory. Each is poisoned and exactly sized, so that ASan sees an overrun.
class Heap {
 public:
  // Null if there is no room.
  void* allocate(std::size_t bytes) {
    void* pointer = ::operator new(bytes, kAlignment, std::nothrow);
    if (pointer == nullptr) return nullptr;
    std::memset(pointer, kPoison, bytes);
    sizes_[address(pointer)] = bytes;
    return pointer;
  }

  // False if `pointer` is not the start of an allocation.
  bool free(void* pointer) {
    if (sizes_.erase(address(pointer)) == 0) return false;
    ::operator delete(pointer, kAlignment);
    return true;
  }

  // From `pointer` to the end of the allocation that holds it; 0 if none does.
  [[nodiscard]] std::size_t bytes_from(const void* pointer) const {
    auto allocation = sizes_.upper_bound(address(pointer));
    if (allocation == sizes_.begin()) return 0;
    --allocation;
    const std::size_t offset = address(pointer) - allocation->first;
    return offset < allocation->second ? allocation->second - offset : 0;
  }

  [[nodiscard]] std::size_t size() const { return sizes_.size(); }
  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = 0;
    for (const auto& [start, size] : sizes_) sum += size;
    return sum;
  }

 private:
  static constexpr std::align_val_t kAlignment{256};
  static std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

  std::map<std::uintptr_t, std::size_t> sizes_;
};

}  // namespace droveway::simt
