#pragma once

#include <atomic>
#include <cstdint>

#include "service/server/scheduler.h"

namespace droveway {

// The queue for long work that no game's clock waits for: imports, restores, long questions and fast-forwarding. It has
// half the cores. It also rests for each tick that it runs beside, since even work of the lowest priority delays those:
// by its page faults, and by the locks that it holds. Thread safe.
class Chores {
 public:
  using Clock = Scheduler::Clock;

  explicit Chores(int cores);

  Scheduler& scheduler() { return scheduler_; }
  void count_tick(const Scheduler::Account& world);
  [[nodiscard]] std::uint64_t ticks() const { return ticks_; }
  // True if another world has ticked in the last moment.
  [[nodiscard]] bool has_company(const Scheduler::Account& world) const;
  // A chore has run for so long, beside so many ticks. All chores rest together.
  void rest(Clock::duration ran, std::uint64_t ticks);

 private:
  int places_;
  Scheduler scheduler_;
  std::atomic<std::uint64_t> ticks_ = 0;
  std::atomic<const Scheduler::Account*> last_world_ = nullptr;
  std::atomic<Clock::time_point> last_tick_;
  std::atomic<Clock::time_point> last_tick_of_another_;
  std::atomic<Clock::time_point> resting_until_;
};

}  // namespace droveway
