#pragma once

#include "kernels/stages/linear_program.h"
#include "kernels/stages/neighbours.h"
#include "kernels/stages/right_of_way.h"
#include "kernels/stages/wall_planes.h"

// Chooses each agent's velocity. Agents with no allowed velocity are set aside for a second, dearer pass.
namespace droveway {

inline constexpr int kMaxPlanes = kMaxWallPlanes + kMaxNeighbours;

// How much of the preferred velocity is blended back in. Without it a crowd is too polite to enter a gate.
inline constexpr float kInsistence = 0.1F;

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
  Vec<F> preferred;
  F max_speed;
  Mask<F> yields;
  int wall_count;  // the most in any lane
  int count;
};

DW_SHARED int wall_planes_of(const TickView& view, int slot, Planes<float> planes) {
  const TickSettings& settings = view.settings;
  const Body& body = view.bodies[slot];
  const float ahead =
      lesser(view.intents[slot].max_speed * settings.wall_horizon, kWallSightCells * settings.grid.cell_size);
  const Walker walker{body.position, body.velocity, body.radius, settings.wall_horizon};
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
DW_SHARED Program<F> build_program(const TickView& view, const Slots<F>& slots, Planes<F> planes) {
  using L = Lanes<F>;
  const TickSettings& settings = view.settings;
  const Quad<F> motion = load_quad(view.bodies, slots);
  const Quad<F> intent = load_quad(view.intents, slots);
  const Standing<F> self = load_standing(view.bodies, slots);
  const Vec<F> velocity{motion.c, motion.d};
  const int wall_count = add_wall_planes(view, slots, planes);
  Program<F> program{{motion.a, motion.b},    {intent.a, intent.b}, intent.c,
                     self.rank < kUnyielding, wall_count,           wall_count};

  const float closable = 2 * settings.top_speed / settings.tick_rate;
  Int<F> contact_count{};
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const Slots<F> others = neighbour_slots(view, slots, k);
    const Standing<F> other = load_standing(view.bodies, others);
    const Mask<F> present = other.handle != self.handle && program.yields;
    if (!L::any(present)) break;
    const Quad<F> other_motion = load_quad(view.bodies, others);
    const Vec<F> apart = Vec<F>{other_motion.a, other_motion.b} - program.position;
    const Vec<F> closing = velocity - Vec<F>{other_motion.c, other_motion.d};
    const F radii = self.radius + other.radius;
    Escape<F> escape = escape_from(apart, closing, radii, settings.agent_horizon, settings.tick_rate);
    const Mask<F> same_spot = present && length_squared(escape.normal) < 0.5F;
    if (L::any(same_spot)) {
      escape.normal = choose<F>(same_spot, parting_direction<F>(self.handle, other.handle), escape.normal);
    }

    F share = other.rank >= kUnyielding ? splat<F>(1) : splat<F>(0.5F);
    if (settings.crowd_rules) {
      share = share_of_correction(self, other);
      const F touching = radii + closable;
      contact_count = present && length_squared(apart) < touching * touching ? Int<F>{} + (k + 1) : contact_count;
    }
    planes[program.count++] =
        plane_if<F>(present, {escape.normal, dot(escape.normal, velocity) + share * escape.depth});
  }
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) {
    view.contact_counts[slots.at[lane]] = static_cast<std::uint8_t>(L::get(contact_count, lane));
  }
  return program;
}

template <class F>
DW_SHARED void propose(const TickView& view, const Slots<F>& slots, const Program<F>& program, Vec<F> velocity) {
  if (view.settings.crowd_rules) velocity = velocity + (program.preferred - velocity) * splat<F>(kInsistence);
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
