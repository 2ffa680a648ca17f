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
  // Questions and new worlds become chores if they go on for more than a moment while other worlds tick.
  // So does a fast-forward, at once.
  enum class Kind : std::uint8_t { kTick, kFastForward, kQuestion, kNewWorld };

  // `check_wanted` may be empty.
  Work(Hosting& hosting, Scheduler::Account& account, Kind kind, CheckWanted check_wanted = {});

  ~Work() override;

  void check_in() override;
  [[nodiscard]] double waited_seconds() const { return waited_seconds_; }

 private:
  void make_way();
  void resume(Scheduler::Clock::duration until_check);

  Hosting& hosting_;
  const Scheduler::Account& account_;
  CheckWanted check_wanted_;
  Kind kind_;
  bool is_chore_ = false;
  Scheduler::Account chore_account_;
  std::optional<Scheduler::Turn> turn_;
  double waited_seconds_;
  Scheduler::Clock::time_point resumed_;
  Scheduler::Clock::time_point next_check_;
  std::uint64_t ticks_before_ = 0;  // of all worlds, when it resumed
  MemoryQuota::Use memory_;
};

}  // namespace droveway
