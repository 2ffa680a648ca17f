#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <mutex>

namespace droveway {

// Refuses new worlds while the state folder is large or its disk nearly full, so that those in it can still be stored.
// Thread safe.
class DiskQuota {
 public:
  DiskQuota(std::filesystem::path folder, std::uint64_t most) : folder_(std::move(folder)), most_(most) {}

  // Throws CallError if there is no room for a world whose snapshot has so many bytes.
  void admit(std::uint64_t snapshot_bytes);
  // Some world has been deleted.
  void forget_count();

 private:
  using Clock = std::chrono::steady_clock;

  void count();

  std::filesystem::path folder_;
  std::uint64_t most_;
  std::mutex mutex_;
  std::uint64_t used_ = 0;  // as last counted, with what has been admitted since
  Clock::time_point counted_until_;
};

// Of the file system that the folder is on, or would be. 0 if that is not known.
std::uint64_t disk_capacity(std::filesystem::path folder);

}  // namespace droveway
