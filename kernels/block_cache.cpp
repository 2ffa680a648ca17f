#include "kernels/block_cache.h"

#include <algorithm>

namespace droveway {
namespace {

constexpr std::size_t kMostSpare = 6;
constexpr std::size_t kSlackBytes = 4096;

class HostMemory final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override { return allocate_on_host(bytes); }
  void do_deallocate(void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    free_on_host(address);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

std::pmr::memory_resource* host_memory() {
  static HostMemory memory;
  return &memory;
}

Block host_block(std::size_t bytes) { return {static_cast<std::byte*>(allocate_on_host(bytes)), free_on_host}; }

BlockCache::~BlockCache() {
  for (const Spare& block : spare_) memory_->deallocate(block.address, block.bytes, kHostAlignment);
}

Block BlockCache::take(std::size_t bytes) {
  Spare block;
  {
    const std::scoped_lock lock(mutex_);
    spare_.reserve(kMostSpare + 1);  // so that giving back cannot fail
    const auto fits = [&](const Spare& spare) {
      return spare.bytes >= bytes && spare.bytes <= 2 * bytes + kSlackBytes;
    };
    if (const auto found = std::ranges::find_if(spare_, fits); found != spare_.end()) {
      block = *found;
      spare_.erase(found);
    }
  }
  if (block.address == nullptr) {
    block.bytes = bytes + bytes / 8 + kSlackBytes;
    block.address = memory_->allocate(block.bytes, kHostAlignment);
  }
  return {static_cast<std::byte*>(block.address),
          [self = shared_from_this(), block](std::byte*) { self->give_back(block); }};
}

void BlockCache::give_back(Spare block) {
  {
    const std::scoped_lock lock(mutex_);
    spare_.push_back(block);
    if (spare_.size() <= kMostSpare) return;
    block = spare_.front();
    spare_.erase(spare_.begin());
  }
  memory_->deallocate(block.address, block.bytes, kHostAlignment);
}

}  // namespace droveway
