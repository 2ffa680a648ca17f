#pragma once

#include "kernels/stages/courtesy.h"
#include "kernels/stages/linear_program.h"
#include "kernels/stages/neighbour_list.h"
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
  F max_change;
  F squeeze;  // its deepest overlap, as a part of the pair's summed radii
  Mask<F> yields;
  int wall_count;  // the most in any lane
  int count;
};

// Few agents are near a wall, and each near different ones, so this goes lane by lane. Returns the most planes in any
// lane, and notes kTouchesWall in `contacts`.
template <class F>
DW_SHARED int add_wall_planes(const TickView& view, const Slots<F>& slots, Mask<F> near, Planes<F> planes,
                              Int<F>& contacts) {
  int most = 0;
  for (const int lane : LanesIn<F>(near)) {
    const Walker walker = walker_in(view, slots.at[lane], view.motions[slots.at[lane]]);
    int count = 0;
    if constexpr (kWidth<F> == 1) {
      most = count = gather_wall_planes(view.ground, walker, view.settings.crowd_rules, planes);
    } else {
      Plane own[kMaxWallPlanes];
      count = gather_wall_planes(view.ground, walker, view.settings.crowd_rules, {own, 1});
      for (; most < count; ++most) planes[most] = open_plane<F>();
      for (int index = 0; index < count; ++index) {
        set_lane(planes[index].normal, lane, own[index].normal);
        Lanes<F>::set(planes[index].offset, lane, own[index].offset);
      }
    }
    if (count > 0) Lanes<F>::set(contacts, lane, kTouchesWall);
  }
  return most;
}

template <class F>
DW_SHARED Encounter<F> encounter(const TickView& view, const Slots<F>& others, const Standing<F>& self,
                                 Vec<F> position) {
  const Standing<F> other = load_standing(view, others);
  const Rows<F, Motion> motion = load_rows<F, Motion>(view.motions, others);
  return {others,
          other,
          DW_READ(motion, position) - position,
          DW_READ(motion, change),
          self.radius + other.radius,
          other.slot != self.slot && !makes_no_effort(self, other)};
}

template <class F>
DW_SHARED HalfPlane<F> agent_plane(const TickSettings& settings, const Standing<F>& self, Vec<F> velocity,
                                   const Encounter<F>& other, F share) {
  Escape<F> escape =
      escape_from(other.apart, velocity - other.velocity, other.radii, settings.agent_horizon, settings.tick_rate);
  const Mask<F> same_spot = other.concerns && length_squared(escape.normal) < 0.5F;
  if (any<F>(same_spot)) {
    escape.normal = choose<F>(same_spot, parting_direction<F>(self.slot, other.standing.slot), escape.normal);
  }
  return plane_if<F>(other.concerns && share > 0.0F,
                     {escape.normal, dot(escape.normal, velocity) + share * escape.depth});
}

// Also fills in Own::contacts.
template <bool kCrowdRules, class F>
DW_SHARED Program<F> build_program(const TickView& view, const Slots<F>& slots, Planes<F> planes) {
  const Rows<F, Motion> motion = load_rows<F, Motion>(view.motions, slots);
  const Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  Rows<F, Own> own = load_rows<F, Own>(view.own, slots);
  const Standing<F> self = load_standing(view, slots);
  Program<F> program{.position = DW_READ(motion, position),
                     .velocity = DW_READ(motion, change),
                     .preferred = DW_READ(intent, preferred_velocity),
                     .max_speed = DW_READ(own, max_speed),
                     .max_change = DW_READ(own, max_change),
                     .yields = self.rank < kUnyielding};
  const F reach = wall_reach(view.settings, self.radius, program.max_speed);
  Int<F> contacts{};
  program.count = program.wall_count =
      add_wall_planes(view, slots, has_walls_near(view.ground, program.position, reach, F{} == 0.0F), planes, contacts);

  Courtesy<F> courtesy{};
  if constexpr (kCrowdRules) {
    const Int<F> flags = load_integers(view.flags, slots);
    courtesy = {program.position,
                unit(program.preferred),
                DW_READ(intent, corner),
                flags,
                root(greater(length_squared(program.velocity), length_squared(program.preferred))),
                enemies_of<F>(view, flags)};
  }
  Int<F> near_count = Int<F>{} + kMaxNeighbours;
  if (kCrowdRules && view.settings.has_pedestrians) {
    const Rows<F, Stride> stride = load_rows<F, Stride>(view.strides, slots);
    program.preferred = DW_READ(stride, velocity);
    near_count = DW_READ(stride, near_count);
  }
  Neighbours<F> neighbours(view, slots);
  for (int k = 0; k < kMaxNeighbours; ++k) {
    const Int<F> listed = neighbours.next();
    const Int<F> others = near_count > k ? listed : self.slot;
    if (!any<F>(others != self.slot)) break;
    const Encounter<F> other = encounter(view, slots_at<F>(others), self, program.position);
    F share = makes_no_effort(other.standing, self) ? splat<F>(1) : splat<F>(0.5F);
    if constexpr (kCrowdRules) share = meet(view, self, other, k, courtesy);
    planes[program.count++] = agent_plane(view.settings, self, program.velocity, other, share);
  }
  if constexpr (kCrowdRules) {
    program.preferred = courteous_wish(courtesy, program.preferred, program.max_speed);
    program.squeeze = courtesy.squeeze;
    DW_WRITE(own, contacts,
             contacts | courtesy.wins | bits_if<F>(courtesy.narrows_speed < program.max_speed, kQueues) |
                 courtesy.contact_count << kContactCountShift);
    DW_WRITE(own, findings, courtesy.findings);
    store_rows(view.own, slots, own);
  }
  return program;
}

template <bool kCrowdRules, class F>
DW_SHARED void propose(const TickView& view, const Slots<F>& slots, const Program<F>& program, Vec<F> velocity) {
  if constexpr (kCrowdRules) velocity = insist(velocity, program.preferred, program.squeeze);
  if (any<F>(program.max_change < kHuge)) {
    const Vec<F> change = velocity - program.velocity;
    velocity =
        choose<F>(length(change) > program.max_change, program.velocity + capped(change, program.max_change), velocity);
  }
  const Vec<F> shift = choose<F>(program.yields, velocity, program.preferred) * splat<F>(1 / view.settings.tick_rate);
  store_rows(view.trials, slots, {{program.position.x, program.position.y, shift.x, shift.y}});
}

// Returns the lanes that have no allowed velocity, and so need choose_cornered_velocity.
template <bool kCrowdRules, class F>
DW_SHARED Mask<F> choose_velocity(const TickView& view, const Slots<F>& slots, Planes<F> planes) {
  const Program<F> program = build_program<kCrowdRules>(view, slots, planes);
  const Solution<F> solution = nearest_allowed(planes, program.count, program.preferred, program.max_speed);
  propose<kCrowdRules>(view, slots, program, solution.velocity);
  return program.yields && !solution.feasible;
}

template <bool kCrowdRules, class F>
DW_SHARED void choose_cornered_velocity(const TickView& view, const Slots<F>& slots, Planes<F> planes,
                                        Planes<F> scratch) {
  const Program<F> program = build_program<kCrowdRules>(view, slots, planes);
  const Vec<F> start = nearest_allowed(planes, program.count, program.preferred, program.max_speed).velocity;
  propose<kCrowdRules>(view, slots, program,
                       least_violation(planes, program.wall_count, program.count, start, program.max_speed, scratch));
}

}  // namespace droveway
