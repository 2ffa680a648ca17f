#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <vector>

namespace droveway {

// Lets a few worlds work at once. Of those that wait, the one that has used the least time goes next, so a large
// world cannot starve small ones, nor they it. A place is held on a lease: once that is over it passes to whoever
// waits, whether or not its holder has stopped. Thread safe.
class Scheduler {
 public:
  using Clock = std::chrono::steady_clock;

  // The time that one world has used. Rest earns no credit: an account is raised to the level of those at work.
  struct Account {
    double seconds = 0;
  };

  // Waits for a place, and holds it. An account may have one turn at a time.
  class Turn {
   public:
    Turn(Scheduler& scheduler, Account& account);
    ~Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    // Waits for another place, if this one has passed on.
    void renew();
    // For the first.
    [[nodiscard]] double waited_seconds() const { return waited_seconds_; }

   private:
    void wait(std::unique_lock<std::mutex>& lock);

    Scheduler& scheduler_;
    Account& account_;
    std::condition_variable woken_;
    bool is_waiting_ = false;
    std::atomic<bool> has_place_ = false;
    double waited_seconds_ = 0;
    Clock::time_point start_;  // of its lease

    friend Scheduler;
  };

  Scheduler(int places, Clock::duration lease) : places_(places), lease_(lease) {}

  [[nodiscard]] std::size_t waiting() const;

 private:
  void grant();

  mutable std::mutex mutex_;
  std::size_t places_;
  Clock::duration lease_;
  double level_ = 0;
  std::vector<Turn*> holders_;            // the oldest lease first
  std::multimap<double, Turn*> waiting_;  // by account, then in order of coming
};

}  // namespace droveway
