#include "service/server/call_threads.h"

#include <thread>

namespace droveway {

CallThreads::~CallThreads() {
  std::unique_lock lock(mutex_);
  is_ending_ = true;
  has_job_.notify_all();
  has_ended_.wait(lock, [this] { return threads_ == 0; });
}

void CallThreads::run(std::function<void()> job) {
  {
    const std::scoped_lock lock(mutex_);
    if (idle_ <= jobs_.size()) {
      std::thread(&CallThreads::work, this).detach();
      ++threads_;
      ++idle_;
    }
    jobs_.push_back(std::move(job));
  }
  has_job_.notify_one();
}

void CallThreads::work() {
  constexpr std::chrono::seconds kLongestIdle{10};
  std::unique_lock lock(mutex_);
  while (has_job_.wait_for(lock, kLongestIdle, [this] { return is_ending_ || !jobs_.empty(); }) && !jobs_.empty()) {
    --idle_;
    {
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
    lock.lock();
    ++idle_;
  }
  --idle_;
  --threads_;
  has_ended_.notify_all();
}

}  // namespace droveway
