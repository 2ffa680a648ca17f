#pragma once

#include <chrono>
#include <condition_variable>
#include <optional>
#include <thread>

#include "service/server/fair_mutex.h"
#include "service/server/hosted_world.h"
#include "service/server/inbox.h"

namespace droveway {

// A hosted world with its lock, its observers and its free-running clock. Thread safe: calls take turns, in the order
// that they came. They throw CallError or InputError.
class Match {
 public:
  Match(const std::string& id, Origin origin, Hosting& hosting);

  // Here and in send_commands, the request's commands have been taken out of it; see parse_request.
  std::shared_ptr<const Frame> step(const v1::StepRequest& request, TickCommands commands,
                                    const CheckWanted& check_wanted);
  v1::ClaimWorldResponse claim();
  v1::SetClockResponse set_clock(const v1::SetClockRequest& request);
  // Waits for the tick that applies them.
  v1::SendCommandsResponse send_commands(const v1::SendCommandsRequest& request, TickCommands commands);
  void ask(const CheckWanted& check_wanted, const std::function<void(World&)>& question);

  v1::Snapshot save(const CheckWanted& check_wanted);
  v1::RewindResponse rewind(const v1::RewindRequest& request, const CheckWanted& check_wanted);

  // Frees the world but keeps its journal, for a server that is stopping or handing it over. Its callers get `reason`.
  void halt(const CallError& reason);
  // Deletes the world at once, whoever still holds the match. It succeeds only once.
  void close(std::optional<std::uint64_t> epoch);

  // Its first news is the world as it is.
  std::unique_ptr<Audience::Seat> take_seat();
  Audience& audience() { return audience_; }
  // In a state folder.
  [[nodiscard]] bool is_kept() const { return is_kept_; }
  // These two are as they were when the world was made or loaded.
  [[nodiscard]] const std::string& backend_name() const { return backend_name_; }
  [[nodiscard]] std::uint64_t first_tick() const { return first_tick_; }

 private:
  using Clock = std::chrono::steady_clock;

  // These need the lock.
  HostedWorld& whole_world();
  void check_clock(bool free_running) const;
  void start_clock();
  void stop_clock(const CallError& reason);

  void run_clock(const std::stop_token& stop);

  std::string id_;
  Hosting& hosting_;
  bool is_kept_;
  Audience audience_;

  FairMutex mutex_;
  std::optional<HostedWorld> hosted_;  // until it is closed or halted
  std::optional<CallError> gone_;      // why it has gone, from then on
  std::string backend_name_;
  std::uint64_t first_tick_;
  Inbox inbox_;
  bool free_running_ = false;
  Clock::duration period_;
  Clock::time_point due_;
  std::condition_variable_any clock_changed_;
  std::jthread clock_;  // started when it is first wanted
};

}  // namespace droveway
