#include "service/server/disk_quota.h"

#include <fmt/core.h>

#include <algorithm>

#include "service/server/errors.h"

namespace droveway {

void DiskQuota::admit(std::uint64_t snapshot_bytes) {
  constexpr std::uint64_t kMostKeptFree = std::uint64_t{1} << 30U;
  const std::uint64_t bytes = 2 * snapshot_bytes;  // a journal's next file is written beside it
  std::error_code error;
  const std::filesystem::space_info disk = std::filesystem::space(folder_, error);
  if (!error && disk.capacity > 0 && disk.available < bytes + std::min(disk.capacity / 20, kMostKeptFree)) {
    throw CallError(v1::REASON_OVER_QUOTA,
                    fmt::format("the server's disk has only {} bytes free, so it takes no new world", disk.available));
  }
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= counted_until_) count();
  if (used_ + bytes > most_) {
    throw CallError(v1::REASON_OVER_QUOTA,
                    fmt::format("this would make {} bytes in the state folder, and the quota (--max-disk) is {}. "
                                "Delete the worlds that are finished with",
                                used_ + bytes, most_));
  }
  used_ += snapshot_bytes;
}

void DiskQuota::forget_count() {
  const std::scoped_lock lock(mutex_);
  if (used_ > most_ / 2) counted_until_ = {};
}

// Other servers may share the folder, so it is looked at. That takes at most a twentieth of the time.
void DiskQuota::count() {
  const Clock::time_point start = Clock::now();
  used_ = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder_, error), end; entry != end; entry.increment(error)) {
    std::error_code gone;
    const std::uint64_t size = entry->file_size(gone);
    used_ += gone ? 0 : size;
  }
  counted_until_ = start + 20 * (Clock::now() - start);
}

std::uint64_t disk_capacity(std::filesystem::path folder) {
  std::error_code error;
  for (folder = std::filesystem::absolute(folder, error); folder.has_relative_path(); folder = folder.parent_path()) {
    if (std::filesystem::exists(folder, error)) break;
  }
  const std::filesystem::space_info disk = std::filesystem::space(folder, error);
  return error ? 0 : disk.capacity;
}

}  // namespace droveway
