#pragma once

#include "kernels/core/hash.h"
#include "kernels/stages/progress.h"

// The last stage: makes the move, within the walls.
namespace droveway {

struct Advanced {
  std::uint64_t hash;
  bool noticed;  // the host has to look at this agent
};

DW_SHARED void make_move(const TickView& view, int slot, const Plan& plan, AgentState& state) {
  constexpr float kLeastRestingSpeed = 0.01F;  // a resting agent ignores slighter pushes
  const TickSettings& settings = view.settings;
  const Body& body = view.bodies[slot];
  const Intent& intent = view.intents[slot];
  Vec2 shift = view.trials[0][slot].shift;
  const bool resting = settings.crowd_rules && length_squared(intent.preferred_velocity) == 0 &&
                       length(body.velocity) <= intent.max_change;
  if (resting && length(shift) * settings.tick_rate < kLeastRestingSpeed) shift = {};
  if (plan.mode != Mode::kObstacle) {
    shift = slide_along_walls(view.ground, {body.position, body.radius, heeded_walls(view, slot)}, shift,
                              intent.max_speed / settings.tick_rate);
  }
  state.position = body.position + shift + Vec2{};  // adding zero turns -0 into 0
  state.velocity = shift * settings.tick_rate + Vec2{};
  state.facing = turned(state.facing, state.velocity, intent, settings.tick_rate);
  state.neighbour_reach = intent.neighbour_reach;
  state.stray = (intent.flags & kIsStray) != 0;
  state.meets_traffic = (intent.flags & kMeetsTraffic) != 0;
  state.in_queue = settings.crowd_rules && view.contacts[slot].in_queue;
  if (has_goal(plan.mode) && is_under_way(state.status)) {
    track_journey(view, slot, plan, state);
  } else {
    track_rest(view, slot, state);
  }
}

// See AgentState::lane.
DW_SHARED std::uint8_t lane_under(const TickView& view, const Plan& plan, const AgentState& state) {
  if (plan.mode != Mode::kField || !is_under_way(state.status)) return 0;
  const FieldView field{view.settings.grid, view.field_directory + plan.field, view.field_tiles};
  const FieldCell cell = field.at(field.grid.cell_at(state.position));
  return cell.heading_x == kByLink ? static_cast<std::uint8_t>(1 + cell.heading_y) : 0;
}

DW_SHARED Advanced advance(const TickView& view, int slot) {
  const Handle handle = view.handles[slot];
  const AgentTraits& traits = view.traits[handle];
  AgentState& stored = view.states[handle];
  AgentState state = stored;
  const Status before = state.status;
  if (is_awake(view, slot)) {
    make_move(view, slot, view.plans[traits.plan], state);
    state.lane = view.settings.has_links ? lane_under(view, view.plans[traits.plan], state) : 0;
    stored = state;
  } else if (view.disturbed[slot] != 0) {
    stored.still_ticks = 0;
  }
  const std::uint64_t status = std::uint64_t{static_cast<std::uint8_t>(state.status)} << 56U;
  const std::uint64_t hash = mix(mix(mix(mix(traits.id, status), state.position), state.velocity), state.facing);
  return {hash, state.status != before || state.stray || state.lane != 0};
}

}  // namespace droveway
