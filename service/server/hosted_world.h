#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "droveway/v1/service.pb.h"
#include "service/server/failover.h"
#include "service/server/publisher.h"
#include "service/server/replies.h"
#include "service/server/work.h"
#include "service/server/world_quotas.h"
#include "service/wire/tick_commands.h"

namespace droveway {

// What a world is made from: settings, or else a snapshot, or else its journal.
struct Origin {
  std::optional<WorldSettings> settings;
  std::optional<std::string> snapshot;
  std::unique_ptr<Journal> journal;  // null with no state folder
  CheckWanted check_wanted;          // may be empty
  bool is_scratch = false;           // it gets no journal
};

// A world on a server: it takes each tick through quotas, history, observers and replies, in that order. Not thread
// safe; see Match. Calls throw CallError, or StorageError or std::bad_alloc having kept only whole ticks. No caller or
// observer learns of a tick before its history has stored it.
class HostedWorld {
 public:
  // Takes its quotas before its memory. Also throws InputError or BackendError.
  HostedWorld(std::string id, Origin origin, Hosting& hosting, Audience& audience);

  // `check_wanted` is asked before each tick. If it ends a call part of the way, the same request goes on from there.
  std::shared_ptr<const Frame> step(const v1::StepRequest& request, TickCommands commands, const View& view,
                                    const CheckWanted& check_wanted);
  // A tick that no caller waits for. The commands' spawns must have been reserved.
  std::vector<CommandResult> step_freely(TickCommands commands, std::uint64_t sequence);
  // Makes room in the quotas for this many more agents, until the next tick.
  void reserve_agents(std::uint64_t spawns) { quotas_.reserve_agents(world().agent_count(), spawns); }
  // Tells the observers of the stored ticks. `picture` is of every column at the last, if there is one already.
  void publish(const std::shared_ptr<const Picture>& picture = {});
  // For questions, in the world's turn.
  void ask(const CheckWanted& check_wanted, const std::function<void(World&)>& question);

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
  [[nodiscard]] WriterState writer() const { return history_.writer(); }
  [[nodiscard]] const World& world() const { return failover_.world(); }

 private:
  // The writer's next frame, and the picture that it was made from if observers can use that too.
  struct Sight {
    ViewFilter::Look look;
    std::shared_ptr<const Picture> whole;
  };

  void begin(const Origin& origin);
  void restore(std::string_view snapshot);

  void run(const StepCall& call, const v1::StepRequest& request, TickCommands commands, const View& view,
           const CheckWanted& check_wanted, const Glance& at_last_tick);
  // For a reply whose size could not be foreseen. Throws CallError if it has undone the ticks.
  void undo_unless_it_fits(const v1::StepRequest& request, const View& view, std::optional<Sight>& sight);
  // Every new tick comes through here, before anyone is told of it.
  std::vector<CommandResult> advance(v1::JournalEntry::Tick tick, TickCommands commands, const WriterState& writer,
                                     const CheckWanted& check_wanted, const Glance& glance = {});
  void note_tick(const StepResult& step, double waited_seconds);
  // Stores the ticks so far, or else undoes them.
  void commit();
  // Makes the world again as its history has it, after a tick that was not kept.
  void go_back();
  Sight look(const View& view);
  std::shared_ptr<const Frame> answer(const View& view, std::optional<Sight> sight = {});
  void keep_history();
  [[noreturn]] void fail(const std::exception& error);

  // These are in hosted_recovery.cpp.
  void recover(const CheckWanted& check_wanted);
  void load_journal();
  void replay(const v1::JournalEntry& entry, const JournalVersions& versions, bool keeps_reply);

  std::string id_;
  Hosting& hosting_;
  Audience& audience_;
  Scheduler::Account account_;
  WorldQuotas quotas_;
  History history_;
  Failover failover_;
  Replies replies_;
  Publisher publisher_;
  std::optional<CallError> failure_;  // once set, the world may be half stepped
};

}  // namespace droveway
