#pragma once

#include <functional>
#include <future>
#include <span>
#include <utility>
#include <vector>

#include "droveway/v1/service.pb.h"
#include "service/server/errors.h"
#include "service/wire/tick_commands.h"

namespace droveway {

// The commands that wait for a free-running world's next tick. Not thread safe.
class Inbox {
 public:
  using Receipt = std::shared_future<v1::SendCommandsResponse>;

  Inbox() = default;
  // For a world that was stored. Requests up to that sequence have been applied, and their receipts are lost.
  explicit Inbox(std::uint64_t sequence) : last_{sequence}, last_applied_{sequence} {}

  // A repeat of the last request gets the same receipt, and adds nothing. `reserve` is given the spawns of all that
  // would then wait, and may throw. Throws CallError, having changed nothing.
  Receipt add(std::uint64_t sequence, TickCommands commands, const std::function<void(std::uint64_t)>& reserve);

  // Call answer or refuse next.
  TickCommands take_commands() { return std::exchange(commands_, {}); }
  // Of the last request that was taken.
  [[nodiscard]] std::uint64_t sequence() const { return last_.sequence; }
  // Each empties the inbox. Requests that are refused were not applied, and may be sent again.
  void answer(std::uint64_t tick, std::span<const CommandResult> results);
  void refuse(const CallError& reason);

 private:
  struct Sender {
    std::promise<v1::SendCommandsResponse> reply;
    std::size_t command_count = 0;
  };
  struct Sent {
    std::uint64_t sequence = 0;
    std::uint64_t fingerprint = 0;
    Receipt receipt;
  };

  void clear();

  TickCommands commands_;
  std::vector<Sender> senders_;
  Sent last_;
  Sent last_applied_;
};

}  // namespace droveway
