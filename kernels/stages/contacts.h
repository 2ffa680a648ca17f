#pragma once

#include "kernels/stages/neighbours.h"
#include "kernels/stages/right_of_way.h"

// Removes the overlap that ORCA leaves in a press, by Jacobi rounds of position projection.
namespace droveway {

template <class F>
DW_SHARED Vec<F> stop_at_wall(Vec<F> shift, Vec<F> normal, F gap) {
  return shift + normal * greater(-dot(shift, normal) - gap, F{});
}

// One round. `before` and `after` are the two trial buffers.
template <class F>
DW_SHARED void resolve_contacts(const TickView& view, const Slots<F>& slots, const Trial* before, Trial* after) {
  using L = Lanes<F>;
  Int<F> count{};
  Int<F> wins{};
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) {
    L::set(count, lane, view.contacts[slots.at[lane]].count);
    L::set(wins, lane, view.contacts[slots.at[lane]].wins);
  }
  const Quad<F> trial = load_quad(before, slots);
  const Vec<F> position{trial.a, trial.b};
  const Vec<F> shift{trial.c, trial.d};
  const Standing<F> self = load_standing(view.bodies, slots);

  Vec<F> push{};
  F shares{};
  for (int k = 0; L::any(count > k); ++k) {
    const Slots<F> others = neighbour_slots(view, slots, k);
    const Quad<F> other_trial = load_quad(before, others);
    const Standing<F> other = load_standing(view.bodies, others);
    const Vec<F> away =
        (position - Vec<F>{other_trial.a, other_trial.b}) + (shift - Vec<F>{other_trial.c, other_trial.d});
    const F distance = length(away);
    const F depth = (self.radius + other.radius) * (1 - kContactSlop) - distance;
    const Mask<F> touching = count > k && depth > 0.0F && !makes_no_effort(self, other);
    if (!L::any(touching)) continue;
    Vec<F> normal = away * (1.0F / greater(distance, splat<F>(kTiny)));
    const Mask<F> same_spot = touching && distance <= kTiny;
    if (L::any(same_spot)) normal = choose<F>(same_spot, parting_direction<F>(self.slot, other.slot), normal);
    const F share = share_of_correction(self, other, (wins & (1 << k)) != 0, depth / (self.radius + other.radius));
    push = choose<F>(touching, push + normal * (share * depth), push);
    shares = touching ? shares + share : shares;
  }

  // Several pushes from one side would overshoot if they were simply added.
  constexpr float kDamping = 0.7F;
  Vec<F> moved = shift + push * (1.0F / greater(shares * kDamping, splat<F>(1)));
  const Quad<F> normals = load_quad(view.near_walls, slots);
  const Quad<F> gaps = load_quad(view.near_walls, slots, 1);
  moved = stop_at_wall<F>(moved, {normals.c, normals.d}, gaps.b);
  moved = stop_at_wall<F>(moved, {normals.a, normals.b}, gaps.a);
  moved = capped(moved, load_quad(view.intents, slots).c * (1 / view.settings.tick_rate));
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) after[slots.at[lane]] = {lane_of(position, lane), lane_of(moved, lane)};
}

}  // namespace droveway
