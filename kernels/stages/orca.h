#pragma once

#include "kernels/stages/courtesy.h"
#include "kernels/stages/linear_program.h"
#include "kernels/stages/neighbours.h"
#include "kernels/stages/wall_planes.h"

// Chooses each agent's velocity. Agents with no allowed velocity are set aside for a second, dearer pass.
namespace droveway {

inline constexpr int kMaxPlanes = kMaxWallPlanes + kMaxNeighbours;

// The least change of relative velocity that avoids a collision: `depth` along `normal`. Negative is room to spare.
template <class F>
struct Escape {
  Vec<F> normal;
  F depth;
};

// `apart` leads to the other agent; `closing` is our velocity less its. An overlap is to be undone within one tick.
template <class F>
DW_SHARED Escape<F> escape_from(Vec<F> apart, Vec<F> closing, F radii, float horizon, float tick_rate) {
  const F span = length_squared(apart);
  const Mask<F> overlapping = span <= radii * radii;
  const F rate = overlapping ? splat<F>(tick_rate) : splat<F>(1 / horizon);
  const Vec<F> from_cap = closing - apart * rate;  // the velocity obstacle is a cone with a round cap
  const F cap_span = length_squared(from_cap);
  const F toward = dot(from_cap, apart);
  const Mask<F> on_cap = overlapping || (toward < 0.0F && toward * toward > radii * radii * cap_span);
  const F size = root(on_cap ? cap_span : span - radii * radii);
  const F side = cross(apart, from_cap) > 0.0F ? size : -size;
  const Vec<F> normal = choose<F>(on_cap, from_cap, left_of(apart) * side - apart * radii) *
                        (1.0F / greater(on_cap ? size : span, splat<F>(kTiny)));
  return {normal, radii * rate - dot(normal, from_cap)};
}

template <class F>
struct Program {
  Vec<F> position;
  Vec<F> velocity;
  Vec<F> preferred;
  F max_speed;
  F squeeze;  // its deepest overlap, as a part of the pair's summed radii
  Mask<F> yields;
  int wall_count;  // the most in any lane
  int count;
};

DW_SHARED int wall_planes_of(const TickView& view, int slot, Planes<float> planes) {
  const TickSettings& settings = view.settings;
  const Body& body = view.bodies[slot];
  const float ahead =
      lesser(view.intents[slot].max_speed * settings.wall_horizon, kWallSightCells * settings.grid.cell_size);
  const Walker walker{body.position, body.velocity, body.radius, settings.wall_horizon, heeded_walls(view, slot)};
  const int count = gather_wall_planes(view.ground, walker, body.radius + ahead, settings.crowd_rules, planes);
  if (settings.crowd_rules) {
    NearWalls near{};
    DW_UNROLL
    for (int index = 0; index < 2; ++index) {
      if (index >= count) continue;
      near.normals[index] = planes[index].normal;
      near.gaps[index] = -planes[index].offset * walker.horizon;
    }
    view.near_walls[slot] = near;
  }
  return count;
}

// Few agents are near a wall, and each near different ones, so this goes lane by lane.
template <class F>
DW_SHARED int add_wall_planes(const TickView& view, const Slots<F>& slots, Planes<F> planes) {
  if constexpr (kWidth<F> == 1) {
    return wall_planes_of(view, slots.at[0], planes);
  } else {
    int most = 0;
    for (int lane = 0; lane < kWidth<F>; ++lane) {
      Plane own[kMaxWallPlanes];
      const int count = wall_planes_of(view, slots.at[lane], {own, 1});
      for (; most < count; ++most) planes[most] = open_plane<F>();
      for (int index = 0; index < count; ++index) {
        Lanes<F>::set(planes[index].normal.x, lane, own[index].normal.x);
        Lanes<F>::set(planes[index].normal.y, lane, own[index].normal.y);
        Lanes<F>::set(planes[index].offset, lane, own[index].offset);
      }
    }
    return most;
  }
}

template <class F>
DW_SHARED Encounter<F> encounter(const TickView& view, const Slots<F>& others, const Standing<F>& self,
                                 Vec<F> position) {
  const Standing<F> other = load_standing(view.bodies, others);
  const Quad<F> motion = load_quad(view.bodies, others);
  return {others,
          other,
          Vec<F>{motion.a, motion.b} - position,
          {motion.c, motion.d},
          self.radius + other.radius,
          other.slot != self.slot && !makes_no_effort(self, other)};
}

template <class F>
DW_SHARED HalfPlane<F> agent_plane(const TickSettings& settings, const Standing<F>& self, Vec<F> velocity,
                                   const Encounter<F>& other, F share) {
  Escape<F> escape =
      escape_from(other.apart, velocity - other.velocity, other.radii, settings.agent_horizon, settings.tick_rate);
  const Mask<F> same_spot = other.concerns && length_squared(escape.normal) < 0.5F;
  if (Lanes<F>::any(same_spot)) {
    escape.normal = choose<F>(same_spot, parting_direction<F>(self.slot, other.standing.slot), escape.normal);
  }
  return plane_if<F>(other.concerns && share > 0.0F,
                     {escape.normal, dot(escape.normal, velocity) + share * escape.depth});
}

template <class F>
DW_SHARED Program<F> build_program(const TickView& view, const Slots<F>& slots, Planes<F> planes) {
  const Quad<F> motion = load_quad(view.bodies, slots);
  const Quad<F> intent = load_quad(view.intents, slots);
  const Standing<F> self = load_standing(view.bodies, slots);
  const int wall_count = add_wall_planes(view, slots, planes);
  Program<F> program{{motion.a, motion.b},
                     {motion.c, motion.d},
                     {intent.a, intent.b},
                     intent.c,
                     F{},
                     self.rank < kUnyielding,
                     wall_count,
                     wall_count};

  const Quad<F> corner = load_quad(view.intents, slots, 1);
  Courtesy<F> courtesy{unit(program.preferred),
                       {corner.a, corner.b},
                       Lanes<F>::bits(corner.d),
                       root(greater(length_squared(program.velocity), length_squared(program.preferred)))};
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const Encounter<F> other = encounter(view, neighbour_slots(view, slots, k), self, program.position);
    if (!Lanes<F>::any(other.standing.slot != self.slot)) break;
    const F plain_share = makes_no_effort(other.standing, self) ? splat<F>(1) : splat<F>(0.5F);
    const F share = view.settings.crowd_rules ? meet(view, self, other, k, courtesy) : plain_share;
    planes[program.count++] = agent_plane(view.settings, self, program.velocity, other, share);
  }
  if (view.settings.crowd_rules) {
    program.preferred = courteous_wish(courtesy, program.preferred, program.max_speed);
    program.squeeze = courtesy.squeeze;
    DW_UNROLL
    for (int lane = 0; lane < kWidth<F>; ++lane) {
      view.contacts[slots.at[lane]] = {
          static_cast<std::uint8_t>(Lanes<F>::get(courtesy.contact_count, lane)),
          Lanes<F>::get(courtesy.queue_speed, lane) < Lanes<F>::get(program.max_speed, lane),
          static_cast<std::uint16_t>(Lanes<F>::get(courtesy.wins, lane))};
    }
  }
  return program;
}

