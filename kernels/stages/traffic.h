#pragma once

#include "kernels/core/atomic.h"
#include "kernels/stages/right_of_way.h"

// Keeping right, the stage that reports call "lanes": an agent veers to the right while agents under another order are
// coming the other way. Its ORCA neighbours would show them too late, so every agent first notes its heading in a
// coarse grid.
namespace droveway {

DW_SHARED TrafficGrid traffic_grid_for(const TickSettings& settings) {
  constexpr float kRadiiPerSquare = 8;
  constexpr int kLeastSquares = 4096;
  const Grid& grid = settings.grid;
  TrafficGrid traffic;
  traffic.square_size = greater(kRadiiPerSquare * settings.mean_radius, grid.cell_size);
  traffic.columns = static_cast<int>(static_cast<float>(grid.columns) * grid.cell_size / traffic.square_size) + 1;
  traffic.rows = static_cast<int>(static_cast<float>(grid.rows) * grid.cell_size / traffic.square_size) + 1;
  int most = 1;
  while (most < greater(kLeastSquares, settings.agent_count)) most *= 2;
  traffic.squares = lesser(traffic.columns * traffic.rows * grid.floors, most);
  // On a map with far more squares than agents, distant squares share words, which costs a needless veer at worst.
  traffic.wrap = most - 1;
  return traffic;
}

inline constexpr int kTrafficWays = 4;

// Where a point's square starts in TickView::traffic.
template <class F>
DW_SHARED Int<F> traffic_at(const TickView& view, Vec<F> point, Int<F> floor) {
  const TrafficGrid& grid = view.traffic_grid;
  const Vec<F> at = (point - splat<F>(view.settings.grid.origin)) * splat<F>(1 / grid.square_size);
  Int<F> row = index_in(at.y, grid.rows);
  if (view.settings.grid.is_stacked()) row += floor * grid.rows;
  return ((row * grid.columns + index_in(at.x, grid.columns)) & grid.wrap) * kTrafficWays;
}

// Carries `height` on to the ground at a point ahead, and returns its floor. -1 where the ground does not go on.
template <class F>
DW_SHARED Int<F> floor_ahead(const TickView& view, Vec<F> point, Mask<F> wanted, F& height) {
  const Grid& grid = view.settings.grid;
  Int<F> floors{};
  for (const int lane : LanesIn<F>(wanted)) {
    const Footing footing = floor_heights_of(view).nearest(grid.cell_at(lane_of(point, lane)),
                                                           Lanes<F>::get(height, lane), kHeadRoomPart * grid.head_room);
    Lanes<F>::set(floors, lane, footing.floor);
    Lanes<F>::set(height, lane, footing.height);
  }
  return floors;
}

// Half of these bits are set, so any other order has one that this order lacks.
template <class I>
DW_SHARED I order_signature(I rank) {
  const I low = (rank >> kSeniorityShift) & 0xffff;
  return low | (~low << 16);
}

template <class F>
DW_SHARED void note_traffic(const TickView& view, const Standing<F>& self, Vec<F> position, Int<F> floor, Vec<F> wish,
                            Mask<F> wanted) {
  const F least = 0.4F * length(wish);
  const Int<F> square = traffic_at(view, position, floor);
  const Slots<F> orders = slots_at<F>(order_signature(self.rank));
  const Slots<F> layers = slots_at<F>(self.layers & kAllLayers);
  DW_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const F speed = axis == 0 ? wish.x : wish.y;
    const Slots<F> ways = slots_at<F>(square + axis + bits_if<F>(speed <= 0.0F, 2));
    for (const int lane : LanesIn<F>(wanted && magnitude(speed) > least)) {
      const std::uint64_t own = std::uint64_t{static_cast<std::uint32_t>(layers.at[lane])} << 32U |
                                static_cast<std::uint32_t>(orders.at[lane]);
      Traffic& way = view.traffic[ways.at[lane]];
      if (view.has_one_thread) {
        way = {way.orders | orders.at[lane], way.layers | layers.at[lane]};
      } else {
        set_bits(reinterpret_cast<std::uint64_t*>(&way), own);
      }
    }
  }
}

template <class F>
DW_SHARED void keep_right(const TickView& view, const Slots<F>& slots) {
  constexpr int kSquaresAhead = 5;
  constexpr float kVeerSine = 0.35F;
  const Int<F> flags = load_integers(view.flags, slots);
  const Mask<F> watches = (flags & kWatchesTraffic) != 0;
  if (!any<F>(watches)) return;
  const Standing<F> self = load_standing(view, slots);
  const Rows<F, Motion> motion = load_rows<F, Motion>(view.motions, slots);
  Rows<F, Intent> intent = load_rows<F, Intent>(view.intents, slots);
  const Vec<F> wish = DW_READ(intent, preferred_velocity);
  const Int<F> against =
      magnitude(wish.x) > magnitude(wish.y) ? bits_if<F>(wish.x > 0.0F, 2) : bits_if<F>(wish.y > 0.0F, 2) + 1;
  const float square_size = view.traffic_grid.square_size;
  const Vec<F> stride = unit(wish) * splat<F>(square_size);
  Mask<F> looks = watches;
  Int<F> oncoming{};
  F height = heights_in(view, slots);
  for (int ahead = 0; ahead <= kSquaresAhead; ++ahead) {
    looks = looks && oncoming == 0 && static_cast<float>(ahead + 1) * square_size < self.to_go;
    if (!any<F>(looks)) break;
    const Vec<F> point = DW_READ(motion, position) + stride * splat<F>(static_cast<float>(ahead));
    Int<F> floor{};
    if (view.settings.grid.is_stacked()) {
      floor = floor_ahead(view, point, looks, height);
      looks = looks && floor >= 0;
      floor = greater(floor, Int<F>{});
    }
    const Int<F> square = traffic_at(view, point, floor);
    const Rows<F, Traffic> traffic = load_rows<F, Traffic>(view.traffic, slots_at<F>(square + against));
    const Mask<F> heeded = looks && (DW_READ(traffic, layers) & heeded_layers(self.rank, self.layers)) != 0;
    oncoming = heeded ? DW_READ(traffic, orders) & ~order_signature(self.rank) : oncoming;
  }
  if (!any<F>(oncoming != 0)) return;
  const Vec<F> veered = wish * splat<F>(root(1 - kVeerSine * kVeerSine)) + right_of(wish) * splat<F>(kVeerSine);
  DW_WRITE(intent, preferred_velocity, choose<F>(oncoming != 0, veered, wish));
  store_rows(view.intents, slots, intent);
  store_integers(view.flags, slots, flags | bits_if<F>(oncoming != 0, kMeetsTraffic));
}

}  // namespace droveway
