#pragma once

#include "kernels/core/hash.h"
#include "kernels/core/rounding.h"
#include "kernels/stages/facing.h"
#include "kernels/stages/progress.h"

// The last stage: makes the move, within the walls.
namespace droveway {

template <class F>
DW_SHARED Vec<F> final_shift(const TickView& view, const Movers<F>& movers, F max_change) {
  const TickSettings& settings = view.settings;
  const Party<F>& party = movers.party;
  const Rows<F, Motion> trial = load_rows<F, Motion>(view.trials, movers.slots);
  Vec<F> shift = DW_READ(trial, change);
  const Mask<F> has_no_wish = length_squared(movers.wish) == 0.0F;
  if (settings.crowd_rules && any<F>(has_no_wish)) {
    const Mask<F> resting = has_no_wish && length(DW_READ(party.state, velocity)) <= max_change;
    shift = choose<F>(resting && length(shift) * settings.tick_rate < kLeastRestingSpeed, {}, shift);
  }

  const Vec<F> position = DW_READ(trial, position);
  const F radius = DW_READ(party.traits, radius);
  const F longest = movers.max_speed / settings.tick_rate;
  const Mask<F> is_bound = !is(DW_READ(party.plan, mode), Mode::kObstacle);
  Vec<F> allowed = choose<F>(is_bound, capped(shift, longest), shift);
  for (const int lane : LanesIn<F>(has_walls_near(view.ground, position, radius + longest, is_bound))) {
    const Disc disc{lane_of(position, lane), Lanes<F>::get(radius, lane), heeded_walls(view, movers.slots.at[lane])};
    set_lane(allowed, lane, slide_along_walls(view.ground, disc, lane_of(shift, lane), Lanes<F>::get(longest, lane)));
  }
  return allowed;
}

// Moves each agent up or down with the ground, and from floor to floor.
template <class F>
DW_SHARED void follow_ground(const TickView& view, const Slots<F>& slots, Party<F>& party, Vec<F> to) {
  using L = Lanes<F>;
  const Grid& grid = view.settings.grid;
  const Vec<F> from = DW_READ(party.state, position);
  Int<F> floor = DW_READ(party.state, floor);
  party.height = heights_in(view, slots);
  for (const int lane : LanesIn<F>(grid.index_of(grid.cell_at(from)) != grid.index_of(grid.cell_at(to)))) {
    const Footing footing = floor_heights_of(view).walk({L::get(floor, lane), L::get(party.height, lane)},
                                                        lane_of(from, lane), lane_of(to, lane));
    L::set(floor, lane, footing.floor);
    L::set(party.height, lane, footing.height);
  }
  DW_WRITE(party.state, floor, floor);
}

// See AgentState::connection.
template <class F>
DW_SHARED Int<F> connection_under(const TickView& view, const Party<F>& party, Mask<F> wanted) {
  Int<F> connections{};
  if (!view.settings.has_links) return connections;
  for (const int lane : LanesIn<F>(wanted && is(DW_READ(party.plan, mode), Mode::kField) &&
                                   is_under_way(DW_READ(party.state, status)))) {
    const auto start = static_cast<std::uint32_t>(Lanes<F>::get(DW_READ(party.plan, field), lane));
    const FieldView field{view.settings.grid, view.field_directory + start, view.field_tiles};
    const Cell under = field.grid.cell_at(lane_of(DW_READ(party.state, position), lane));
    const Cell cell = on_floor(under, Lanes<F>::get(DW_READ(party.state, floor), lane));
    Lanes<F>::set(connections, lane, field.connection_at(cell, view.settings.has_breaches));
  }
  return connections;
}

DW_SHARED bool needs_host(const AgentState& state) { return (state.notes & kIsStray) != 0 || state.connection != 0; }

// For agents that are awake. Returns those that the host has to look at.
template <class F>
DW_SHARED Mask<F> advance(const TickView& view, const Slots<F>& slots) {
  const float tick_rate = view.settings.tick_rate;
  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  const Rows<F, Own> own = load_rows<F, Own>(view.own, slots);
  Movers<F> movers{slots,
                   load_party(view, slots),
                   DW_READ(intent, preferred_velocity),
                   DW_READ(own, max_speed),
                   load_integers(view.flags, slots),
                   DW_READ(own, findings)};
  Rows<F, AgentState>& state = movers.party.state;
  const Slots<F>& handles = movers.party.handles;
  const Int<F> status_before = DW_READ(state, status);
  const Mask<F> steps_on = (movers.flags & ~DW_READ(state, notes) & kOnItsGround) != 0;

  const Vec<F> shift = final_shift(view, movers, DW_READ(own, max_change));
  const Vec<F> from = DW_READ(state, position);
  const Vec<F> position =
      from + biased(shift, from, rounding_bias(view.settings.ways.tick)) + Vec<F>{};  // adding zero turns -0 into 0
  if (view.settings.grid.is_stacked()) follow_ground(view, slots, movers.party, position);
  DW_WRITE(state, position, position);
  DW_WRITE(state, velocity, shift * splat<F>(tick_rate) + Vec<F>{});
  DW_WRITE(state, neighbour_reach, DW_READ(own, neighbour_reach));
  DW_WRITE(state, notes,
           (movers.flags & (kIsStray | kMeetsTraffic | kOnItsGround)) | (movers.findings & (kGoesRound | kBacksOff)) |
               bits_if<F>((DW_READ(own, contacts) & kQueues) != 0, kInQueue));
  const Rows<F, Facing> faced = load_rows<F, Facing>(view.facings, handles);
  const Vec<F> way = way_to_face(DW_READ(state, velocity), movers.wish, movers.max_speed);
  const Vec<F> facing = turned(DW_READ(faced, direction), choose<F>((movers.flags & kHasTurned) != 0, {}, way),
                               splat<F>(kTurnRadiansPerSecond), tick_rate);
  store_rows(view.facings, handles, {{facing.x, facing.y}});

  const Mask<F> fights = (movers.flags & kFights) != 0;
  const Mask<F> travels = has_goal(DW_READ(movers.party.plan, mode)) && is_under_way(status_before) && !fights;
  Mask<F> rests = !travels;
  if (any<F>(fights))
    rests = rests && !(fights && (load_standing(view, slots).rank & kUnderWay) != 0);  // see track_chase
  if (any<F>(travels)) track_journey(view, movers, travels);
  if (any<F>(rests)) track_rest(view, movers, rests);
  Mask<F> has_news = steps_on || (movers.flags & kHasPassed) != 0;
  if (any<F>(!fights && (!travels || (movers.findings & kGoesRound) != 0)))
    has_news =
        has_news ||
        (!fights && (find_dead_end(view, movers, DW_READ(own, contacts)) || are_carried_off(view, movers, !travels)));
  DW_WRITE(state, notes, DW_READ(state, notes) | bits_if<F>(has_news, kHasNews));
  const Int<F> connection = connection_under(view, movers.party, !fights);
  DW_WRITE(state, connection, connection);
  store_rows(view.states, handles, state);
  return DW_READ(state, status) != status_before || (movers.flags & kIsStray) != 0 || connection != 0 || has_news;
}

// For one that sleeps. Returns true if the host has to look at it.
DW_SHARED bool sleep_on(const TickView& view, int slot) {
  AgentState& state = view.states[view.handles[slot]];
  if (view.disturbed[slot] != 0) state.still_ticks = 0;
  return needs_host(state);
}

// What an agent adds to the state hash.
inline constexpr int kHashedWords = 5;
struct Hashed {
  std::uint64_t words[kHashedWords];
};

DW_SHARED Hashed hashed_words(const TickView& view, Handle handle) {
  const AgentState& state = view.states[handle];
  const std::uint64_t status =
      std::uint64_t{static_cast<std::uint8_t>(state.status)} << 56U | std::uint64_t{state.floor} << 48U;
  return {{view.traits[handle].id, status, word_of(state.position), word_of(state.velocity),
           word_of(view.facings[handle].direction)}};
}

DW_SHARED std::uint64_t hash_of(const Hashed& agent) {
  return mix(mix(mix(mix(agent.words[0], agent.words[1]), agent.words[2]), agent.words[3]), agent.words[4]);
}

}  // namespace droveway
