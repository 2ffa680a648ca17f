#include "clients/cpp/src/frames.h"

#include <algorithm>

#include "clients/cpp/src/messages.h"
#include "service/wire/encode.h"
#include "service/wire/encode_frame.h"

namespace droveway::client {

void Frames::Outcomes::add_event(const DwEvent& event, std::uint64_t tick, std::uint32_t waypoint,
                                 std::uint64_t obstacle) {
  events.push_back(event);
  ticks.push_back(tick);
  waypoints.push_back(waypoint);
  obstacles.push_back(obstacle);
}

const float* Frames::position(int axis, const google::protobuf::RepeatedField<float>& exact,
                              const google::protobuf::RepeatedField<std::int32_t>& steps, float step) {
  if (steps.empty()) return column(exact);
  positions_[axis].clear();
  for (const std::int32_t count : steps)
    positions_[axis].push_back(static_cast<float>(count * static_cast<double>(step)));
  return column(positions_[axis]);
}

void Frames::read_outcomes(const v1::StepResponse& reply) {
  outcomes_ = {};
  for (const v1::Event& event : reply.events()) {
    outcomes_.add_event({event.kind(), event.status(), event.agent_id(), event.link_id(), vec3_of(event.position())},
                        reply.tick() - event.ticks_ago(), event.waypoint(), event.obstacle_id());
  }
  std::uint32_t command = 0;
  for (const v1::CommandResult& result : reply.results()) {
    if (result.refusal() != v1::REFUSAL_UNSPECIFIED)
      outcomes_.refusals.push_back({command, result.refusal(), result.message().c_str()});
    if (result.has_snapped_goal()) {
      outcomes_.snapped_commands.push_back(command);
      outcomes_.snapped_goals.push_back(vec3_of(result.snapped_goal()));
    }
    std::ranges::copy(result.unknown_ids(), std::back_inserter(outcomes_.unknown_ids));
    ++command;
  }
}

const DwFrame& Frames::of(const v1::StepResponse& reply, float position_step) {
  const v1::AgentColumns& agents = reply.agents();
  read_outcomes(reply);
  if (!reply.ids_unchanged()) ids_.assign(agents.id().begin(), agents.id().end());
  const auto count = static_cast<int>(ids_.size());
  zeros_.resize(count);
  if (agents.status_size() != count) no_statuses_.resize(count);
  frame_ = {.tick = reply.tick(),
            .state_hash = reply.state_hash(),
            .agent_count = ids_.size(),
            .id = ids_.data(),
            .status = agents.status_size() == count ? agents.status().data() : no_statuses_.data(),
            .x = position(0, agents.x(), agents.quantised_x(), position_step),
            .y = position(1, agents.y(), agents.quantised_y(), position_step),
            .z = position(2, agents.z(), agents.quantised_z(), position_step),
            .vx = column(agents.vx()),
            .vy = column(agents.vy()),
            .vz = column(agents.vz()),
            .facing_x = column(agents.facing_x()),
            .facing_y = column(agents.facing_y()),
            .facing_z = column(agents.facing_z()),
            .target_id = agents.target_id_size() == count ? agents.target_id().data() : ids_.data(),
            .map_revision = reply.map_revision(),
            .entered_ids = reply.entered_ids().data(),
            .entered_count = static_cast<std::size_t>(reply.entered_ids_size()),
            .left_ids = reply.left_ids().data(),
            .left_count = static_cast<std::size_t>(reply.left_ids_size()),
            .changes_only = reply.changes_only(),
            .fell_behind = reply.fell_behind()};
  return with_outcomes();
}

// By way of the message, so that a view gives just what a server's would.
const DwFrame& Frames::of_view(const droveway::Frame& frame, const View& view) {
  const Payload payload = encode_frame(frame);
  std::string bytes;
  for (const std::string_view piece : payload.pieces) bytes += piece;
  if (!decoded_.ParseFromString(bytes)) throw Failure(DW_OVER_LIMIT, "the frame is too large for a view");
  return of(decoded_, view.format.position_step);
}

const DwFrame& Frames::of_arrays(const droveway::Frame& frame) {
  decoded_.Clear();
  for (const CommandResult& result : frame.results) encode_result(result, *decoded_.add_results());
  read_outcomes(decoded_);
  for (const auto& batch : frame.events) {
    for (const Event& event : batch->events) {
      const DwVec3 at{event.position.x, event.position.y, event.position.z, true};
      outcomes_.add_event({encode_event_kind(event.kind), encode_status(event.status), event.agent, event.link, at},
                          batch->tick, event.waypoint, event.obstacle);
    }
  }
  const std::span<const AgentId> ids = frame.agents.array<AgentId>(kIds);
  const std::span<const AgentId> targets = frame.agents.array<AgentId>(kTargets);
  zeros_.resize(ids.size());
  const auto floats = [&](FramePart part) { return column(frame.agents.array<float>(part)); };
  frame_ = {.tick = frame.tick,
            .state_hash = frame.state_hash,
            .agent_count = ids.size(),
            .id = ids.data(),
            .status = frame.agents.array<std::int32_t>(kStatuses).data(),
            .x = floats(kX),
            .y = floats(kY),
            .z = floats(kZ),
            .vx = floats(kVx),
            .vy = floats(kVy),
            .vz = floats(kVz),
            .facing_x = floats(kFacingX),
            .facing_y = floats(kFacingY),
            .facing_z = floats(kFacingZ),
            .target_id = targets.empty() ? ids.data() : targets.data(),
            .map_revision = frame.map_revision};
  return with_outcomes();
}

const DwFrame& Frames::with_outcomes() {
  std::vector<std::uint64_t>& unknown = outcomes_.unknown_ids;
  std::ranges::sort(unknown);
  unknown.erase(std::ranges::unique(unknown).begin(), unknown.end());
  frame_.events = outcomes_.events.data();
  frame_.event_count = outcomes_.events.size();
  frame_.event_tick = outcomes_.ticks.data();
  frame_.event_waypoint = outcomes_.waypoints.data();
  frame_.event_obstacle_id = outcomes_.obstacles.data();
  frame_.refusals = outcomes_.refusals.data();
  frame_.refusal_count = outcomes_.refusals.size();
  frame_.unknown_ids = unknown.data();
  frame_.unknown_id_count = unknown.size();
  frame_.snapped_commands = outcomes_.snapped_commands.data();
  frame_.snapped_goals = outcomes_.snapped_goals.data();
  frame_.snapped_count = outcomes_.snapped_goals.size();
  return frame_;
}

}  // namespace droveway::client
