#include "service/wire/encode.h"

#include <string>

namespace droveway {
namespace {

constexpr std::size_t kLeastBytesPerAgent = 18;  // four floats, a short id and a status

v1::Status encode(Status status) {
  switch (status) {
    case Status::kIdle:
      return v1::STATUS_IDLE;
    case Status::kMoving:
      return v1::STATUS_MOVING;
    case Status::kArrived:
      return v1::STATUS_ARRIVED;
    case Status::kPartial:
      return v1::STATUS_PARTIAL;
    case Status::kUnreachable:
      return v1::STATUS_UNREACHABLE;
    case Status::kHolding:
      return v1::STATUS_HOLDING;
    case Status::kDriven:
      return v1::STATUS_DRIVEN;
    case Status::kAbsent:
      break;
  }
  return v1::STATUS_UNSPECIFIED;
}

v1::EventKind encode(EventKind kind) {
  switch (kind) {
    case EventKind::kArrived:
      return v1::EVENT_KIND_ARRIVED;
    case EventKind::kUnreachable:
      return v1::EVENT_KIND_UNREACHABLE;
    case EventKind::kPushedOut:
      return v1::EVENT_KIND_PUSHED_OUT;
  }
  return v1::EVENT_KIND_UNSPECIFIED;
}

v1::Refusal encode(Refusal refusal) {
  switch (refusal) {
    case Refusal::kInvalidValue:
      return v1::REFUSAL_INVALID_VALUE;
    case Refusal::kUnknownId:
      return v1::REFUSAL_UNKNOWN_ID;
    case Refusal::kDuplicateId:
      return v1::REFUSAL_DUPLICATE_ID;
    case Refusal::kNoRoom:
      return v1::REFUSAL_NO_ROOM;
    case Refusal::kOverLimit:
      return v1::REFUSAL_OVER_LIMIT;
    case Refusal::kNone:
      break;
  }
  return v1::REFUSAL_UNSPECIFIED;
}

void encode(const AgentColumns& agents, v1::AgentColumns& message) {
  message.mutable_id()->Add(agents.id.begin(), agents.id.end());
  message.mutable_x()->Add(agents.x.begin(), agents.x.end());
  message.mutable_y()->Add(agents.y.begin(), agents.y.end());
  message.mutable_vx()->Add(agents.vx.begin(), agents.vx.end());
  message.mutable_vy()->Add(agents.vy.begin(), agents.vy.end());
  message.mutable_status()->Reserve(static_cast<int>(agents.status.size()));
  for (const Status status : agents.status) message.add_status(encode(status));
}

void encode(const Event& event, v1::Event& message) {
  message.set_kind(encode(event.kind));
  message.set_agent_id(event.agent);
  message.mutable_position()->set_x(event.position.x);
  message.mutable_position()->set_y(event.position.y);
}

}  // namespace

v1::BlockedCells encode_cells(const BlockedCells& cells) {
  std::vector<unsigned char> bits((cells.blocked.size() + 7) / 8);
  for (std::size_t cell = 0; cell < cells.blocked.size(); ++cell) {
    if (cells.blocked[cell] != 0) bits[cell / 8] |= 1U << (cell % 8);
  }
  v1::BlockedCells message;
  message.set_columns(static_cast<std::uint32_t>(cells.columns));
  message.set_rows(static_cast<std::uint32_t>(cells.rows));
  message.mutable_bits()->assign(bits.begin(), bits.end());
  return message;
}

v1::StepResponse encode_step(const StepResult& step, std::span<const CommandResult> results, const AgentColumns& agents,
                             std::size_t max_bytes) {
  v1::StepResponse reply;
  reply.set_tick(step.tick);
  reply.set_state_hash(step.state_hash);
  for (const Event& event : step.events) encode(event, *reply.add_events());
  for (const CommandResult& result : results) {
    v1::CommandResult& message = *reply.add_results();
    message.set_refusal(encode(result.refusal));
    message.set_message(result.message);
  }

  if (agents.id.size() * kLeastBytesPerAgent <= max_bytes) {
    encode(agents, *reply.mutable_agents());
    if (reply.ByteSizeLong() <= max_bytes) return reply;
    reply.clear_agents();
  }
  reply.set_agents_omitted(true);
  if (!step.events.empty() && reply.ByteSizeLong() > max_bytes) {
    reply.clear_events();
    reply.set_events_omitted(true);
  }
  return reply;
}

}  // namespace droveway
