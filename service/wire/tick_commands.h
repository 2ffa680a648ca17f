#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "service/wire/command_batch.h"

namespace droveway {

// One tick's commands: the bytes that they came as, which is all that is kept of them, and what those decode to.
struct TickCommands {
  TickCommands() = default;
  // Of a droveway.v1.CommandList. It parses one command at a time, so no tree of messages is ever built. Throws
  // InputError if the bytes are malformed; a command that is only wrong is added as refused.
  explicit TickCommands(std::string list);

  void append(TickCommands later);
  // The same for equal commands and ticks, in any process.
  [[nodiscard]] std::uint64_t fingerprint(std::uint32_t ticks) const;

  std::string bytes;
  CommandBatch batch;
  std::uint64_t spawns = 0;  // the most agents that they can add
};

// Adds the bytes of one droveway.v1.Command to those of a CommandList.
void append_command(std::string_view command, std::string& list);

}  // namespace droveway
