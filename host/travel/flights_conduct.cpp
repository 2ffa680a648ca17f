// What a flyer does besides carrying out its order.

#include <algorithm>

#include "host/model/agent_rows.h"
#include "host/travel/flights.h"
#include "kernels/stages/hunter.h"
#include "kernels/stages/right_of_way.h"

namespace droveway {

Flights::Approach Flights::approach_to(const Flyer& flyer, Handle target) const {
  const Vec3 position = middle_of(flyer.agent);
  const float radii = tables_.traits[flyer.agent].radius + tables_.traits[target].radius;
  const float range = effective_range(tables_.conducts[flyer.agent].range, tables_.traits[flyer.agent].radius);
  // It cannot get down to the middle of a smaller walker, so it makes for a place above that.
  Vec3 aim = middle_of(target);
  if (!tables_.traits[target].flies)
    aim.z += std::max(flyer.tree->radius() - tables_.traits[target].radius, 0.0F) + 4 * kWallSlop;
  const float gap = length(middle_of(target) - position) - radii;
  return {unit(aim - position), gap, range, gap - inner_range(range, tables_.traits[flyer.agent].radius),
          greater(length(aim - position) - radii - radii / 8, 0.0F)};
}

void Flights::fight(const Flyer& flyer, const Reaction& reaction, Course& course) const {
  constexpr float kEasePerSecond = 4;
  const AgentTraits& traits = tables_.traits[flyer.agent];
  const bool has_target = reaction.target != kNobody && is_agent(tables_, reaction.target);
  course.gaze = has_target ? middle_of(reaction.target) - middle_of(flyer.agent) : Vec3{};
  if (course.rank >= kUnyielding) return;
  const bool chases = reaction.phase == Phase::kChasing;
  course.rank = traits.priority * kPriorityUnit | kFightSeniority << kSeniorityShift | (chases ? kUnderWay : 0);
  course.wish = {};
  if (!has_target) return;
  const Approach approach = approach_to(flyer, reaction.target);
  const float left = std::max(approach.left, 0.0F);
  const float braking = traits.max_acceleration > 0 ? root(traits.max_acceleration * left) : kHuge;
  const Vec3 retreat = tables_.traits[reaction.target].flies ? flight_of(reaction.target).velocity
                                                             : raised(tables_.states[reaction.target].velocity, 0);
  const float speed =
      std::min(left * kEasePerSecond, braking) + (left > 0 ? std::max(dot(retreat, approach.way), 0.0F) : 0);
  course.wish = approach.way * std::min(speed + (chases ? traits.max_speed / 8 : 0), traits.max_speed);
  course.to_go = approach.gap;
}

// It has no field, so it goes only after a hostile that it can fly straight at.
Phase Flights::phase_of(const Flyer& flyer, const Reaction& reaction) const {
  if (reaction.target == kNobody) return Phase::kNone;
  const Approach approach = approach_to(flyer, reaction.target);
  const Vec3 position = middle_of(flyer.agent);
  const auto is_clear = [&](float distance) {
    return flyer.tree->is_clear(position, position + approach.way * distance);
  };
  const bool can_strike = !tables_.conducts[flyer.agent].needs_line_of_sight || is_clear(approach.beside);
  const float slack = reaction.phase == Phase::kEngaged ? tables_.traits[flyer.agent].radius / 8 : 0;
  if (can_strike && approach.gap <= approach.range + slack) return Phase::kEngaged;
  const bool yields = tables_.status_of(flyer.agent) != Status::kDriven && !stands_fast(tables_, flyer.agent);
  return can_strike && yields && is_clear(std::min(approach.left, approach.beside)) ? Phase::kChasing : Phase::kNone;
}

void Flights::apply_conduct(const Flyer& flyer, Course& course) const {
  const Conduct& conduct = tables_.conducts[flyer.agent];
  course.turn_rate = conduct.turn_rate;
  course.moves_forward = conduct.moves_forward;
  if (conduct.faces_on_the_way || has_settled(tables_.status_of(flyer.agent))) course.gaze = raised(conduct.facing, 0);
  if (conduct.faced != kNobody) course.gaze = middle_of(conduct.faced) - middle_of(flyer.agent);

  const Reaction& reaction = tables_.reactions[flyer.agent];
  if (reaction.phase != Phase::kNone) fight(flyer, reaction, course);
  if (reaction.shove_ticks == 0) return;
  course.shove = raised(reaction.shove, flyer.shove_up) * static_cast<float>(reaction.shove_ticks);
  course.last_shove = course.shove + raised(reaction.shove, flyer.shove_up);
  course.max_speed += length(course.shove);
}

void Flights::react(const Flyer& flyer) {
  if (tables_.reactions[flyer.agent].shove_ticks > 0) --tables_.reactions.edit(flyer.agent).shove_ticks;
  const Phase phase = phase_of(flyer, tables_.reactions[flyer.agent]);
  if (phase == tables_.phase_of(flyer.agent)) return;
  tables_.reactions.edit(flyer.agent).phase = phase;
  log_.report_step(flyer.agent);
  if (phase == Phase::kChasing) orders_.call_away(flyer.agent);
  // Its route starts somewhere else.
  if (phase == Phase::kNone && has_goal(flyer) && is_under_way(flyer)) orders_.displaced(flyer.agent);
}

void Flights::fetch_regarded() {
  regarded_.clear();
  add_regarded(regarded_);
  tables_.mirror.need(regarded_);
}

void Flights::add_regarded(std::vector<Handle>& agents) const {
  if (!tables_.has_conducts()) return;
  for (const Flyer& flyer : flyers_) {
    agents.push_back(flyer.agent);
    if (const Handle faced = tables_.conducts[flyer.agent].faced; faced != kNobody) agents.push_back(faced);
    if (const Handle target = tables_.reactions[flyer.agent].target; target != kNobody) agents.push_back(target);
  }
}

}  // namespace droveway
