#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "kernels/host_memory.h"

namespace droveway {

// Memory that goes back to its cache when its last holder lets go, on any thread, and even after its world has gone.
using Block = std::shared_ptr<std::byte>;

// See allocate_on_host.
std::pmr::memory_resource* host_memory();
// Of that, with no cache.
Block host_block(std::size_t bytes);

// Keeps a few large blocks for later ticks. Fresh memory costs page faults, and on a GPU a wait. Thread safe.
class BlockCache : public std::enable_shared_from_this<BlockCache> {
 public:
  // It must be held by a shared_ptr.
  explicit BlockCache(std::pmr::memory_resource* memory) : memory_(memory) {}
  ~BlockCache();
  BlockCache(const BlockCache&) = delete;
  BlockCache& operator=(const BlockCache&) = delete;

  // Not cleared.
  Block take(std::size_t bytes);

 private:
  struct Spare {
    void* address = nullptr;
    std::size_t bytes = 0;
  };

  void give_back(Spare block);

  std::pmr::memory_resource* memory_;
  std::mutex mutex_;
  std::vector<Spare> spare_;  // the oldest first
};

template <class T>
T* start_of(const Block& block) {
  return reinterpret_cast<T*>(block.get());
}

}  // namespace droveway
