#pragma once

#include "kernels/stages/tick_view.h"

// Follows the ground of a map with floors. Nothing says which cells are joined but their heights.
namespace droveway {

// Ground this part of the head room higher or lower is another storey; the rest allows for rounding.
inline constexpr float kHeadRoomPart = 0.9F;

struct Footing {
  int floor = 0;
  float height = 0;
};

struct FloorHeightsView {
  const Grid& grid;
  const Tread* treads;

  [[nodiscard]] DW_SHARED Tread at(Cell cell) const { return treads[grid.index_of(cell)]; }

  [[nodiscard]] DW_SHARED Footing under(Vec2 point, int floor) const {
    return {floor, at(on_floor(grid.cell_at(point), floor)).height};
  }

  // The surface over or under a cell that is within `reach` of this height, and nearest to it. Floor -1 if there is
  // none.
  [[nodiscard]] DW_SHARED Footing nearest(Cell cell, float height, float reach) const {
    Footing best{-1, height};
    for (int floor = 0; floor < grid.floors; ++floor) {
      const Tread tread = at(on_floor(cell, floor));
      const float apart = magnitude(tread.height - height);
      if (!tread.is_there || apart > reach) continue;
      reach = apart;
      best = {floor, tread.height};
    }
    return best;
  }

  // Where a step into the next cell ends. Floor -1 if a wall is in the way.
  [[nodiscard]] DW_SHARED Footing step_onto(Cell cell, Footing from) const {
    const Tread same = at(on_floor(cell, from.floor));
    if (same.is_there && magnitude(same.height - from.height) <= grid.step_height) return {from.floor, same.height};
    return nearest(cell, from.height, grid.step_height);
  }

  // At a point of a cell, following the slope: along each axis, toward the cell on that side, or at a wall on from the
  // cell on the other.
  [[nodiscard]] DW_SHARED float smooth_height(Vec2 point, Cell own) const {
    const Footing footing{own.floor, at(own).height};
    const Vec2 offset = (point - grid.centre(own)) * (1 / grid.cell_size);
    const auto rise = [&](float part, int step) {
      const auto to = [&](int way) {
        const Cell next = own + step_offset(way);
        return grid.contains(next) ? step_onto(next, footing) : Footing{-1};
      };
      const int way = part >= 0 ? step : opposite(step);
      const Footing ahead = to(way);
      const Footing behind = ahead.floor >= 0 ? ahead : to(opposite(way));
      const float change = behind.floor >= 0 ? behind.height - footing.height : 0;
      return lesser(magnitude(part), 0.5F) * (ahead.floor >= 0 ? change : -change);
    };
    return footing.height + rise(offset.x, kEast) + rise(offset.y, kNorth);
  }

  // Where a straight walk ends. Through a wall it keeps its height.
  [[nodiscard]] DW_SHARED Footing walk(Footing footing, Vec2 from, Vec2 to) const {
    for (SquaresOnLine<1> line(grid, from, to); line.advance();) {
      const Footing next = step_onto(line.square(), footing);
      if (next.floor >= 0) footing = next;
    }
    return footing;
  }
};

// True if one of two agents at these heights has its feet above the other's head.
template <class F>
DW_SHARED Mask<F> are_floors_apart(const Grid& grid, F height, float other) {
  return magnitude(height - other) >= kHeadRoomPart * grid.head_room;
}

DW_SHARED FloorHeightsView floor_heights_of(const TickView& view) { return {view.settings.grid, view.treads}; }

// Of the ground under the agent in a slot, at the start of the tick; 0 where there is only one floor.
DW_SHARED float height_in(const TickView& view, int slot) {
  return view.settings.grid.is_stacked() ? view.heights[slot] : 0;
}

template <class F>
DW_SHARED F heights_in(const TickView& view, const Slots<F>& slots) {
  return view.settings.grid.is_stacked() ? load_rows<F, float>(view.heights, slots).words[0] : F{};
}

}  // namespace droveway
