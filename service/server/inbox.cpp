#include "service/server/inbox.h"

#include <fmt/core.h>

#include <utility>

#include "service/wire/call_limits.h"
#include "service/wire/encode.h"

namespace droveway {

Inbox::Receipt Inbox::add(std::uint64_t sequence, TickCommands commands,
                          const std::function<void(std::uint64_t)>& reserve) {
  if (sequence == 0) throw CallError(v1::REASON_INVALID_REQUEST, "sequence must be at least 1");
  const std::uint64_t fingerprint = commands.fingerprint(1);
  if (sequence == last_.sequence && fingerprint == last_.fingerprint && last_.receipt.valid()) return last_.receipt;
  if (sequence <= last_.sequence) {
    throw CallError(v1::REASON_WRONG_SEQUENCE,
                    fmt::format("sequence is {}, but must be over {}", sequence, last_.sequence));
  }
  if (commands_.bytes.size() + commands.bytes.size() > limits::kRequestBytes ||
      commands_.batch.size() + commands.batch.size() > limits::kCommandsPerStep) {
    throw CallError(v1::REASON_OVER_QUOTA, "the next tick has as many commands as one step may have");
  }
  reserve(commands_.spawns + commands.spawns);

  senders_.push_back({.command_count = commands.batch.size()});
  commands_.append(std::move(commands));
  last_ = {sequence, fingerprint, senders_.back().reply.get_future()};
  return last_.receipt;
}

void Inbox::answer(std::uint64_t tick, std::span<const CommandResult> results) {
  std::vector<v1::SendCommandsResponse> replies;
  for (const Sender& sender : senders_) {
    v1::SendCommandsResponse& reply = replies.emplace_back();
    reply.set_tick(tick);
    for (const CommandResult& result : results.first(sender.command_count)) encode_result(result, *reply.add_results());
    results = results.subspan(sender.command_count);
  }
  for (std::size_t i = 0; i < senders_.size(); ++i) senders_[i].reply.set_value(std::move(replies[i]));
  last_applied_ = last_;
  clear();
}

void Inbox::refuse(const CallError& reason) {
  for (Sender& sender : senders_) sender.reply.set_exception(std::make_exception_ptr(reason));
  last_ = last_applied_;
  clear();
}

void Inbox::clear() {
  commands_ = {};
  senders_.clear();
}

}  // namespace droveway
