#include "clients/cpp/src/frames.h"

#include <algorithm>

#include "clients/cpp/src/messages.h"
#include "service/wire/encode.h"

namespace droveway::client {

const DwFrame& Frames::of(const v1::StepResponse& reply) {
  const v1::AgentColumns& agents = reply.agents();
  events_.clear();
  for (const v1::Event& event : reply.events())
    events_.push_back({event.kind(), event.status(), event.agent_id(), event.link_id(), vec3_of(event.position())});
  refusals_.clear();
  for (int command = 0; command < reply.results_size(); ++command) {
    const v1::CommandResult& result = reply.results(command);
    if (result.refusal() != v1::REFUSAL_UNSPECIFIED)
      refusals_.push_back({static_cast<std::uint32_t>(command), result.refusal(), result.message().c_str()});
  }
  zeros_.resize(agents.id_size());
  frame_ = {reply.tick(),
            reply.state_hash(),
            zeros_.size(),
            agents.id().data(),
            agents.status_size() == agents.id_size() ? agents.status().data() : nullptr,
            column(agents.x()),
            column(agents.y()),
            column(agents.z()),
            column(agents.vx()),
            column(agents.vy()),
            column(agents.vz()),
            column(agents.facing_x()),
            column(agents.facing_y()),
            column(agents.facing_z())};
  return with_outcomes();
}

const DwFrame& Frames::of(const StepResult& step, const PackedFrame& agents, std::span<const CommandResult> results) {
  events_.clear();
  for (const Event& event : step.events) {
    const DwVec3 position{event.position.x, event.position.y, event.position.z, true};
    events_.push_back({encode_event_kind(event.kind), encode_status(event.status), event.agent, event.link, position});
  }
  refusals_.clear();
  for (std::uint32_t command = 0; command < results.size(); ++command) {
    const CommandResult& result = results[command];
    if (result.refusal != Refusal::kNone)
      refusals_.push_back({command, encode_refusal(result.refusal), result.message.c_str()});
  }
  const std::span<const AgentId> ids = agents.array<AgentId>(kIds);
  zeros_.resize(ids.size());
  const auto floats = [&](FramePart part) { return column(agents.array<float>(part)); };
  frame_ = {
      step.tick,   step.state_hash,  ids.size(),       ids.data(),      agents.array<std::int32_t>(kStatuses).data(),
      floats(kX),  floats(kY),       floats(kZ),       floats(kVx),     floats(kVy),
      floats(kVz), floats(kFacingX), floats(kFacingY), floats(kFacingZ)};
  return with_outcomes();
}

const DwFrame& Frames::with_outcomes() {
  frame_.events = events_.data();
  frame_.event_count = events_.size();
  frame_.refusals = refusals_.data();
  frame_.refusal_count = refusals_.size();
  return frame_;
}

}  // namespace droveway::client
