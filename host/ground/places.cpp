#include "host/ground/places.h"

#include <algorithm>
#include <tuple>

#include "host/shape_math.h"
#include "kernels/stages/goal.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// The nearest open cell whose centre or gap point passes a test.
template <class Test>
std::optional<Cell> nearest_cell(const PassableCells& passable, Spot point, const Test& passes) {
  constexpr int kRings = 24;
  const Grid& grid = passable.grid();
  std::optional<Cell> best;
  float nearest = kHuge;
  for (int ring = 0; ring <= kRings && (static_cast<float>(ring) - 0.5F) * grid.cell_size < nearest; ++ring) {
    for_ring(grid.cell_at(point), ring, [&](Cell cell) {
      const float distance = length(grid.centre(cell) - point);
      for (; cell.floor < grid.floors && distance < nearest; ++cell.floor) {
        if (!passable.is_open(cell) || !passes(cell)) continue;
        nearest = distance;
        best = cell;
      }
    });
  }
  return best;
}

// The open cells with a closed step. `first` is the tile's first cell.
template <class Visit>
void for_rim_cells(const PassableTile& cells, Cell first, const Visit& visit) {
  if (&cells == open_tile().get()) return;
  for (int index = 0; index < kTileCells; ++index) {
    if (cells.steps[index] != 0xff && cells.regions[index] != 0) visit(first + local_cell(index));
  }
}

// True if a body that walks toward a place in plain view gets there, sliding along the walls as an agent does.
bool slides_to(const Ground& ground, Spot from, Spot to, float radius, std::uint32_t heeds) {
  const float stride = ground.grid().cell_size / 2;
  if (!ground.is_clear(from, to, kWallSlop, heeds)) return false;
  for (int strides = 4 + static_cast<int>(3 * length(to - from) / stride); strides > 0; --strides) {
    if (ground.is_clear(from, to, radius, heeds)) return true;
    const Disc disc{from, radius + 2 * kWallSlop, {heeds, from.z}};
    const Vec2 shift = slide_along_walls(ground.walls().view(), disc, capped(to - from, stride), stride);
    if (length(shift) < stride / 32) return false;
    from = ground.heights().walked(from, from + shift);
  }
  return false;
}

// Pushes a disc whose centre is on open ground off the walls that it overlaps.
Spot pushed_off_walls(const Ground& ground, Spot start, float radius, std::uint32_t heeds) {
  constexpr int kPasses = 8;
  Vec2 point = start;
  for (int pass = 0; pass < kPasses; ++pass) {
    // The deepest first, and ties by direction, so that the order of the walls does not matter.
    WallContact deepest{{}, 0};
    ground.walls().for_walls_round(point, radius, [&](const Wall& wall) {
      const WallContact contact = wall_contact(wall, point, radius);
      const auto depth = [](const WallContact& of) { return std::tuple(of.gap, of.normal.x, of.normal.y); };
      if (depth(contact) < depth(deepest) && blocks(wall, {heeds, start.z})) deepest = contact;
      return true;
    });
    if (deepest.gap >= 0) break;
    point = point - deepest.normal * deepest.gap;
  }
  return ground.heights().walked(start, point);
}

// `point`, or a place just off the walls that an agent there would overlap.
std::optional<Spot> fit_on_the_spot(const Ground& ground, Spot point, float radius, std::uint32_t heeds) {
  if (ground.fits(point, radius - 2 * kWallSlop, heeds)) return point;
  if (ground.is_solid(point, heeds)) return std::nullopt;
  const Spot pushed = pushed_off_walls(ground, point, radius, heeds);
  if (ground.fits(pushed, radius - kWallSlop, heeds) && ground.is_clear(point, pushed, kTiny, heeds)) return pushed;
  return std::nullopt;
}

// From a cell's centre, up to a cell nearer to the point, as far as the walls allow.
Spot edged_toward(const Ground& ground, Spot centre, float radius, std::uint32_t heeds, Vec2 point) {
  const float longest = ground.grid().cell_size;
  const Disc disc{centre, radius, {heeds, centre.z}};
  return ground.heights().walked(
      centre, centre + slide_along_walls(ground.walls().view(), disc, capped(point - centre, longest), longest));
}

}  // namespace

std::optional<Cell> anchor_of(const Mover& mover, Spot point) {
  const PassableCells& passable = mover.passable;
  const Cell own = passable.heights().cell_at(point);
  if (passable.steps(own) == 0xff) return own;
  const std::optional<Cell> walkable = nearest_cell(passable, point, [&](Cell cell) {
    return mover.can_walk(point, passable.point_of(cell)) ||
           (passable.is_squeezed(cell) && passable.ground().gap_point(cell) != passable.point_of(cell) &&
            mover.can_walk(point, passable.ground().gap_point(cell)));
  });
  if (walkable) return walkable;
  const std::uint32_t heeds = faction_bit(passable.traveller().faction);
  return nearest_cell(passable, point, [&](Cell cell) {
    return slides_to(passable.ground(), point, passable.point_of(cell), mover.sweep_radius, heeds);
  });
}

