#pragma once

#include "kernels/core/atomic.h"
#include "kernels/stages/right_of_way.h"
#include "kernels/stages/walls.h"

// Keeping right, the stage that reports call "lanes": an agent veers to the right while agents under another order are
// coming the other way. Its ORCA neighbours would show them too late, so every agent first notes its heading in a
// coarse grid, and the track that it takes across its square. Without the tracks, all would stop veering at a square's
// edge.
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

inline constexpr int kTrackShift = 4;
inline constexpr int kTracks = 1 << kTrackShift;  // in a square

// A point, in tracks from the grid's origin.
template <class F>
DW_SHARED CellOf<Int<F>> tracks_at(const TickView& view, Vec<F> point, Int<F> floor) {
  const TrafficGrid& grid = view.traffic_grid;
  const Vec<F> at = (point - splat<F>(view.settings.grid.origin)) * splat<F>(kTracks / grid.square_size);
  return {index_in(at.x, kTracks * grid.columns), index_in(at.y, kTracks * grid.rows), floor};
}

// Where its square starts in TickView::traffic.
template <class I>
DW_SHARED I traffic_at(const TickView& view, CellOf<I> tracks) {
  const TrafficGrid& grid = view.traffic_grid;
  I row = tracks.y >> kTrackShift;
  if (view.settings.grid.is_stacked()) row += tracks.floor * grid.rows;
  return ((row * grid.columns + (tracks.x >> kTrackShift)) & grid.wrap) * kTrafficWays;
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

DW_SHARED void add_traffic(const TickView& view, int row, std::uint64_t bits) {
  if (view.has_one_thread) {
    view.traffic[row] = __builtin_bit_cast(Traffic, __builtin_bit_cast(std::uint64_t, view.traffic[row]) | bits);
  } else {
    set_bits(reinterpret_cast<std::uint64_t*>(view.traffic + row), bits);
  }
}

// It needs more tracks on its right, since one that comes there is on the wrong side. They span two squares.
template <class F>
DW_SHARED void note_traffic(const TickView& view, const Standing<F>& self, Vec<F> position, Int<F> floor, Vec<F> wish,
                            Mask<F> wanted) {
  constexpr int kTracksOnLeft = 7;
  constexpr int kTracksOnRight = kTracks - kTracksOnLeft;
  const F least = 0.4F * length(wish);
  const CellOf<Int<F>> own = tracks_at(view, position, floor);
  const Slots<F> orders = slots_at<F>(order_signature(self.rank));
  DW_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const F speed = axis == 0 ? wish.x : wish.y;
    const Mask<F> goes = wanted && magnitude(speed) > least;
    if (!any<F>(goes)) continue;
    const Mask<F> is_left_higher = axis == 0 ? speed > 0.0F : speed <= 0.0F;
    const Int<F> lowest =
        (axis == 0 ? own.y : own.x) - (is_left_higher ? Int<F>{} + kTracksOnRight : Int<F>{} + kTracksOnLeft);
    const Int<F> needed = (Int<F>{} + ((2 << kTracks) - 1)) << (lowest & (kTracks - 1));
    const int count = kTracks * (axis == 0 ? view.traffic_grid.rows : view.traffic_grid.columns);
    DW_UNROLL
    for (int half = 0; half < 2; ++half) {
      const Int<F> track = lowest + half * kTracks;
      const CellOf<Int<F>> at{axis == 0 ? own.x : track, axis == 0 ? track : own.y, floor};
      const Slots<F> rows = slots_at<F>(traffic_at(view, at) + axis + bits_if<F>(speed <= 0.0F, 2));
      const Slots<F> rest =
          slots_at<F>((self.layers & kAllLayers) | (half == 0 ? needed << kTracks : needed & -(1 << kTracks)));
      for (const int lane : LanesIn<F>(goes && track >= 0 && track < count)) {
        add_traffic(view, rows.at[lane],
                    std::uint64_t{static_cast<std::uint32_t>(rest.at[lane])} << 32U |
                        static_cast<std::uint32_t>(orders.at[lane]));
      }
    }
  }
}

