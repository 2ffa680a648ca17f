#pragma once

#include "kernels/stages/floor_heights.h"
#include "kernels/stages/walls.h"

// What a straight walk of any length meets.

namespace droveway {

// The part of an agent's radius to sweep, so that a wall that it slides along does not count.
inline constexpr float kSlimmed = 0.9F;

// True if a disc can slide from one point to the other. Walls must be indexed as far as `radius`.
DW_SHARED bool is_line_clear(const WallsView& ground, Vec2 from, Vec2 to, float radius, Heeds heeds) {
  const float span = length(to - from);
  const Vec2 low{lesser(from.x, to.x), lesser(from.y, to.y)};
  const Vec2 high{greater(from.x, to.x), greater(from.y, to.y)};
  // Quick tests that spare most of the exact ones. They have no branches, since their outcomes are hard to predict.
  const auto may_hit = [&](const Wall& wall) {
    const float margin = (radius + wall.thickness) * 1.001F;
    const float a = cross(to - from, wall.a - from);
    const float b = cross(to - from, wall.b - from);
    const float aside = greater(lesser(a, b), -greater(a, b)) - 1.01F * margin * span;
    const float apart_x = greater(lesser(wall.a.x, wall.b.x) - high.x, low.x - greater(wall.a.x, wall.b.x));
    const float apart_y = greater(lesser(wall.a.y, wall.b.y) - high.y, low.y - greater(wall.a.y, wall.b.y));
    return greater(aside, greater(apart_x, apart_y) - margin) <= 0;
  };
  const Wall* cleared = nullptr;  // a long wall is in one bucket after another
  SquaresOnLine<kBucketSide> line(ground.grid, from, to);
  do {
    const Range refs = ground.buckets[bucket_of(ground.grid, line.square())];
    for (std::uint32_t row = refs.first; row < refs.first + refs.count && ground.refs[row].distance <= radius; ++row) {
      const Wall& wall = ground.walls[ground.refs[row].wall];
      if (!may_hit(wall) || &wall == cleared || !blocks(wall, heeds)) continue;
      if (sweep_hits(wall, from, to, radius)) return false;
      cleared = &wall;
    }
  } while (line.advance());
  return true;
}

// The same over stacked floors, where the walls that count change with the height. Carries `footing` to the end.
DW_SHARED bool is_walk_clear(const WallsView& ground, const FloorHeightsView& heights, Footing& footing, Vec2 from,
                             Vec2 to, float radius, std::uint32_t layers) {
  const float level = heights.grid.head_room / 16;
  Heeds heeds{layers, footing.height};
  Vec2 start = from;
  for (SquaresOnLine<1> line(heights.grid, from, to); line.advance();) {
    const Footing next = heights.step_onto(line.square(), footing);
    if (next.floor < 0) continue;  // it meets a wall, unless it started on one
    footing = next;
    if (magnitude(footing.height - heeds.height) <= level) continue;
    const Vec2 end = nearest_on_segment(heights.grid.centre(line.square()), start, to);
    if (!is_line_clear(ground, start, end, radius, heeds)) return false;
    start = end;
    heeds.height = footing.height;
  }
  return is_line_clear(ground, start, to, radius, heeds);
}

// Whichever of those two the map calls for.
DW_SHARED bool is_walk_clear(const TickView& view, Footing& footing, Vec2 from, Vec2 to, float radius,
                             std::uint32_t layers) {
  return view.settings.grid.is_stacked()
             ? is_walk_clear(view.ground, floor_heights_of(view), footing, from, to, radius, layers)
             : is_line_clear(view.ground, from, to, radius, {layers});
}

// What congestion adds to a straight walk, in metres.
DW_SHARED float delay_along(const FloorHeightsView& heights, const CongestionView& congestion, Footing footing,
                            Vec2 from, Vec2 to) {
  const Grid& grid = heights.grid;
  const float distance = length(to - from);
  const int samples = static_cast<int>(distance / grid.cell_size) + 1;
  const Vec2 stride = (to - from) * (1 / static_cast<float>(samples));
  int excess = 0;
  Vec2 at = from;
  for (int index = 0; index < samples; ++index) {
    const Vec2 next = from + stride * (static_cast<float>(index) + 0.5F);
    if (grid.is_stacked()) footing = heights.walk(footing, at, next);
    at = next;
    const Cell cell = on_floor(grid.cell_at(at), footing.floor);
    if (const std::uint8_t* weights = congestion.weights(grid.tile_of(cell)))
      excess += weights[local_index(cell)] - kPlainWeight;
  }
  return distance * static_cast<float>(excess) / static_cast<float>(samples * kPlainWeight);
}

}  // namespace droveway
