#include "service/wire/encode.h"

#include <string>

#include "service/wire/geometry.h"

namespace droveway {
namespace {

v1::Cause encode(Cause cause) {
  switch (cause) {
    case Cause::kNone:
      return v1::CAUSE_NONE;
    case Cause::kNoOrder:
      return v1::CAUSE_NO_ORDER;
    case Cause::kArrived:
      return v1::CAUSE_ARRIVED;
    case Cause::kToldToStand:
      return v1::CAUSE_TOLD_TO_STAND;
    case Cause::kWaitingForBudget:
      return v1::CAUSE_WAITING_FOR_BUDGET;
    case Cause::kNoRoute:
      return v1::CAUSE_NO_ROUTE;
    case Cause::kTooWide:
      return v1::CAUSE_TOO_WIDE;
    case Cause::kBlocked:
      return v1::CAUSE_BLOCKED;
    case Cause::kObstacle:
      return v1::CAUSE_OBSTACLE;
    case Cause::kEngaged:
      return v1::CAUSE_ENGAGED;
    case Cause::kAtObstacle:
      return v1::CAUSE_AT_OBSTACLE;
  }
  return v1::CAUSE_UNSPECIFIED;
}

void encode(Spot spot, v1::Vec3& message) {
  encode_point(Vec2{spot.x, spot.y}, message);
  message.set_z(spot.z);
}

}  // namespace

v1::EventKind encode_event_kind(EventKind kind) {
  switch (kind) {
    case EventKind::kArrived:
      return v1::EVENT_KIND_ARRIVED;
    case EventKind::kUnreachable:
      return v1::EVENT_KIND_UNREACHABLE;
    case EventKind::kOrdered:
      return v1::EVENT_KIND_ORDERED;
    case EventKind::kRouteFound:
      return v1::EVENT_KIND_ROUTE_FOUND;
    case EventKind::kNearestPlace:
      return v1::EVENT_KIND_NEAREST_PLACE;
    case EventKind::kGoalMoved:
      return v1::EVENT_KIND_GOAL_MOVED;
    case EventKind::kTargetLost:
      return v1::EVENT_KIND_TARGET_LOST;
    case EventKind::kStuck:
      return v1::EVENT_KIND_STUCK;
    case EventKind::kUnstuck:
      return v1::EVENT_KIND_UNSTUCK;
    case EventKind::kDisplaced:
      return v1::EVENT_KIND_DISPLACED;
    case EventKind::kPushedOut:
      return v1::EVENT_KIND_PUSHED_OUT;
    case EventKind::kEnteredLink:
      return v1::EVENT_KIND_ENTERED_LINK;
    case EventKind::kLeftLink:
      return v1::EVENT_KIND_LEFT_LINK;
    case EventKind::kEngaged:
      return v1::EVENT_KIND_ENGAGED;
    case EventKind::kChasing:
      return v1::EVENT_KIND_CHASING;
    case EventKind::kWaypoint:
      return v1::EVENT_KIND_WAYPOINT;
    case EventKind::kAtObstacle:
      return v1::EVENT_KIND_AT_OBSTACLE;
  }
  return v1::EVENT_KIND_UNSPECIFIED;
}

v1::Refusal encode_refusal(Refusal refusal) {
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

v1::Status encode_status(Status status) {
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
    case Status::kPending:
      return v1::STATUS_PENDING;
    case Status::kStuck:
      return v1::STATUS_STUCK;
    case Status::kEngaged:
      return v1::STATUS_ENGAGED;
    case Status::kAbsent:
      break;
  }
  return v1::STATUS_UNSPECIFIED;
}

void encode_event(const Event& event, v1::Event& message) {
  message.set_kind(encode_event_kind(event.kind));
  message.set_agent_id(event.agent);
  encode(event.position, *message.mutable_position());
  message.set_status(encode_status(event.status));
  message.set_link_id(event.link);
  message.set_waypoint(event.waypoint);
  message.set_obstacle_id(event.obstacle);
}

void encode_result(const CommandResult& result, v1::CommandResult& message) {
  message.set_refusal(encode_refusal(result.refusal));
  message.set_message(result.message);
  if (result.snapped_goal) encode(*result.snapped_goal, *message.mutable_snapped_goal());
  message.mutable_unknown_ids()->Add(result.unknown_ids.begin(), result.unknown_ids.end());
}

v1::Explanation encode_explanation(AgentId agent, const Explanation& explanation) {
  v1::Explanation message;
  message.set_agent_id(agent);
  message.set_status(encode_status(explanation.status));
  message.set_cause(encode(explanation.cause));
  message.set_text(explanation.text);
  if (explanation.gap) {
    encode(explanation.gap->position, *message.mutable_gap()->mutable_position());
    message.mutable_gap()->set_width(explanation.gap->width);
  }
  message.mutable_blocker_ids()->Add(explanation.blockers.begin(), explanation.blockers.end());
  return message;
}

v1::Answer encode_answer(const Answer& answer) {
  v1::Answer message;
  message.set_refusal(encode_refusal(answer.refusal));
  message.set_message(answer.message);
  message.set_found(answer.found);
  for (const Corner& corner : answer.path) {
    v1::Corner& added = *message.add_path();
    encode(corner.point, *added.mutable_point());
    if (corner.link) added.set_link_id(corner.link->id);
  }
  message.set_cost(answer.cost);
  if (answer.point) encode(*answer.point, *message.mutable_point());
  if (answer.normal) encode_point(*answer.normal, *message.mutable_normal());
  message.mutable_agent_ids()->Add(answer.agents.begin(), answer.agents.end());
  return message;
}

}  // namespace droveway