// From 0 to 1. It sets how much room each agent takes, so that they do not all stop veering on one line.
template <class F>
DW_SHARED F berth_of(const TickView& view, const Slots<F>& slots) {
  return Lanes<F>::to_float(((load_integers(view.handles, slots) & 255) * 157) & 255) * (1.0F / 256);
}

// Which of the wanted lanes would have a wall within their radius at these points.
template <class F>
DW_SHARED Mask<F> are_by_wall(const TickView& view, const Slots<F>& slots, Vec<F> point, F radius, Mask<F> wanted) {
  Int<F> found{};
  for (const int lane : LanesIn<F>(has_walls_near(view.ground, point, radius, wanted))) {
    WallsView ground = view.ground;
    ground.planned_for = heeded_walls(view, slots.at[lane]);
    if (is_near_wall(ground, lane_of(point, lane), Lanes<F>::get(radius, lane))) Lanes<F>::set(found, lane, 1);
  }
  return found != 0;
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
  const Mask<F> is_along_x = magnitude(wish.x) > magnitude(wish.y);
  const Int<F> against = is_along_x ? bits_if<F>(wish.x > 0.0F, 2) : bits_if<F>(wish.y > 0.0F, 2) + 1;
  const float square_size = view.traffic_grid.square_size;
  const Vec<F> stride = unit(wish) * splat<F>(square_size);
  const F berth = berth_of(view, slots);
  const Mask<F> is_unit = (flags & kIsPedestrian) == 0;
  // Pedestrians pass closer. At a narrow place, units have to leave room for a queue that comes out.
  const F for_unit = (flags & kInQueue) != 0 ? splat<F>(3) : F{};
  const F tracks_to_left = 3 * berth + (is_unit ? for_unit : splat<F>(-2.5F));
  const Vec<F> from = DW_READ(motion, position) + left_of(stride) * (tracks_to_left * (1.0F / kTracks));
  Mask<F> looks = watches;
  Int<F> oncoming{};
  F height = heights_in(view, slots);
  for (int ahead = 0; ahead <= kSquaresAhead; ++ahead) {
    looks = looks && oncoming == 0 && static_cast<float>(ahead + 1) * square_size < self.to_go;
    if (!any<F>(looks)) break;
    const Vec<F> point = from + stride * splat<F>(static_cast<float>(ahead));
    Int<F> floor{};
    if (view.settings.grid.is_stacked()) {
      floor = floor_ahead(view, point, looks, height);
      looks = looks && floor >= 0;
      floor = greater(floor, Int<F>{});
    }
    const CellOf<Int<F>> at = tracks_at(view, point, floor);
    const Rows<F, Traffic> traffic = load_rows<F, Traffic>(view.traffic, slots_at<F>(traffic_at(view, at) + against));
    const Mask<F> is_on_track = (DW_READ(traffic, tracks) >> ((is_along_x ? at.y : at.x) & (kTracks - 1)) & 1) != 0;
    const Mask<F> heeded =
        looks && is_on_track && (DW_READ(traffic, layers) & heeded_layers(self.rank, self.layers)) != 0;
    oncoming = heeded ? DW_READ(traffic, orders) & ~order_signature(self.rank) : oncoming;
  }
  if (!any<F>(oncoming != 0)) return;
  // One that nothing holds up stops short of the wall. A pedestrian sees to that in its stride.
  const Mask<F> is_free = dot(DW_READ(motion, change), wish) > kFreePace * length_squared(wish);
  const Vec<F> beside = DW_READ(motion, position) + right_of(unit(wish)) * (2 * berth * self.radius);
  const Mask<F> is_far_enough = are_by_wall(view, slots, beside, self.radius, oncoming != 0 && is_unit && is_free);
  const Vec<F> veered = wish * splat<F>(root(1 - kVeerSine * kVeerSine)) + right_of(wish) * splat<F>(kVeerSine);
  DW_WRITE(intent, preferred_velocity, choose<F>(oncoming != 0 && !is_far_enough, veered, wish));
  store_rows(view.intents, slots, intent);
  store_integers(view.flags, slots, flags | bits_if<F>(oncoming != 0, kMeetsTraffic));
}

}  // namespace droveway
