#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace droveway {

// A search's frontier: the lowest priority first, and of two that tie, the lower node.
class OpenList {
 public:
  struct Entry {
    std::uint32_t priority;
    std::uint32_t node;
  };

  void clear() { heap_.clear(); }
  [[nodiscard]] bool empty() const { return heap_.empty(); }

  void push(std::uint32_t priority, std::uint32_t node) {
    heap_.push_back(std::uint64_t{priority} << 32U | node);
    std::ranges::push_heap(heap_, std::greater{});
  }

  Entry pop() {
    std::ranges::pop_heap(heap_, std::greater{});
    const std::uint64_t top = heap_.back();
    heap_.pop_back();
    return {static_cast<std::uint32_t>(top >> 32U), static_cast<std::uint32_t>(top)};
  }

 private:
  std::vector<std::uint64_t> heap_;
};

}  // namespace droveway
