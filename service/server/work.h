#pragma once

#include <functional>
#include <optional>

#include "kernels/check_in.h"
#include "service/server/hosting.h"

namespace droveway {

// Throws CallError if the caller no longer waits for the answer.
using CheckWanted = std::function<void()>;

// What this thread does for a world while this lives. It waits for its turn. If it goes on for long it makes way for
// others at each check-in, and there it ends if it is no longer wanted, or has taken too much memory.
class Work final : public Overseer {
 public:
  // All but ticks are chores: after a moment they leave the ticks' queue for a narrower one.
  using Kind = MemoryQuota::Purpose;

  // `check_wanted` may be empty.
  Work(Hosting& hosting, Scheduler::Account& account, Kind kind, CheckWanted check_wanted = {});

  void check_in() override;
  [[nodiscard]] double waited_seconds() const { return waited_seconds_; }

 private:
  Hosting& hosting_;
  CheckWanted check_wanted_;
  bool is_due_to_leave_;  // the ticks' queue
  Scheduler::Account chore_account_;
  std::optional<Scheduler::Turn> turn_;
  double waited_seconds_;
  Scheduler::Clock::time_point next_check_;
  MemoryQuota::Use memory_;
};

}  // namespace droveway
