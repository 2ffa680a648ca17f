#pragma once

#include "kernels/stages/right_of_way.h"
#include "kernels/stages/strips.h"

// Finds each agent's nearest neighbours within sight, nearest first; of two as near, the lower slot.
// Under crowd rules "near" is distance² - (sum of radii)², so that a giant's edge counts before a dwarf's centre.
namespace droveway {

template <class F>
struct Nearest {
  F measures[kMaxNeighbours];
  Int<F> slots[kMaxNeighbours];
};

template <class F>
struct Seekers {
  Vec<F> position;
  F radius;
  Int<F> slot;
  Int<F> concerns;      // the layers that it avoids, and above them its own
  float radius_weight;  // 1 if radii count, else 0
};

template <class F>
DW_SHARED void insert_candidate(Nearest<F>& nearest, F measure, Int<F> slot) {
  Mask<F> here = measure < nearest.measures[kMaxNeighbours - 1];
  DW_UNROLL
  for (int k = kMaxNeighbours - 1; k > 0; --k) {
    const Mask<F> earlier = measure < nearest.measures[k - 1];
    nearest.slots[k] = earlier ? nearest.slots[k - 1] : (here ? slot : nearest.slots[k]);
    nearest.measures[k] = greater(nearest.measures[k - 1], lesser(measure, nearest.measures[k]));
    here = earlier;
  }
  nearest.slots[0] = here ? slot : nearest.slots[0];
  nearest.measures[0] = lesser(measure, nearest.measures[0]);
}

// Offers every agent in a box to the lanes whose `exclusion` is zero, in slot order.
template <class F>
DW_SHARED void scan_box(const TickView& view, const Seekers<F>& seekers, F exclusion, Vec2 low, Vec2 high,
                        Nearest<F>& nearest) {
  const int last_strip = strip_at(view.strips, high.y);
  for (int strip = strip_at(view.strips, low.y); strip <= last_strip; ++strip) {
    const int end = view.strip_starts[strip + 1];
    const std::uint32_t last_key = key_at(view.strips, strip, high.x);
    int slot = first_slot_from(view.keys, view.strip_starts[strip], end, key_at(view.strips, strip, low.x));
    for (; slot < end && view.keys[slot] <= last_key; ++slot) {
      const Body& other = view.bodies[slot];
      const Vec<F> apart{seekers.position.x - other.position.x, seekers.position.y - other.position.y};
      const F radii = (seekers.radius + other.radius) * seekers.radius_weight;
      // One that avoids the seeker counts too while it sleeps, as the seeker has to wake it.
      const std::int32_t layers = (other.rank & kAwake) != 0 ? other.layers & kAllLayers : other.layers;
      const Mask<F> ignored = seekers.slot == slot || (seekers.concerns & layers) == 0;
      const F measure = ignored ? splat<F>(kHuge) : length_squared(apart) - radii * radii + exclusion;
      if (Lanes<F>::any(measure < nearest.measures[kMaxNeighbours - 1])) {
        insert_candidate<F>(nearest, measure, Int<F>{} + slot);
      }
    }
  }
}

// Finds the nearest whose measure is under `limit`. Lanes that stand close together share one scan.
template <class F>
DW_SHARED void search(const TickView& view, const Seekers<F>& seekers, F limit, Nearest<F>& nearest) {
  using L = Lanes<F>;
  DW_UNROLL
  for (int k = 0; k < kMaxNeighbours; ++k) {
    nearest.measures[k] = limit;
    nearest.slots[k] = seekers.slot;
  }
  const F widest = (seekers.radius + view.settings.largest_radius) * seekers.radius_weight;
  const F reach = root(greater(limit + widest * widest, F{})) * 1.001F + 0.01F;  // with room for rounding
  for (int lane = 0; lane < kWidth<F>;) {
    Vec2 low{kHuge, kHuge};
    Vec2 high{-kHuge, -kHuge};
    F exclusion = splat<F>(kHuge);
    for (const int leader = lane; lane < kWidth<F>; ++lane) {
      const Vec2 at = lane_of(seekers.position, lane);
      const float around = L::get(reach, lane);
      if (lane > leader && (at.x < low.x || at.x - around > high.x || at.y - around > high.y)) break;
      low = {lesser(low.x, at.x - around), lesser(low.y, at.y - around)};
      high = {greater(high.x, at.x + around), greater(high.y, at.y + around)};
      L::set(exclusion, lane, 0.0F);
    }
    scan_box(view, seekers, exclusion, low, high, nearest);
  }
}

template <class F>
DW_SHARED void find_neighbours(const TickView& view, int first) {
  using L = Lanes<F>;
  const TickSettings& settings = view.settings;
  const Slots<F> slots = slots_from<F>(first, settings.agent_count);
  const Standing<F> self = load_standing(view.bodies, slots);
  const Mask<F> awake = (self.rank & kAwake) != 0;
  if (!L::any(awake)) return;
  const Quad<F> motion = load_quad(view.bodies, slots);
  const Int<F> concerns = ((self.layers >> kLayerBits) & kAllLayers) | (self.layers << kLayerBits);
  const Seekers<F> seekers{{motion.a, motion.b}, self.radius, self.slot, concerns, settings.crowd_rules ? 1.0F : 0.0F};

  // Start a little beyond where the last neighbour stood a tick ago, and widen only if some are missing.
  const F diameter = seekers.radius * (2 * seekers.radius_weight);
  const F full_limit = splat<F>(settings.sight * settings.sight);
  F reach = load_quad(view.intents, slots).d * 1.02F + 2 * settings.top_speed / settings.tick_rate;
  Nearest<F> nearest;
  while (true) {
    const F limit = lesser(reach * reach - diameter * diameter, full_limit);
    search(view, seekers, limit, nearest);
    const Mask<F> unsure = awake && nearest.slots[kMaxNeighbours - 1] == seekers.slot && limit < full_limit;
    if (!L::any(unsure)) break;
    reach = unsure ? reach * 1.5F + seekers.radius * 4.0F : reach;
  }

  DW_UNROLL
  for (int k = 0; k < kMaxNeighbours; ++k) {
    L::store(view.neighbours + k * view.neighbour_stride + first, nearest.slots[k]);
  }
  const F found_reach = root(greater(nearest.measures[kMaxNeighbours - 1] + diameter * diameter, F{}));
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) view.intents[slots.at[lane]].neighbour_reach = L::get(found_reach, lane);
}

// Each lane's kth neighbour.
template <class F>
DW_SHARED Slots<F> neighbour_slots(const TickView& view, const Slots<F>& slots, int k) {
  Slots<F> result{};
  DW_UNROLL
  for (int lane = 0; lane < kWidth<F>; ++lane) {
    result.at[lane] = view.neighbours[k * view.neighbour_stride + slots.at[lane]];
  }
  return result;
}

}  // namespace droveway
