#pragma once

#include <span>
#include <vector>

#include "host/world/world.h"
#include "service/store/journal_format.h"
#include "service/wire/command_batch.h"

namespace droveway {

// Notes which of a tick's commands were refused.
void record_refusals(std::span<const CommandResult> results, v1::JournalEntry::Tick& tick);

// A tick from a journal or a recording, to be played again. Under the rules that wrote it, it comes out as it did.
// Under others, agents are in other places and leave on other ticks, so each command is held to its first outcome as
// far as that can be: one that was refused stays refused, and one that was applied goes to those of its agents that
// are there.
class StoredTick {
 public:
  // Throws InputError.
  StoredTick(const v1::JournalEntry::Tick& tick, const JournalVersions& versions);

  const StepResult& play(World& world) const;
  // As the world is given them.
  [[nodiscard]] std::span<const Command> commands() const { return batch_.commands(); }
  // One for each command that was sent.
  [[nodiscard]] std::vector<CommandResult> results_of(const StepResult& step) const;

 private:
  void hold_to_outcomes(const CommandBatch& sent, const v1::JournalEntry::Tick& tick);

  JournalVersions versions_;
  CommandBatch batch_;
  std::vector<bool> is_added_;  // by place in the batch: the game did not send it
};

// Throws InputError unless the world has the tick and hash that an entry gives it.
void check_replayed(const World& world, const v1::JournalEntry& entry);

}  // namespace droveway
