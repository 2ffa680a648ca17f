#include "service/server/work.h"

#include <utility>

#include "kernels/one_thread.h"

namespace droveway {
namespace {

// Most work is over by the first.
constexpr std::chrono::microseconds kFirstCheck{2000};
constexpr std::chrono::microseconds kBetweenChecks{200};

MemoryQuota::Purpose purpose_of(Work::Kind kind) {
  if (kind == Work::Kind::kNewWorld) return MemoryQuota::Purpose::kNewWorld;
  return kind == Work::Kind::kQuestion ? MemoryQuota::Purpose::kQuestion : MemoryQuota::Purpose::kTick;
}

}  // namespace

Work::Work(Hosting& hosting, Scheduler::Account& account, Kind kind, CheckWanted check_wanted)
    : hosting_(hosting),
      account_(account),
      check_wanted_(std::move(check_wanted)),
      kind_(kind),
      turn_(std::in_place, hosting.scheduler, account),
      waited_seconds_(turn_->waited_seconds()),
      memory_(hosting.memory, purpose_of(kind)) {
  memory_.check();
  if (check_wanted_) check_wanted_();
  if (kind == Kind::kTick) hosting.chores.count_tick(account);
  resume(kind == Kind::kFastForward ? std::chrono::microseconds(0) : kFirstCheck);
}

Work::~Work() { keep_to_one_thread(false); }

void Work::check_in() {
  if (Scheduler::Clock::now() < next_check_) return;
  if (!Uninterrupted::holds()) {
    memory_.check();
    if (check_wanted_) check_wanted_();
  }
  make_way();
  resume(kBetweenChecks);
}

void Work::make_way() {
  Chores& chores = hosting_.chores;
  if (kind_ != Kind::kTick && (is_chore_ || chores.has_company(account_))) {
    const Scheduler::Clock::duration ran = Scheduler::Clock::now() - resumed_;
    const std::uint64_t ticks = chores.ticks() - ticks_before_;
    if (!std::exchange(is_chore_, true)) turn_.emplace(chores.scheduler(), chore_account_);
    chores.rest(ran, ticks);
  }
  turn_->renew();
  // Or a thread that wakes on this core could wait for the system's next time slice, which is some milliseconds.
  std::this_thread::yield();
}

void Work::resume(Scheduler::Clock::duration until_check) {
  resumed_ = Scheduler::Clock::now();
  next_check_ = resumed_ + until_check;
  ticks_before_ = hosting_.chores.ticks();
  keep_to_one_thread(kind_ != Kind::kTick && hosting_.chores.has_company(account_));
}

}  // namespace droveway
