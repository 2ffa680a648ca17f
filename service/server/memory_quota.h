#pragma once

#include <cstdint>
#include <filesystem>
#include <new>
#include <string>

namespace droveway {

class OverMemoryQuota : public std::bad_alloc {
 public:
  explicit OverMemoryQuota(std::string message) : message_(std::move(message)) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

// A ceiling on all that the process has from operator new, which this replaces in order to count it. Thread safe.
// The last eighth is a reserve. No new world gets any of it, and other work must leave as much of it as it takes. So
// the greedy are refused first, and small worlds step on in a server that is full.
class MemoryQuota {
 public:
  enum class Purpose : std::uint8_t { kNewWorld, kTick, kQuestion };

  // Holds this thread's work to the quota while it lives, unless that is Uninterrupted. A large allocation throws
  // OverMemoryQuota, except in a question, which must leave its world whole.
  class Use {
   public:
    Use(const MemoryQuota& quota, Purpose purpose);
    ~Use();
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;

    // Throws OverMemoryQuota if it has taken too much by now.
    void check() const { quota_.check(0, grown_, purpose_); }
    // For operator new and delete.
    void admit(std::size_t bytes) const;
    void count(std::int64_t bytes) { grown_ += bytes; }

   private:
    const MemoryQuota& quota_;
    Purpose purpose_;
    std::int64_t grown_ = 0;
    Use* outer_;
  };

  explicit MemoryQuota(std::uint64_t most) : most_(static_cast<std::int64_t>(most)) {}

  static std::uint64_t used();
  // Throws OverMemoryQuota unless work that has grown by so much may take `more`.
  void check(std::int64_t more, std::int64_t grown, Purpose purpose) const;

 private:
  std::int64_t most_;
};

// Three quarters of the least of the machine's memory, the limits of its cgroups, and the process's own limits.
// `root` is where to find proc and sys.
std::uint64_t default_memory_quota(const std::filesystem::path& root = "/");

}  // namespace droveway
