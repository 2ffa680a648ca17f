#pragma once

#include "kernels/stages/shove.h"
#include "kernels/stages/traffic.h"
#include "kernels/stages/way_to_goal.h"

// Copies each agent into sorted order, and finds the velocity that it would take if it were alone.
namespace droveway {

// The place beside a wall that an agent is about to pass, if there is one. A stuck agent claims none, which hands a
// gridlock back to seniority.
template <class F>
DW_SHARED Vec<F> corner_ahead(const TickView& view, const Party<F>& party, Vec<F> way, Mask<F> wanted) {
  constexpr float kRadiiAhead = 5;
  const F radius = DW_READ(party.traits, radius);
  const Mask<F> claims = wanted && !is(DW_READ(party.state, status), Status::kStuck);
  const Mask<F> by_route = is(DW_READ(party.plan, mode), Mode::kRoute);
  Vec<F> corner = splat<F>(Vec2{kHuge, kHuge});
  if (any<F>(claims && by_route)) {
    const Rows<F, Waypoint> waypoint = load_waypoints(view, party, claims && by_route);
    corner = choose<F>(claims && by_route && DW_READ(waypoint, left) > 0.0F, DW_READ(waypoint, aim), corner);
  }
  const Vec<F> ahead = DW_READ(party.state, position) + way * (kRadiiAhead * radius);
  const F near = radius + 2 * view.settings.grid.cell_size;
  for (const int lane : LanesIn<F>(has_walls_near(view.ground, ahead, near, claims && !by_route))) {
    const WallsView ground = ground_for(view, view.traits[party.handles.at[lane]], Lanes<F>::get(party.height, lane));
    if (is_near_wall(ground, lane_of(ahead, lane), Lanes<F>::get(near, lane)))
      set_lane(corner, lane, lane_of(ahead, lane));
  }
  return corner;
}

// kInQueue where, just ahead, two walls leave room for only a few abreast.
template <class F>
DW_SHARED Int<F> narrows_ahead(const TickView& view, const Party<F>& party, Vec<F> way, Mask<F> wanted) {
  constexpr float kRadiiAhead = 3;
  const F radius = DW_READ(party.traits, radius);
  const Vec<F> ahead = DW_READ(party.state, position) + way * (kRadiiAhead * radius);
  const F width = narrow_width(radius, view.settings.grid.cell_size);
  Int<F> flags{};
  for (const int lane : LanesIn<F>(has_walls_near(view.ground, ahead, width / 2, wanted))) {
    const WallsView ground = ground_for(view, view.traits[party.handles.at[lane]], Lanes<F>::get(party.height, lane));
    if (is_narrows(ground, lane_of(ahead, lane), Lanes<F>::get(width, lane))) Lanes<F>::set(flags, lane, kInQueue);
  }
  return flags;
}

// It gives up in the end, so that two agents sent to one point come to rest.
template <class F>
DW_SHARED Mask<F> is_homing(const Rows<F, AgentState>& state, float tick_rate) {
  constexpr float kHomingSeconds = 4;
  return Lanes<F>::to_float(DW_READ(state, trying_ticks)) < kHomingSeconds * tick_rate;
}

template <class F>
DW_SHARED Vec<F> way_home(const Party<F>& party, float tick_rate) {
  constexpr float kEasePerSecond = 6;
  const Vec<F> offset = DW_READ(party.traits, aim) - DW_READ(party.state, position);
  const F distance = length(offset);
  const F max_acceleration = DW_READ(party.traits, max_acceleration);
  Vec<F> velocity = offset * splat<F>(lesser(kEasePerSecond, tick_rate));
  velocity = choose<F>(max_acceleration > 0.0F, capped(velocity, root(max_acceleration * distance)), velocity);
  return choose<F>(distance < DW_READ(party.traits, radius) / 25 || !is_homing(party.state, tick_rate), {}, velocity);
}

// For the agents that yield.
template <class F>
DW_SHARED Wish<F> own_wish(const TickView& view, const Party<F>& party, Mask<F> yields, Mask<F> under_way) {
  const Int<F> mode = DW_READ(party.plan, mode);
  const Int<F> status = DW_READ(party.state, status);
  const Vec<F> aim = DW_READ(party.traits, aim);
  // Of agents steered the same way, the one in front has right of way.
  Wish<F> wish = choose_wish<F>(under_way, {aim, -dot(DW_READ(party.state, position), aim)}, {});
  const Mask<F> has_way = yields && under_way && has_goal(mode);
  if (any<F>(has_way)) wish = choose_wish(has_way, make_for_goal(view, party, has_way), wish);

  const Mask<F> homes = has_settled(status) && is(mode, Mode::kHome);
  if (any<F>(homes)) wish.velocity = choose<F>(homes, way_home(party, view.settings.tick_rate), wish.velocity);
  return wish;
}

// What the last tick has to say of agents that are under way.
template <class F>
DW_SHARED Int<F> flags_from(const Rows<F, AgentState>& state, float tick_rate) {
  constexpr float kJammedPace = 0.3F;
  constexpr float kStalledSeconds = 1;
  const Int<F> notes = DW_READ(state, notes);
  const F pace = DW_READ(state, pace);
  return (notes & (kInQueue | kNearGoal | kBacksOff)) | ((notes & kNearGoal) != 0 ? notes & kGoesRound : Int<F>{}) |
         bits_if<F>(DW_READ(state, still_ticks) > static_cast<int>(kStalledSeconds * tick_rate), kIsStalled) |
         bits_if<F>(pace < kFreePace && (notes & kMeetsTraffic) == 0, kIsSlowed) |
         bits_if<F>(pace < kJammedPace && (notes & (kMeetsTraffic | kGoesRound)) == 0, kIsJammed);
}

// Fills in the party's height, and notes it for the later stages.
template <class F>
DW_SHARED void find_heights(const TickView& view, const Slots<F>& slots, Party<F>& party) {
  const Grid& grid = view.settings.grid;
  const CellOf<Int<F>> cell = grid.cell_at(DW_READ(party.state, position));
  const Int<F> index = grid.index_of(CellOf<Int<F>>{cell.x, cell.y, DW_READ(party.state, floor)});
  const Rows<F, Tread> tread = load_rows(view.treads, slots_at<F>(index));
  party.height = DW_READ(tread, height);
  for (int lane = 0; lane < kWidth<F>; ++lane) view.heights[slots.at[lane]] = Lanes<F>::get(party.height, lane);
}

template <class F>
DW_SHARED void steer(const TickView& view, const Slots<F>& slots) {
  using L = Lanes<F>;
  constexpr int kTicksToFallAsleep = 8;
  const TickSettings& settings = view.settings;
  Party<F> party = load_party(view, slots);
  if (settings.grid.is_stacked()) find_heights(view, slots, party);
  const Int<F> mode = DW_READ(party.plan, mode);
  const Int<F> status = DW_READ(party.state, status);
  const Mask<F> on_link = DW_READ(party.traits, on_link) != 0;
  Vec<F> velocity = DW_READ(party.state, velocity);
  Mask<F> reacts{};
  Mask<F> fights{};
  Mask<F> chases{};
  if (settings.has_conducts) {
    const Rows<F, Reaction> reaction = load_rows<F, Reaction>(view.reactions, party.handles);
    reacts = DW_READ(reaction, shove_ticks) > 0;
    if (any<F>(reacts))
      velocity = choose<F>(reacts, without_shove<F>(velocity, shove_of(reaction) + DW_READ(reaction, shove)), velocity);
    fights = !is(DW_READ(reaction, phase), Phase::kNone);
    chases = is(DW_READ(reaction, phase), Phase::kChasing);
  }
  const Mask<F> under_way = is_under_way(status) && !on_link && !fights;
  const Mask<F> driven = is(mode, Mode::kDrive) || is(mode, Mode::kObstacle);
  const Mask<F> yields = !driven && !is(mode, Mode::kHold) && DW_READ(party.traits, max_speed) > 0.0F;

  const Wish<F> given{choose<F>(driven, DW_READ(party.traits, aim), {}),
                      is(mode, Mode::kObstacle) ? DW_READ(party.traits, leftward) : F{}};
  Wish<F> wish = choose_wish(yields, own_wish(view, party, yields, under_way), given);
  F max_speed = DW_READ(party.traits, max_speed);
  if (any<F>(driven)) max_speed = greater(max_speed, length(given.velocity));
  if (settings.crowd_rules) wish.velocity = capped(wish.velocity, lesser(max_speed, DW_READ(party.plan, top_speed)));

  const int sleeps_after = settings.crowd_rules ? kTicksToFallAsleep : 1 << 16;
  const Mask<F> is_driven_on = length_squared(given.velocity) > 0.0F;
  const Mask<F> awake =
      !on_link && (under_way || is_driven_on || reacts || chases || DW_READ(party.state, still_ticks) < sleeps_after);
  const Int<F> rank = DW_READ(party.traits, priority) * kPriorityUnit |
                      (fights ? Int<F>{} + kFightSeniority : DW_READ(party.plan, seniority)) << kSeniorityShift |
                      bits_if<F>(under_way || chases, kUnderWay);
  const Standing<F> self{
      DW_READ(party.traits, radius), wish.to_go, (yields ? rank : Int<F>{} + kUnyielding) | bits_if<F>(awake, kAwake),
      on_link ? Int<F>{} : DW_READ(party.traits, layers) | DW_READ(party.traits, avoids) << kLayerBits,
      slots.numbers()};
  const Vec<F> position = DW_READ(party.state, position);
  Int<F> flags =
      wish.notes | bits_if<F>(is(status, Status::kStuck) && !fights, kIsStuck) | bits_if<F>(fights, kFights) |
      bits_if<F>(under_way && has_goal(mode) && DW_READ(party.plan, leg) != 0, kIsOnLeg) | bits_if<F>(awake, kIsAwake) |
      (is(mode, Mode::kObstacle) ? Int<F>{} + (kIsDisc | kNoFaction << kFactionShift)
                                 : DW_READ(party.traits, faction) << kFactionShift);
  Vec<F> corner = splat<F>(Vec2{kHuge, kHuge});
  if (settings.crowd_rules && any<F>(under_way)) {
    const Vec<F> way = unit(wish.velocity);
    const Mask<F> free = under_way && (DW_READ(party.state, notes) & kInQueue) == 0;
    corner = corner_ahead(view, party, way, under_way);
    flags |= bits_if<F>(under_way && has_goal(mode), kWatchesTraffic) | narrows_ahead(view, party, way, free) |
             (under_way ? flags_from(party.state, settings.tick_rate) : Int<F>{}) |
             bits_if<F>(under_way && yields && DW_READ(party.traits, max_acceleration) > 0.0F, kBrakes);
    // The two sides of one queue face each other, but neither is coming through.
    note_traffic(view, self, position, DW_READ(party.state, floor), wish.velocity, free);
  }

  if (settings.has_pedestrians) {
    Rows<F, Stride> stride{};
    DW_WRITE(stride, temperament, DW_READ(party.traits, temperament));
    store_rows(view.strides, slots, stride);
    flags |= bits_if<F>(DW_READ(party.traits, temperament) != 0, kIsPedestrian);
  }
  store_rows(view.motions, slots, {{position.x, position.y, velocity.x, velocity.y}});
  store_rows(view.bodies, slots, {{self.radius, self.to_go, L::from_bits(self.rank), L::from_bits(self.layers)}});
  store_rows(view.intents, slots, {{wish.velocity.x, wish.velocity.y, corner.x, corner.y}});
  store_integers(view.flags, slots, flags);
  // No later stage looks at a sleeper, but its neighbours read its trial.
  if (any<F>(!awake)) store_rows(view.trials, slots, {{position.x, position.y, F{}, F{}}});
  if (!any<F>(awake)) return;
  const F max_acceleration = DW_READ(party.traits, max_acceleration);
  Rows<F, Own> own{};
  DW_WRITE(own, max_speed, max_speed);
  DW_WRITE(own, max_change, max_acceleration > 0.0F ? max_acceleration / settings.tick_rate : splat<F>(kHuge));
  DW_WRITE(own, neighbour_reach, DW_READ(party.state, neighbour_reach));
  DW_WRITE(own, faction, DW_READ(party.traits, faction));
  store_rows(view.own, slots, own);
}

}  // namespace droveway