namespace {

// True if a straight line goes into something solid. It may come out of whatever it starts in.
bool enters_wall(const PassableCells& passable, Spot from, Vec2 to) {
  const Heeds heeds{faction_bit(passable.traveller().faction), from.z};
  return !passable.ground().walls().for_walls_round((from + to) * 0.5F, length(to - from) / 2, [&](const Wall& wall) {
    return !blocks(wall, heeds) || !faces(wall, from) || distance_to_wall(wall, from) <= 0 ||
           !sweep_hits(wall, from, to, kWallSlop);
  });
}

// As nearest_open_cell, of those that are nearer than `most` and whose points pass a test.
template <class Test>
std::optional<Cell> nearest_open_cell_if(const PassableCells& passable, const Zone& zone,
                                         std::span<const Island> islands, float most, const Test& passes) {
  const Shape& shape = zone.shape;
  const Grid& grid = passable.grid();
  const Box bounds = bounds_of(shape);
  const Goal goal = goal_of(shape);
  const Vec2* corners = corners_of(shape);
  const auto counts = [&](int tile, Region region) {
    return islands.empty() || std::ranges::find(islands, passable.island(tile, region)) != islands.end();
  };
  std::optional<Cell> best;
  float nearest = most * most;  // squared
  const auto consider = [&](int tile, const PassableTile& cells, Cell cell) {
    const Spot centre = cells.is_squeezed ? passable.point_of(cell) : passable.heights().centre(cell);
    const float off = height_off(zone.band, centre.z);
    const float span = length_squared(nearest_in_goal(goal, corners, centre) - centre) + off * off;
    if (span >= nearest || !counts(tile, cells.regions[local_index(cell)]) || !passes(centre)) return;
    nearest = span;
    best = cell;
  };
  const auto consider_rim = [&](int tile) {
    bool holds_any = false;
    for (Region region = 1; region <= passable.tile(tile).region_count && !holds_any; ++region)
      holds_any = counts(tile, region);
    const float away = distance_between(box_of_tile(grid, tile), bounds);
    if (!holds_any || away * away >= nearest) return;
    const PassableTile& cells = passable.tile(tile);
    for_rim_cells(cells, grid.first_cell(tile), [&](Cell cell) { consider(tile, cells, cell); });
  };

  // The nearest cell is one that the shape all but covers, or else one on a rim, where some step is closed.
  const Box covered = widened(bounds, grid.cell_size);
  for_tiles_in(grid, covered, [&](int tile) {
    for_cells_in(grid, tile, covered, [&](Cell cell) {
      if (passable.region(cell) != 0) consider(tile, passable.tile(tile), cell);
    });
  });
  const Cell middle = grid.cell_at(middle_of(shape));
  const float tile_size = kTileSide * grid.cell_size;
  const float half_across = length(bounds.max - bounds.min) / 2;
  for (int ring = 0; ring < std::max(grid.tile_columns, grid.tile_rows); ++ring) {
    const float least = std::max(static_cast<float>(ring - 1) * tile_size - half_across, 0.0F);
    if (least * least >= nearest) break;
    for_ring({middle.x >> kTileShift, middle.y >> kTileShift}, ring, [&](Cell at) {
      if (at.x < 0 || at.y < 0 || at.x >= grid.tile_columns || at.y >= grid.tile_rows) return;
      for (int tile = at.y * grid.tile_columns + at.x; tile < grid.tile_count(); tile += grid.tiles_per_floor())
        consider_rim(tile);
    });
  }
  return best;
}

}  // namespace

std::optional<Cell> nearest_open_cell(const PassableCells& passable, const Zone& zone,
                                      std::span<const Island> islands) {
  return nearest_open_cell_if(passable, zone, islands, root(kHuge), [](Spot /*point*/) { return true; });
}

std::optional<Spot> nearest_fit(const PassableCells& passable, Spot point, float radius) {
  const Ground& ground = passable.ground();
  if (const std::optional<Spot> near =
          fit_on_the_spot(ground, point, radius, faction_bit(passable.traveller().faction)))
    return near;
  const Zone zone = ground.heights().zone_at(point);
  std::optional<Cell> cell = nearest_open_cell(passable, zone);
  if (!cell) return std::nullopt;
  const auto is_this_side = [&](Spot place) { return !enters_wall(passable, point, place); };
  if (!is_this_side(passable.point_of(*cell))) {
    constexpr float kFarthestCells = 128;
    const float most = length(passable.point_of(*cell) - point) + kFarthestCells * ground.grid().cell_size;
    cell = nearest_open_cell_if(passable, zone, {}, most, is_this_side).value_or(*cell);
  }
  return edged_toward(ground, passable.point_of(*cell), radius, passable.heeds(), point);
}

std::optional<Spot> nearest_standing_place(const Ground& ground, const Zone& zone, float radius, float most) {
  const Shape& shape = zone.shape;
  const Grid& grid = ground.grid();
  const Spot middle = ground.heights().land_in(nearest_in(shape, middle_of(shape)), zone.band);
  if (const auto near = fit_on_the_spot(ground, middle, radius, 0)) {
    if (std::holds_alternative<Vec2>(shape) || contains(shape, *near)) return near;
  }
  const float needed = radius_of(size_of(radius, grid.cell_size), grid.cell_size);
  std::optional<Spot> best;
  for (int cells = 1; !best && static_cast<float>(cells) < 2 * (most / grid.cell_size + 1); cells *= 2) {
    const float margin = static_cast<float>(cells) * grid.cell_size;
    const Box around = widened(bounds_of(shape), margin);
    float nearest = margin;
    for_tiles_in(grid, around, [&](int tile) {
      for_cells_in(grid, tile, around, [&](Cell cell) {
        const Spot centre = ground.heights().centre(cell);
        const float distance = distance_to(zone, centre);
        if (distance >= nearest || !ground.heights().tread(cell).is_there || !ground.fits(centre, needed)) return;
        nearest = distance;
        best = centre;
      });
    });
  }
  if (!best) return std::nullopt;
  return edged_toward(ground, *best, radius, 0, nearest_in(shape, *best));
}

}  // namespace droveway
