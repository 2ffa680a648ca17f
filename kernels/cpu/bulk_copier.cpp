#include "kernels/cpu/bulk_copier.h"

#include <algorithm>

namespace droveway {
namespace {

constexpr std::size_t kLargeBytes = std::size_t{4} << 20U;

Block touched_block(std::size_t bytes) {
  constexpr std::size_t kPageBytes = 4096;
  Block block = host_block(bytes);
  for (std::size_t offset = 0; offset < bytes; offset += kPageBytes) block.get()[offset] = {};
  return block;
}

}  // namespace

void BulkCopier::expect(Tables& tables) {
  const std::size_t bytes = Bulk::bytes_for(tables);
  if (bytes < kLargeBytes || (ready_.valid() && ready_bytes_ >= bytes)) return;
  ready_bytes_ = bytes + bytes / 8;  // the tables may grow meanwhile
  ready_ = std::async(std::launch::async, touched_block, ready_bytes_);
}

Bulk BulkCopier::copy(Tables& tables, Workers& workers) {
  const auto take = [&](std::size_t bytes) {
    const Block ready = ready_.valid() ? ready_.get() : nullptr;
    return ready && ready_bytes_ >= bytes ? ready : host_block(bytes);
  };
  return Bulk::copy_of(tables, take, [&](std::byte* to, const std::byte* from, std::size_t bytes) {
    // In few pieces, since memcpy writes a very large one past the cache.
    const int jobs = bytes < kLargeBytes ? 1 : workers.threads();
    workers.for_each(jobs, [&](int job) {
      std::copy(from + bytes * job / jobs, from + bytes * (job + 1) / jobs, to + bytes * job / jobs);
    });
  });
}

}  // namespace droveway
