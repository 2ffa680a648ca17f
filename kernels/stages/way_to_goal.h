#pragma once

#include "kernels/stages/field_sample.h"
#include "kernels/stages/goal.h"
#include "kernels/stages/squeeze.h"

// The velocity that takes an agent toward its goal, by a field or by a route.
namespace droveway {

// The agents that a group of lanes works on.
template <class F>
struct Party {
  Slots<F> handles;
  Rows<F, AgentState> state;
  Rows<F, AgentTraits> traits;
  Rows<F, Plan> plan;
  F height{};  // of the ground under them; 0 where there is only one floor
};

template <class F>
DW_SHARED void heed_ground_speed(const TickView& view, Party<F>& party) {
  const Grid& grid = view.settings.grid;
  CellOf<Int<F>> cell = grid.cell_at(DW_READ(party.state, position));
  cell.floor = DW_READ(party.state, floor);
  const Rows<F, Range> rows = load_rows(view.speeds.directory, slots_at<F>(grid.tile_of(cell)));
  const Mask<F> is_special = DW_READ(rows, count) != 0;
  if (!any<F>(is_special)) return;
  const Int<F> row = DW_READ(rows, first) + (DW_READ(rows, count) > 1 ? DW_READ(party.traits, faction) : Int<F>{});
  F part = splat<F>(1);
  for (const int lane : LanesIn<F>(is_special)) {
    const SpeedTile& tile = view.speeds.tiles[Lanes<F>::get(row, lane)];
    Lanes<F>::set(part, lane,
                  static_cast<float>(tile.speeds[Lanes<F>::get(local_index(cell), lane)]) / SpeedTile::kPlain);
  }
  DW_WRITE(party.traits, max_speed, lesser(DW_READ(party.traits, max_speed) * part, splat<F>(view.settings.top_speed)));
  DW_WRITE(party.plan, top_speed, DW_READ(party.plan, top_speed) * part);
}

// Their speeds are those that the ground under them allows.
template <class F>
DW_SHARED Party<F> load_party(const TickView& view, const Slots<F>& slots) {
  const Slots<F> handles = slots_at<F>(load_integers(view.handles, slots));
  const Rows<F, AgentTraits> traits = load_rows(view.traits, handles);
  Party<F> party{handles, load_rows<F, AgentState>(view.states, handles), traits,
                 load_rows(view.plans, slots_at<F>(DW_READ(traits, plan)))};
  if (view.speeds.directory != nullptr) heed_ground_speed(view, party);
  return party;
}

template <class F>
struct Wish {
  Vec<F> velocity;
  F to_go{};
  Int<F> notes{};  // kIsStray, or none
};

// The walls that this agent's plans take into account.
DW_SHARED WallsView ground_for(const TickView& view, const AgentTraits& traits, float height) {
  WallsView ground = view.ground;
  ground.planned_for = {kAllLayers | faction_bit(traits.faction), height};
  return ground;
}

// Full speed, but ending just past the point, so that the agent's centre gets inside an area.
template <class F>
DW_SHARED Vec<F> head_for(Vec<F> offset, F max_speed, float tick_rate) {
  constexpr float kOvershoot = 0.01F;
  const F distance = length(offset);
  return offset * (lesser(max_speed, (distance + kOvershoot) * tick_rate) / greater(distance, splat<F>(kTiny)));
}

// The same for the start of a link. One that has to wait there leans back gently when jostled, or the queue would
// shake.
template <class F>
DW_SHARED Vec<F> head_for_link(Vec<F> offset, F max_speed, float tick_rate, Int<F> notes) {
  constexpr float kEasePerSecond = 2;
  return capped(offset * ((notes & kInQueue) != 0 ? splat<F>(lesser(kEasePerSecond, tick_rate)) : splat<F>(tick_rate)),
                max_speed);
}

// The goal is in line of sight where the field costs no more than the straight line, and points along it.
// Asking the field needs no ray, and a line that near its heading always leads downhill.
template <class F>
DW_SHARED Mask<F> in_line_of_sight(Vec<F> heading, F cost, Vec<F> to_goal, float cell_size) {
  constexpr float kCosineOfTenDegrees = 0.985F;
  const F distance = length(to_goal);
  return cost <= distance * 1.01F + cell_size &&
         dot(heading, to_goal) >= kCosineOfTenDegrees * length(heading) * distance;
}

inline constexpr float kFinishCells = 1.5F;

template <class F>
DW_SHARED F distance_left(const GoalOffset<F>& goal, F radius) {
  return length(goal.offset) - goal.arrival_radii * radius;
}

// True if a short walk with no wall in the way ends at the goal. That walk may cross cells that point away.
DW_SHARED bool can_finish(const WallsView& ground, Vec2 position, const GoalOffset<float>& goal, float radius) {
  const float left = distance_left(goal, radius);
  if (left > kFinishCells * ground.grid.cell_size) return false;
  const Vec2 end = position + unit(goal.offset) * greater(left, 0.0F);
  const float as_planned = radius - ground.grid.cell_size / 256;  // a goal's cells are found with this much to spare
  return can_walk(ground, walls_near(ground, position, radius + left), position, end, as_planned);
}

// For one agent that is beside a wall, at a link, nearly there, or off its field.
DW_SHARED Wish<float> follow_field_with_care(const TickView& view, Handle handle, float height, float max_speed,
                                             std::uint32_t directory, const GoalOffset<float>& goal) {
  const TickSettings& settings = view.settings;
  const AgentState& state = view.states[handle];
  const AgentTraits& traits = view.traits[handle];
  const WallsView ground = ground_for(view, traits, height);
  const FieldView field{settings.grid, view.field_directory + directory, view.field_tiles, view.treads};
  const Squeezer squeezer{ground, field, view.gaps, state.position, traits.radius};
  const bool is_at_squeeze = squeezer.is_at_squeeze();
  const FieldSample sample = sample_field(ground, field, state.position, state.floor, traits.radius);
  const WayThrough way = !sample.at_link && (!sample.found || is_at_squeeze) ? squeezer.find_way() : WayThrough{};
  const Vec2 straight = head_for(goal.offset, max_speed, settings.tick_rate);
  const bool finishes = can_finish(ground, state.position, goal, traits.radius);
  if (way.cost < kHuge) {
    const Vec2 offset = way.point - state.position;
    return {finishes ? straight : capped(offset * settings.tick_rate, max_speed), way.cost + length(offset)};
  }
  if (!sample.found) {  // the host answers by the next tick, with a larger field or a place to rejoin it
    const Vec2 back = head_for(traits.aim - state.position, max_speed, settings.tick_rate);
    return {choose<float>((state.notes & kIsStray) != 0, back, state.velocity), kHuge, kIsStray};
  }
  if (sample.at_goal || finishes) return {straight, sample.cost};
  if (sample.at_link)
    return {head_for_link<float>(sample.heading, max_speed, settings.tick_rate, state.notes), sample.cost};
  const bool in_sight = in_line_of_sight(sample.heading, sample.cost, goal.offset, settings.grid.cell_size);
  const Vec2 velocity = in_sight ? straight : unit(sample.heading) * max_speed;
  if (sample.anchor.x < 0 || !is_head_on(ground, state.position, traits.radius, velocity)) {
    return {velocity, sample.cost};
  }
  const Vec2 centre = next_centre(ground, field, sample.anchor, state.position, traits.radius);
  return {head_for(centre - state.position, max_speed, settings.tick_rate), sample.cost};
}

template <class F>
DW_SHARED Wish<F> follow_field(const TickView& view, const Party<F>& party, const GoalOffset<F>& goal, Mask<F> wanted) {
  using L = Lanes<F>;
  const Grid& grid = view.settings.grid;
  const Vec<F> position = DW_READ(party.state, position);
  const F max_speed = DW_READ(party.traits, max_speed);
  const Int<F> start = DW_READ(party.plan, field) + DW_READ(party.state, floor) * grid.tiles_per_floor();
  const Corners<F> corners = corners_round({grid, view.field_directory, view.field_tiles}, start, position, wanted);
  const Blend<F> blend = blend_corners(corners, nearest_corner(corners), grid.cell_size);
  const Mask<F> straight =
      blend.anchor.is_goal || in_line_of_sight(blend.heading, blend.cost, goal.offset, grid.cell_size);
  Wish<F> wish{
      choose<F>(straight, head_for(goal.offset, max_speed, view.settings.tick_rate), unit(blend.heading) * max_speed),
      blend.cost};

  const Mask<F> in_the_open = are_open(corners) && !blend.anchor.by_link &&
                              distance_left(goal, DW_READ(party.traits, radius)) > kFinishCells * grid.cell_size;
  const Mask<F> needs_care = wanted && !in_the_open;
  if (!any<F>(needs_care)) return wish;
  const Slots<F> entries = slots_where<F>(needs_care, start + grid.tile_of(grid.cell_at(position)));
  const Mask<F> waits = needs_care && load_integers(view.field_directory, entries) == kAwaitedTile;
  if (any<F>(waits)) {
    wish.velocity = choose<F>(waits, head_for(goal.offset, max_speed, view.settings.tick_rate), wish.velocity);
    wish.to_go = waits ? length(goal.offset) : wish.to_go;
  }
  for (const int lane : LanesIn<F>(needs_care && !waits)) {
    const Wish<float> own = follow_field_with_care(view, party.handles.at[lane], L::get(party.height, lane),
                                                   L::get(max_speed, lane), L::get(DW_READ(party.plan, field), lane),
                                                   {lane_of(goal.offset, lane), L::get(goal.arrival_radii, lane)});
    set_lane(wish.velocity, lane, own.velocity);
    L::set(wish.to_go, lane, own.to_go);
    L::set(wish.notes, lane, own.notes);
  }
  return wish;
}

// Some lane must be wanted.
template <class F>
DW_SHARED Rows<F, Waypoint> load_waypoints(const TickView& view, const Party<F>& party, Mask<F> wanted) {
  return load_rows<F, Waypoint>(view.waypoints, slots_where<F>(wanted, party.handles.numbers()));
}

template <class F>
DW_SHARED Wish<F> follow_route(const TickView& view, const Party<F>& party, Mask<F> wanted) {
  const Rows<F, Waypoint> waypoint = load_waypoints(view, party, wanted);
  const Vec<F> position = DW_READ(party.state, position);
  const Vec<F> to_aim = DW_READ(waypoint, aim) - position;
  const F to_go = length(to_aim) + DW_READ(waypoint, left);
  const Mask<F> finishing = wanted && to_go < DW_READ(party.traits, radius);
  const Vec<F> offset =
      choose<F>(finishing, offset_to_goals(party.plan, view.goals, position, party.height, finishing).offset, to_aim);
  const F max_speed = DW_READ(party.traits, max_speed);
  const Mask<F> waits = (DW_READ(waypoint, asks) & kNearsLink) != 0 && !finishing;
  const Vec<F> velocity = head_for(offset, max_speed, view.settings.tick_rate);
  if (!any<F>(waits)) return {velocity, to_go};
  return {choose<F>(waits, head_for_link(offset, max_speed, view.settings.tick_rate, DW_READ(party.state, notes)),
                    velocity),
          to_go};
}

template <class F>
DW_SHARED Wish<F> choose_wish(Mask<F> mask, const Wish<F>& yes, const Wish<F>& no) {
  return {choose<F>(mask, yes.velocity, no.velocity), mask ? yes.to_go : no.to_go, mask ? yes.notes : no.notes};
}

template <class F>
DW_SHARED Wish<F> make_for_goal(const TickView& view, const Party<F>& party, Mask<F> wanted) {
  const Mask<F> by_field = wanted && is(DW_READ(party.plan, mode), Mode::kField);
  const Mask<F> by_route = wanted && !by_field;
  Wish<F> wish;
  if (any<F>(by_field)) {
    const Vec<F> position = DW_READ(party.state, position);
    wish =
        follow_field(view, party, offset_to_goals(party.plan, view.goals, position, party.height, by_field), by_field);
  }
  if (any<F>(by_route)) wish = choose_wish(by_route, follow_route(view, party, by_route), wish);

  const F max_acceleration = DW_READ(party.traits, max_acceleration);
  const Mask<F> brakes = DW_READ(party.plan, stays) != 0 && max_acceleration > 0.0F && wish.notes == 0;
  if (any<F>(brakes)) {
    const F distance = greater(wish.to_go, DW_READ(party.traits, radius) / 16);
    wish.velocity = choose<F>(brakes, capped(wish.velocity, root(1.5F * max_acceleration * distance)), wish.velocity);
  }
  return wish;
}

}  // namespace droveway
