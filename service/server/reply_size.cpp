#include "service/server/reply_size.h"

#include <fmt/core.h>

#include <algorithm>

#include "service/server/errors.h"
#include "service/wire/encode_frame.h"

namespace droveway {
namespace {

void check_reply_size(const v1::StepRequest& request, std::size_t bytes) {
  if (request.allow_omission() || bytes <= reply_limit(request.max_reply_bytes())) return;
  throw CallError(v1::REASON_OVER_LIMIT,
                  fmt::format("the reply would have at least {} bytes, and max_reply_bytes is {}. Use StreamSteps, ask "
                              "for less with a view, raise max_reply_bytes and the channel's "
                              "grpc.max_receive_message_length, or set allow_omission",
                              bytes, reply_limit(request.max_reply_bytes())));
}

}  // namespace

std::size_t reply_limit(std::uint32_t asked) {
  constexpr std::size_t kGrpcsOwn = std::size_t{4} << 20U;
  return asked == 0 ? kGrpcsOwn : asked;
}

void check_reply_may_fit(const v1::StepRequest& request, const View& view, const TickCommands& commands,
                         std::size_t agent_count) {
  const auto despawns = [](const Command& command) { return std::holds_alternative<Despawn>(command); };
  if (view.changed_only || !view.regions.empty() || std::ranges::any_of(commands.batch.commands(), despawns)) return;
  const ColumnFormat& format = view.format;
  constexpr std::size_t kTwoFloats = 2 * sizeof(float);
  const std::size_t least_each = (format.position ? (format.position_step > 0 ? 2 : kTwoFloats) : 0) +
                                 (format.velocity ? kTwoFloats : 0) + (format.facing ? kTwoFloats : 0) +
                                 (format.status ? 1 : 0) + (view.omit_unchanged_ids ? 0 : 1);
  check_reply_size(request, least_each * (agent_count + commands.spawns));
}

void check_reply_fits(const v1::StepRequest& request, const Frame& frame) {
  // Encoding is spared if even this much for each part would fit.
  constexpr std::size_t kMostEventBytes = 128;
  constexpr std::size_t kMostIdBytes = 10;
  std::size_t most = 1024;
  for (const std::string_view part : frame.agents.parts) most += part.size();
  for (const auto& batch : frame.events) most += kMostEventBytes * batch->events.size();
  for (const CommandResult& result : frame.results)
    most += kMostEventBytes + result.message.size() + kMostIdBytes * result.unknown_ids.size();
  if (most > reply_limit(request.max_reply_bytes())) check_reply_size(request, encode_frame(frame).size());
}

}  // namespace droveway
