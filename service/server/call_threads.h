#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace droveway {

// Gives each job a thread at once, and keeps idle threads for a while. Thread safe.
class CallThreads {
 public:
  CallThreads() = default;
  // Waits for the jobs.
  ~CallThreads();
  CallThreads(const CallThreads&) = delete;
  CallThreads& operator=(const CallThreads&) = delete;

  // Throws std::system_error if the system has no thread to give.
  void run(std::function<void()> job);

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable has_job_;
  std::condition_variable has_ended_;
  std::deque<std::function<void()>> jobs_;
  std::size_t threads_ = 0;
  std::size_t idle_ = 0;
  bool is_ending_ = false;
};

}  // namespace droveway