template <class F>
DW_SHARED void propose(const TickView& view, const Slots<F>& slots, const Program<F>& program, Vec<F> velocity) {
  if (view.settings.crowd_rules) velocity = insist(velocity, program.preferred, program.squeeze);
  const F max_change = load_quad(view.intents, slots, 1).c;
  const Vec<F> change = velocity - program.velocity;
  velocity = choose<F>(length(change) > max_change, program.velocity + capped(change, max_change), velocity);
  const Vec<F> shift = choose<F>(program.yields, velocity, program.preferred) * splat<F>(1 / view.settings.tick_rate);
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) {
    view.trials[0][slots.at[lane]] = {lane_of(program.position, lane), lane_of(shift, lane)};
  }
}

// Returns the lanes that have no allowed velocity, and so need choose_cornered_velocity.
template <class F>
DW_SHARED Mask<F> choose_velocity(const TickView& view, const Slots<F>& slots, Planes<F> planes) {
  const Program<F> program = build_program(view, slots, planes);
  const Solution<F> solution = nearest_allowed(planes, program.count, program.preferred, program.max_speed);
  propose(view, slots, program, solution.velocity);
  return program.yields && !solution.feasible;
}

template <class F>
DW_SHARED void choose_cornered_velocity(const TickView& view, const Slots<F>& slots, Planes<F> planes,
                                        Planes<F> scratch) {
  const Program<F> program = build_program(view, slots, planes);
  const Vec<F> start = nearest_allowed(planes, program.count, program.preferred, program.max_speed).velocity;
  propose(view, slots, program,
          least_violation(planes, program.wall_count, program.count, start, program.max_speed, scratch));
}

}  // namespace droveway
