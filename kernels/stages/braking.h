#pragma once

#include "kernels/stages/right_of_way.h"
#include "kernels/stages/sweep.h"

// An agent with limited acceleration slows for the walls that it is heading at, and so takes a corner without hitting
// one.
namespace droveway {

// The speed from which it can still turn or stop before a wall; kHuge if none is near enough to matter.
DW_SHARED float speed_before_walls(const TickView& view, int slot) {
  constexpr int kHalvings = 5;
  constexpr float kEffort = 0.5F;        // the part of its acceleration that it plans to brake with; the rest turns it
  constexpr float kLeastSeconds = 0.2F;  // of acceleration, for the speed at which it may still brush one
  const Motion motion = view.motions[slot];
  const Body body = view.bodies[slot];
  const float acceleration = view.own[slot].max_change * view.settings.tick_rate;
  const float top_speed = length(view.intents[slot].preferred_velocity);
  const float least = kLeastSeconds * acceleration;
  if (top_speed <= least || motion.change == Vec2{}) return kHuge;
  float blocked = top_speed * top_speed / (2 * kEffort * acceleration);
  blocked = lesser(blocked, 4 * kWallSightCells * view.settings.grid.cell_size);
  if ((view.flags[slot] & kWatchesTraffic) != 0 && body.to_go >= 0) blocked = lesser(blocked, body.to_go);

  const Vec2 way = unit(motion.change);
  const Heeds heeds = heeded_walls(view, slot);
  const int floor = view.settings.grid.is_stacked() ? view.states[view.handles[slot]].floor : 0;
  float clear = 0;
  float ahead = blocked;
  DW_KEEP_LOOP
  for (int halving = 0; halving <= kHalvings; ++halving) {
    Footing footing{floor, heeds.height};
    const bool is_clear = is_walk_clear(view, footing, motion.position, motion.position + way * ahead,
                                        kSlimmed * body.radius, heeds.layers);
    if (is_clear && halving == 0) return kHuge;
    (is_clear ? clear : blocked) = ahead;
    ahead = (clear + blocked) / 2;
  }
  return greater(root(2 * kEffort * acceleration * clear), least);
}

DW_SHARED void brake_for_walls(const TickView& view, int slot) {
  if ((view.flags[slot] & kBrakes) == 0) return;
  Vec2& wish = view.intents[slot].preferred_velocity;
  wish = capped(wish, speed_before_walls(view, slot));
}

}  // namespace droveway
