#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "host/model/commands.h"
#include "host/model/step_result.h"

namespace droveway {

// One tick's commands as they came off the wire, where some may be too malformed to give to a world.
class CommandBatch {
 public:
  void add(Command command);
  void add_refused(CommandResult result);
  void append(CommandBatch later);

  // Of everything added.
  [[nodiscard]] std::size_t size() const { return commands_.size() + refused_.size(); }
  // Null if the one at that place among everything added was not refused.
  [[nodiscard]] const CommandResult* refusal_at(std::size_t place) const;
  // What to give to World::step.
  [[nodiscard]] std::span<const Command> commands() const { return commands_; }
  // A result for everything added, in that order, given the world's results for commands().
  [[nodiscard]] std::vector<CommandResult> all_results(std::span<const CommandResult> from_world) const;

 private:
  std::vector<Command> commands_;
  std::map<std::size_t, CommandResult> refused_;  // by place among everything added
};

}  // namespace droveway
