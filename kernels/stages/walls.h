#pragma once

#include "kernels/core/geometry.h"
#include "kernels/stages/tick_view.h"

// Questions about the exact walls near a point. None may look farther than the host has indexed.
namespace droveway {

// How far rounding may leave an agent inside a wall.
inline constexpr float kWallSlop = 0.001F;
// However fast it is, an agent heeds no wall more cells ahead than this.
inline constexpr float kWallSightCells = 32;

// Agents queue for a passage narrower than this. The limit in cells keeps a giant from swelling the index of walls.
template <class F>
DW_SHARED F narrow_width(F radius, float cell_size) {
  return lesser(7 * radius, 2 * radius + 10 * cell_size);
}

// All floors share their buckets.
template <class I = int>
DW_SHARED I bucket_of(const Grid& grid, CellOf<I> cell) {
  const I x = (cell.x & (kTileSide - 1)) >> kBucketShift;
  const I y = (cell.y & (kTileSide - 1)) >> kBucketShift;
  return grid.tile_of(CellOf<I>{cell.x, cell.y}) * kTileBuckets + y * kBucketsPerSide + x;
}

struct WallRefs {
  const WallRef* first;
  const WallRef* last;
  [[nodiscard]] DW_SHARED const WallRef* begin() const { return first; }
  [[nodiscard]] DW_SHARED const WallRef* end() const { return last; }
  [[nodiscard]] DW_SHARED bool empty() const { return first == last; }
};

// Every wall within `reach` of any point of the cell, and some that are farther.
DW_SHARED WallRefs walls_near(const WallsView& ground, Cell cell, float reach) {
  const Range range = ground.buckets[bucket_of(ground.grid, cell)];
  std::uint32_t count = 0;
  while (count < range.count && ground.refs[range.first + count].distance <= reach) ++count;
  return {ground.refs + range.first, ground.refs + range.first + count};
}

DW_SHARED WallRefs walls_near(const WallsView& ground, Vec2 point, float reach) {
  return walls_near(ground, ground.grid.cell_at(point), reach);
}

// Which of the wanted lanes have anything in walls_near. Only those go on to look at walls, one at a time.
template <class F>
DW_SHARED Mask<F> has_walls_near(const WallsView& ground, Vec<F> point, F reach, Mask<F> wanted) {
  const Slots<F> buckets = slots_at<F>(bucket_of(ground.grid, ground.grid.cell_at(point)));
  const Rows<F, Range> range = load_rows(ground.buckets, buckets);
  const Mask<F> listed = wanted && DW_READ(range, count) != 0;
  if (!any<F>(listed)) return listed;
  const Rows<F, WallRef> nearest = load_rows(ground.refs, slots_where<F>(listed, DW_READ(range, first)));
  return listed && DW_READ(nearest, distance) <= reach;
}

DW_SHARED float distance_to_wall(const Wall& wall, Vec2 point) {
  return root(distance_squared_to_segment(point, wall.a, wall.b)) - wall.thickness;
}

// True on the side of the wall that is outside its obstacle.
DW_SHARED bool faces(const Wall& wall, Vec2 point) { return cross(wall.b - wall.a, point - wall.a) <= 0; }

DW_SHARED bool sweep_hits(const Wall& wall, Vec2 from, Vec2 to, float radius) {
  const float needed = radius + wall.thickness;
  return distance_squared_between_segments(from, to, wall.a, wall.b) < needed * needed;
}

DW_SHARED bool blocks(const Wall& wall, Heeds heeds) {
  return (wall.layers == 0 || (wall.layers & heeds.layers) != 0) && wall.band.holds(heeds.height);
}

DW_SHARED bool is_near_wall(const WallsView& ground, Vec2 point, float near) {
  bool found = false;
  for (const WallRef& ref : walls_near(ground, point, near)) {
    const Wall& wall = ground.walls[ref.wall];
    found = found || (blocks(wall, ground.planned_for) && distance_to_wall(wall, point) < near);
  }
  return found;
}

struct Disc {
  Vec2 position;
  float radius;
  Heeds heeds;
};

// The tangent that parts an agent from a wall. Moving no more than `gap` against `normal` cannot hit the wall.
struct WallContact {
  Vec2 normal;
  float gap;
};

DW_SHARED WallContact wall_contact(const Wall& wall, Vec2 position, float radius) {
  const Vec2 away = position - nearest_on_segment(position, wall.a, wall.b);
  const float distance = length(away);
  return {away * (1 / greater(distance, kTiny)), distance - wall.thickness - radius};
}

// True if two walls at a point are less than `width` apart.
DW_SHARED bool is_narrows(const WallsView& ground, Vec2 ahead, float width) {
  constexpr float kFacingCosine = -0.5F;
  const WallRefs near = walls_near(ground, ahead, width);
  const auto bounds_passage = [&](const WallRef& ref) {
    return blocks(ground.walls[ref.wall], ground.planned_for) && faces(ground.walls[ref.wall], ahead);
  };
  WallContact nearest{{}, width / 2};
  for (const WallRef& ref : near) {
    const WallContact contact = wall_contact(ground.walls[ref.wall], ahead, 0);
    if (bounds_passage(ref) && contact.gap < nearest.gap) nearest = contact;
  }
  if (nearest.gap >= width / 2) return false;
  for (const WallRef& ref : near) {
    const WallContact contact = wall_contact(ground.walls[ref.wall], ahead, 0);
    if (bounds_passage(ref) && contact.gap + nearest.gap < width && dot(contact.normal, nearest.normal) < kFacingCosine)
      return true;
  }
  return false;
}

// In a passage that only just fits, the tangent of a corner ahead leaves no room, though the corner does. This is a
// move along the nearest wall, if the walls themselves let it by, or else none.
DW_SHARED Vec2 scrape_past(const WallsView& ground, WallRefs near, const Disc& disc, Vec2 wish, float longest) {
  WallContact nearest{{}, 2 * kWallSlop};
  for (const WallRef& ref : near) {
    const WallContact contact = wall_contact(ground.walls[ref.wall], disc.position, disc.radius);
    if (contact.gap < nearest.gap && blocks(ground.walls[ref.wall], disc.heeds)) nearest = contact;
  }
  if (nearest.normal == Vec2{}) return {};
  const Vec2 shift = capped(wish - nearest.normal * (dot(wish, nearest.normal) + nearest.gap), longest);
  bool is_passage = false;
  for (const WallRef& ref : near) {
    const Wall& wall = ground.walls[ref.wall];
    if (!blocks(wall, disc.heeds)) continue;
    if (sweep_hits(wall, disc.position, disc.position + shift, disc.radius - 1.5F * kWallSlop)) return {};
    const WallContact contact = wall_contact(wall, disc.position, disc.radius);
    is_passage = is_passage || (contact.gap < longest && dot(contact.normal, nearest.normal) < 0);
  }
  return is_passage ? shift : Vec2{};
}

// Bends a move along the walls, caps it, then shortens it until it crosses no wall's tangent.
// The last step alone is the guarantee against entering or tunnelling, at any speed.
DW_SHARED Vec2 slide_along_walls(const WallsView& ground, const Disc& disc, Vec2 wish, float longest) {
  constexpr int kPasses = 3;
  const auto [position, radius, heeds] = disc;
  const WallRefs near = walls_near(ground, position, radius + longest);
  Vec2 shift = wish;
  bool bent = !near.empty();
  for (int pass = 0; pass < kPasses && bent; ++pass) {
    bent = false;
    for (const WallRef& ref : near) {
      if (!blocks(ground.walls[ref.wall], heeds)) continue;
      const WallContact contact = wall_contact(ground.walls[ref.wall], position, radius);
      const float excess = -dot(shift, contact.normal) - contact.gap;
      if (excess <= kWallSlop / 4) continue;  // so that an agent can rest against a wall
      shift = shift + contact.normal * excess;
      bent = true;
    }
  }
  shift = capped(shift, longest);
  float fraction = 1;
  for (const WallRef& ref : near) {
    if (!blocks(ground.walls[ref.wall], heeds)) continue;
    const WallContact contact = wall_contact(ground.walls[ref.wall], position, radius);
    const float approach = -dot(shift, contact.normal);
    const float room = greater(contact.gap + kWallSlop, 0.0F);
    if (approach > room) fraction = lesser(fraction, room / approach);
  }
  if (fraction >= 0.25F) return shift * fraction;
  const Vec2 scraping = scrape_past(ground, near, disc, wish, longest);
  return dot(scraping, wish) > dot(shift, wish) * fraction ? scraping : shift * fraction;
}

}  // namespace droveway
