#include "service/server/chores.h"

#include <algorithm>
#include <thread>

namespace droveway {

Chores::Chores(int cores) : places_(std::max(1, cores / 2)), scheduler_(places_, std::chrono::milliseconds(10)) {}

void Chores::count_tick(const Scheduler::Account& world) {
  ++ticks_;
  const Clock::time_point before = last_tick_.exchange(Clock::now());
  if (last_world_.exchange(&world) != &world) last_tick_of_another_ = before;
}

bool Chores::has_company(const Scheduler::Account& world) const {
  const Clock::time_point last = last_world_ == &world ? last_tick_of_another_ : last_tick_;
  return Clock::now() - last < std::chrono::milliseconds(100);
}

// Beside one game at 30 Hz they rest for a tenth of the time, and beside hundreds for four fifths.
void Chores::rest(Clock::duration ran, std::uint64_t ticks) {
  constexpr std::chrono::milliseconds kRestForATick{3};
  constexpr int kMostRestForARun = 4;
  const Clock::duration owed =
      std::min<Clock::duration>(kRestForATick * static_cast<std::int64_t>(ticks), kMostRestForARun * ran) / places_;
  Clock::time_point until = resting_until_;
  while (owed.count() > 0 && !resting_until_.compare_exchange_weak(until, std::max(until, Clock::now()) + owed)) {
  }
  std::this_thread::sleep_until(resting_until_.load());
}

}  // namespace droveway
