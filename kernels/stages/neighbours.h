#pragma once

#include "kernels/stages/neighbour_list.h"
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
  F height;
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

// So that a heap of agents on one spot is not quadratic, a seeker sees only this many of those who share a key,
// and besides them those in its own block of slots. Agents of a tenth of the mean radius still pack fewer.
inline constexpr int kMostSeenPerKey = 256;
inline constexpr int kSlotsPerBlock = 64;  // a multiple of every lane width

// Offers a run of slots to the lanes whose `exclusion` is zero.
template <bool kStacked, class F>
DW_SHARED void scan_run(const TickView& view, const Seekers<F>& seekers, F exclusion, int first, int end,
                        Nearest<F>& nearest) {
  for (int slot = first; slot < end; ++slot) {
    if (slot - first >= kMostSeenPerKey && view.keys[slot - kMostSeenPerKey] == view.keys[slot]) {
      const int block = Lanes<F>::get(seekers.slot, 0) & -kSlotsPerBlock;
      if (slot < block || slot >= block + kSlotsPerBlock) {
        const int next_key = first_slot_from(view.keys, slot, end, view.keys[slot] + 1);
        slot = (slot < block ? lesser(block, next_key) : next_key) - 1;
        continue;
      }
    }
    const Vec2 position = view.motions[slot].position;
    const Body other = view.bodies[slot];
    const F radii = (seekers.radius + other.radius) * seekers.radius_weight;
    // One that avoids the seeker counts too while it sleeps, as the seeker has to wake it.
    const std::int32_t layers = (other.rank & kAwake) != 0 ? other.layers & kAllLayers : other.layers;
    Mask<F> ignored = seekers.slot == slot || (seekers.concerns & layers) == 0;
    if constexpr (kStacked)
      ignored = ignored || are_floors_apart(view.settings.grid, seekers.height, view.heights[slot]);
    const F measure =
        ignored ? splat<F>(kHuge) : length_squared(seekers.position - splat<F>(position)) - radii * radii + exclusion;
    if (kWidth<F> > 1 || any<F>(measure < nearest.measures[kMaxNeighbours - 1])) {
      insert_candidate<F>(nearest, measure, Int<F>{} + slot);
    }
  }
}

// Offers every agent of one class of size in a box, in slot order.
template <class F>
DW_SHARED void scan_box(const TickView& view, const Seekers<F>& seekers, F exclusion, Vec2 low, Vec2 high, bool giants,
                        Nearest<F>& nearest) {
  const int last_strip = strip_at(view.strips, high.y, giants);
  for (int strip = strip_at(view.strips, low.y, giants); strip <= last_strip; ++strip) {
    const Range run = slots_between(view, strip, low.x, high.x);
    const auto first = static_cast<int>(run.first);
    const auto last = static_cast<int>(run.first + run.count);
    if (view.settings.grid.is_stacked()) {
      scan_run<true>(view, seekers, exclusion, first, last, nearest);
    } else {
      scan_run<false>(view, seekers, exclusion, first, last, nearest);
    }
  }
}

// Finds the nearest of one class whose measure is under `limit`. Lanes that stand close together share one scan.
template <class F>
DW_SHARED void search(const TickView& view, const Seekers<F>& seekers, F limit, bool giants, Nearest<F>& nearest) {
  using L = Lanes<F>;
  const float largest = lesser(view.settings.largest_radius, giants ? kHuge : view.strips.giant_above);
  const F widest = (seekers.radius + largest) * seekers.radius_weight;
  const F reach = root(greater(limit + widest * widest, F{})) * 1.001F + 0.01F;  // with room for rounding
  for (int lane = 0; lane < kWidth<F>;) {
    Vec2 low{kHuge, kHuge};
    Vec2 high{-kHuge, -kHuge};
    const int leader = lane;
    for (; lane < kWidth<F>; ++lane) {
      const Vec2 at = lane_of(seekers.position, lane);
      const float around = L::get(reach, lane);
      if (lane > leader && (at.x < low.x || at.x - around > high.x || at.y - around > high.y)) break;
      low = {lesser(low.x, at.x - around), lesser(low.y, at.y - around)};
      high = {greater(high.x, at.x + around), greater(high.y, at.y + around)};
    }
    const F exclusion = L::lane_numbers() >= leader && L::lane_numbers() < lane ? F{} : splat<F>(kHuge);
    scan_box(view, seekers, exclusion, low, high, giants, nearest);
  }
}

// `slots` are consecutive, and start at a multiple of the lane width.
template <class F>
DW_SHARED void find_neighbours(const TickView& view, const Slots<F>& slots) {
  const TickSettings& settings = view.settings;
  const Standing<F> self = load_standing(view, slots);
  const Mask<F> awake = (self.rank & kAwake) != 0;
  if (!any<F>(awake)) return;
  const Rows<F, Motion> motion = load_rows<F, Motion>(view.motions, slots);
  Rows<F, Own> own = load_rows<F, Own>(view.own, slots);
  const Int<F> concerns = ((self.layers >> kLayerBits) & kAllLayers) | (self.layers << kLayerBits);
  const Seekers<F> seekers{DW_READ(motion, position),         self.radius, heights_in(view, slots), self.slot, concerns,
                           settings.crowd_rules ? 1.0F : 0.0F};

  // Start a little beyond where the last neighbour stood a tick ago, and widen only if some are missing.
  const F diameter = seekers.radius * (2 * seekers.radius_weight);
  const F full_limit = splat<F>(settings.sight * settings.sight);
  F reach = awake ? DW_READ(own, neighbour_reach) * 1.02F + 2 * settings.top_speed / settings.tick_rate : F{};
  Nearest<F> nearest;
  while (true) {
    const F limit = lesser(reach * reach - diameter * diameter, full_limit);
    DW_UNROLL
    for (int k = 0; k < kMaxNeighbours; ++k) {
      nearest.measures[k] = limit;
      nearest.slots[k] = seekers.slot;
    }
    const int classes = has_giants(view.strips) ? 2 : 1;
    for (int size_class = 0; size_class < classes; ++size_class) search(view, seekers, limit, size_class == 1, nearest);
    const Mask<F> unsure = awake && nearest.slots[kMaxNeighbours - 1] == seekers.slot && limit < full_limit;
    if (!any<F>(unsure)) break;
    reach = unsure ? reach * 1.5F + seekers.radius * 4.0F : reach;
  }

  store_neighbours(view, slots, nearest.slots);
  DW_WRITE(own, neighbour_reach, root(greater(nearest.measures[kMaxNeighbours - 1] + diameter * diameter, F{})));
  store_rows(view.own, slots, own);
}

}  // namespace droveway
