#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "droveway/v1/service.pb.h"
#include "host/world/world.h"
#include "service/server/audience.h"
#include "service/server/hosting.h"
#include "service/store/history.h"
#include "service/wire/view.h"

namespace droveway {

using WireCommands = google::protobuf::RepeatedPtrField<v1::Command>;

// Throws CallError if the caller no longer waits for the answer.
using CheckWanted = std::function<void()>;

// The same for equal commands and ticks, in any process.
std::uint64_t fingerprint_of(const WireCommands& commands, std::uint32_t ticks);

// The most agents that the commands can add.
std::uint64_t spawns_in(const WireCommands& commands);

// What a world is made from: settings, or else a snapshot, or else its journal.
struct Origin {
  std::optional<WorldSettings> settings;
  std::optional<std::string> snapshot;
  std::unique_ptr<Journal> journal;  // null with no state folder
};

// A world with its writer's epoch and last replies. Not thread safe; see Match. Calls throw CallError, or
// StorageError having changed nothing. No caller or observer learns of a tick before its history has stored it.
class HostedWorld {
 public:
  // Takes its quotas before its memory. Also throws InputError or BackendError.
  HostedWorld(std::string id, Origin origin, Hosting& hosting, Audience& audience);

  // `check_wanted` is asked before each tick. If it ends a call part of the way, the same request goes on from there.
  std::shared_ptr<const Frame> step(const v1::StepRequest& request, const View& view, const CheckWanted& check_wanted);
  // A tick that no caller waits for. The commands' spawns must have been reserved.
  std::vector<CommandResult> step_freely(const WireCommands& commands, std::uint64_t sequence);
  // Makes room in the quotas for this many more agents, until the next tick.
  void reserve_agents(std::uint64_t spawns);
  // For questions, in the world's turn.
  void ask(const CheckWanted& check_wanted, const std::function<void(World&)>& question);

  v1::Snapshot save(const CheckWanted& check_wanted);
  void rewind(std::uint64_t tick, const CheckWanted& check_wanted);
  // One of these is the last call: the world is kept in its journal for some server to load, or it is deleted.
  void put_away();
  void remove() { history_.remove_journal(); }

  void set_free_running(bool free_running);
  // Every change of epoch comes through here.
  void set_epoch(std::uint64_t epoch);
  void check_epoch(std::uint64_t epoch) const;
  void check_whole() const;

  [[nodiscard]] std::uint64_t epoch() const { return history_.writer().epoch(); }
  [[nodiscard]] const WriterState& writer() const { return history_.writer(); }
  [[nodiscard]] const World& world() const { return *world_; }

 private:
  struct StepCall {
    std::uint64_t tick = 0;
    std::uint64_t fingerprint = 0;
    bool operator==(const StepCall&) const = default;
  };
  struct Reply {
    StepCall call;
    std::shared_ptr<const Frame> frame;
  };
  struct Unfinished {
    StepCall call;
    std::vector<CommandResult> results;
  };
  class SpareState;

  // Every tick comes through here, before anyone is told of it.
  std::vector<CommandResult> advance(v1::JournalEntry::Tick tick, const WriterState& writer,
                                     const Scheduler::Turn& turn);
  std::vector<CommandResult> step_world(const WireCommands& commands, const Scheduler::Turn& turn);
  std::shared_ptr<const Frame> answer(const View& view);
  // The writer has to start afresh.
  void forget_replies();

  void run(const StepCall& call, const v1::StepRequest& request, const CheckWanted& check_wanted);
  void publish();
  [[noreturn]] void fail(const std::exception& error);

  // These are in hosted_history.cpp.
  void begin(const Origin& origin);
  void restore(std::string_view snapshot);
  void recover();
  void replay(const v1::JournalEntry& entry, bool keeps_reply, const Scheduler::Turn& turn);
  // Stores the ticks so far, or else undoes them.
  void commit();
  void keep_history();
  // Throws the error again unless the world is on a GPU.
  void leave_gpu(const BackendError& error);
  // If the GPU fails during `work`, the world is made again on the CPU, and `work` is tried once more.
  void despite_gpu_failure(const std::function<void()>& work);

  std::string id_;
  Hosting& hosting_;
  Audience& audience_;
  Quota::Share place_;
  Quota::Share cells_;
  Quota::Share agents_;
  Scheduler::Account account_;

  std::unique_ptr<World> world_;
  BackendOptions backend_;
  History history_;
  std::optional<CallError> failure_;  // once set, the world may be half stepped

  std::deque<Reply> replies_;             // the latest last
  std::optional<Unfinished> unfinished_;  // a call that has had its first tick, but no reply
  ViewFilter writer_view_;
  EventList unanswered_events_;
  EventList unpublished_events_;
  std::vector<StageTime> stage_times_;
  std::shared_ptr<const WorldState> state_;  // as last published
  std::shared_ptr<SpareState> spare_state_;
};

}  // namespace droveway
