#pragma once

#include "kernels/stages/hostility.h"
#include "kernels/stages/neighbour_list.h"
#include "kernels/stages/wall_planes.h"

// Removes the overlap that ORCA leaves in a press, by Jacobi rounds of position projection.
namespace droveway {

DW_SHARED int contact_count(const TickView& view, int slot) {
  return is_awake(view, slot) ? view.own[slot].contacts >> kContactCountShift : 0;
}

DW_SHARED Vec2 stop_at_wall(Vec2 shift, const Plane& plane, float horizon) {
  return shift + plane.normal * greater(-dot(shift, plane.normal) + plane.offset * horizon, 0.0F);
}

// Keeps a shift out of the two nearest walls. So few agents need this that finding them again beats storing them.
DW_SHARED Vec2 stop_at_walls(const TickView& view, int slot, const Motion& trial) {
  const Walker walker = walker_in(view, slot, trial);
  NearestWalls walls(view.ground, walker);
  Plane nearest = tangent_plane(*walls.next(walker, {}, 0), walker);
  Vec2 shift = trial.change;
  if (const Wall* second = walls.next(walker, {&nearest, 1}, 1)) {
    shift = stop_at_wall(shift, tangent_plane(*second, walker), walker.horizon);
  }
  return stop_at_wall(shift, nearest, walker.horizon);
}

DW_SHARED std::uint8_t* stirred_for(const TickView& view, int round) {
  return round % 2 == 0 ? view.stirred[0] : view.stirred[1];
}

// Round 0 is for all agents with a contact_count. A later one is for those of them that the last round shifted, or
// whose contacts it did.
DW_SHARED bool is_due(const TickView& view, int slot, int round) { return stirred_for(view, round)[slot] == round; }

template <class F>
DW_SHARED void stir(const TickView& view, const Slots<F>& slots, Int<F> count, Mask<F> shifted, int round) {
  std::uint8_t* stirred = stirred_for(view, round);
  for (const int lane : LanesIn<F>(shifted)) raise_flag(stirred + slots.at[lane], round);
  Neighbours<F> neighbours(view, slots);
  for (int k = 0; any<F>(shifted && count > k); ++k) {
    const Slots<F> others = slots_at<F>(neighbours.next());
    for (const int lane : LanesIn<F>(shifted && count > k)) raise_flag(stirred + others.at[lane], round);
  }
}

// Rounds go back and forth between the trials and the motions. An agent that has no contacts needs its trial in both.
template <class F>
DW_SHARED void resolve_contacts(const TickView& view, const Slots<F>& slots, int round) {
  const Motion* before = round % 2 == 0 ? view.trials : view.motions;
  const Rows<F, Own> own = load_rows<F, Own>(view.own, slots);
  const Int<F> contacts = DW_READ(own, contacts);
  const Int<F> count = contacts >> kContactCountShift;
  const Rows<F, Motion> trial = load_rows(before, slots);
  const Vec<F> position = DW_READ(trial, position);
  const Vec<F> shift = DW_READ(trial, change);
  const Standing<F> self = load_standing(view, slots);
  const bool may_clash = view.settings.hostility.exists;
  const Int<F> enemies = may_clash ? enemies_of<F>(view, load_integers(view.flags, slots)) : Int<F>{};

  Neighbours<F> neighbours(view, slots);
  Vec<F> push{};
  F shares{};
  for (int k = 0; any<F>(count > k); ++k) {
    const Slots<F> others = slots_at<F>(neighbours.next());
    const Rows<F, Motion> other_trial = load_rows(before, others);
    const Standing<F> other = load_standing(view, others);
    const Vec<F> away = (position - DW_READ(other_trial, position)) + (shift - DW_READ(other_trial, change));
    const F distance = length(away);
    const F depth = (self.radius + other.radius) * (1 - kContactSlop) - distance;
    const Mask<F> overlaps = count > k && depth > 0.0F;
    if (!any<F>(overlaps)) continue;
    Mask<F> clashes{};
    if (may_clash) clashes = are_at_odds(self, enemies, other, load_integers(view.flags, others) >> kFactionShift);
    const Mask<F> touching = overlaps && (clashes || !makes_no_effort(self, other));
    Vec<F> normal = away * (1.0F / greater(distance, splat<F>(kTiny)));
    const Mask<F> same_spot = touching && distance <= kTiny;
    if (any<F>(same_spot)) normal = choose<F>(same_spot, parting_direction<F>(self.slot, other.slot), normal);
    F share = share_of_correction(self, other, (contacts & (1 << k)) != 0, depth / (self.radius + other.radius));
    if (any<F>(clashes))
      share =
          clashes ? share_of_clash(self, -dot(shift, normal), other, dot(DW_READ(other_trial, change), normal)) : share;
    push = choose<F>(touching, push + normal * (share * depth), push);
    shares = touching ? shares + share : shares;
  }

  Vec<F> moved = shift + push * (1.0F / greater(shares * kContactDamping, splat<F>(1)));
  for (const int lane : LanesIn<F>((contacts & kTouchesWall) != 0)) {
    set_lane(moved, lane, stop_at_walls(view, slots.at[lane], {lane_of(position, lane), lane_of(moved, lane)}));
  }
  moved = capped(moved, DW_READ(own, max_speed) * (1 / view.settings.tick_rate));
  const F least = self.radius * (kContactSlop / 8);
  const Mask<F> shifted = length_squared(moved - shift) > least * least;
  moved = choose<F>(shifted, moved, shift);
  store_rows(round % 2 == 0 ? view.motions : view.trials, slots, {{position.x, position.y, moved.x, moved.y}});
  if (round + 1 < kContactRounds && any<F>(shifted)) stir(view, slots, count, shifted, round + 1);
}

}  // namespace droveway
