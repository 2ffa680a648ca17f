#pragma once

#include <cstdint>

namespace droveway::stress {

// Of the host only: a GPU's memory is not counted.
struct Memory {
  std::int64_t heap_bytes = 0;      // allocated and not yet freed
  std::int64_t resident_bytes = 0;  // once the allocator has given back what it can

  friend Memory operator-(Memory a, Memory b) {
    return {a.heap_bytes - b.heap_bytes, a.resident_bytes - b.resident_bytes};
  }
};

// Of the whole process.
Memory memory_in_use();

}  // namespace droveway::stress
