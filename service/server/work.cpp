#include "service/server/work.h"

#include <utility>

namespace droveway {
namespace {

// Most work is over by the first.
constexpr std::chrono::microseconds kFirstCheck{2000};
constexpr std::chrono::microseconds kBetweenChecks{100};

}  // namespace

Work::Work(Hosting& hosting, Scheduler::Account& account, Kind kind, CheckWanted check_wanted)
    : hosting_(hosting),
      check_wanted_(std::move(check_wanted)),
      is_due_to_leave_(kind != Kind::kTick),
      turn_(std::in_place, hosting.scheduler, account),
      waited_seconds_(turn_->waited_seconds()),
      next_check_(Scheduler::Clock::now() + kFirstCheck),
      memory_(hosting.memory, kind) {
  memory_.check();
  if (check_wanted_) check_wanted_();
}

void Work::check_in() {
  if (Scheduler::Clock::now() < next_check_) return;
  if (!Uninterrupted::holds()) {
    memory_.check();
    if (check_wanted_) check_wanted_();
  }
  if (std::exchange(is_due_to_leave_, false)) turn_.emplace(hosting_.chores, chore_account_);
  turn_->renew();
  // Or a thread that wakes on this core could wait for the system's next time slice, which is some milliseconds.
  std::this_thread::yield();
  next_check_ = Scheduler::Clock::now() + kBetweenChecks;
}

}  // namespace droveway
