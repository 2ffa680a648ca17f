#include "host/ground/places.h"

#include <algorithm>
#include <cstdlib>

#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// Visits the places whose distance from `centre` along the farther axis is `ring`.
template <class Visit>
void for_ring(Cell centre, int ring, const Visit& visit) {
  for (int y = -ring; y <= ring; ++y) {
    for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) visit(centre + Cell{x, y});
  }
}

std::optional<Cell> nearest_visible_cell(const Passage& passage, Vec2 point, float radius, std::uint32_t heeds) {
  constexpr int kRings = 24;
  const Grid& grid = passage.grid();
  std::optional<Cell> best;
  float nearest = kHuge;
  for (int ring = 0; ring <= kRings && (static_cast<float>(ring) - 0.5F) * grid.cell_size < nearest; ++ring) {
    for_ring(grid.cell_at(point), ring, [&](Cell cell) {
      const float distance = length(grid.centre(cell) - point);
      if (distance < nearest && passage.is_open(cell) &&
          passage.ground().walls().is_clear(point, grid.centre(cell), radius, heeds)) {
        nearest = distance;
        best = cell;
      }
    });
  }
  return best;
}

bool has_island(const Passage& passage, int tile, Island island) {
  for (Region region = 1; region <= passage.tile(tile).region_count; ++region) {
    if (island == kNoIsland || passage.island(tile, region) == island) return true;
  }
  return false;
}

// Pushes a disc whose centre is on open ground off the walls that it overlaps.
Vec2 pushed_off_walls(const Ground& ground, Vec2 point, float radius) {
  constexpr int kPasses = 4;
  const WallsView view = ground.walls().view();
  for (int pass = 0; pass < kPasses; ++pass) {
    for (const WallRef& ref : walls_near(view, point, radius)) {
      const WallContact contact = wall_contact(view.walls[ref.wall], point, radius);
      if (contact.gap < 0 && blocks(view.walls[ref.wall], 0)) point = point - contact.normal * contact.gap;
    }
  }
  return point;
}

// `point`, or a place just off the walls that an agent there would overlap.
std::optional<Vec2> fit_on_the_spot(const Ground& ground, Vec2 point, float radius) {
  if (ground.fits(point, radius - 2 * kWallSlop)) return point;
  if (ground.is_solid(point)) return std::nullopt;
  const Vec2 pushed = pushed_off_walls(ground, point, radius);
  if (ground.fits(pushed, radius - kWallSlop) && ground.walls().is_clear(point, pushed, kTiny, 0)) return pushed;
  return std::nullopt;
}

// From a cell's centre, up to a cell nearer to the point, as far as the walls allow.
Vec2 edged_toward(const Ground& ground, const Disc& disc, Vec2 point) {
  const float longest = ground.grid().cell_size;
  return disc.position +
         slide_along_walls(ground.walls().view(), disc, capped(point - disc.position, longest), longest);
}

}  // namespace

std::optional<Cell> anchor_of(const Passage& passage, Vec2 point) {
  const Cell own = passage.grid().cell_at(point);
  if (passage.steps(own) == 0xff) return own;
  const std::optional<Cell> walkable = nearest_visible_cell(passage, point, passage.sweep_radius(), kAllLayers);
  return walkable ? walkable : nearest_visible_cell(passage, point, kWallSlop, 0);
}

std::optional<Cell> nearest_open_cell(const Passage& passage, const Shape& shape, Island island) {
  const Grid& grid = passage.grid();
  const Box bounds = bounds_of(shape);
  std::vector<std::pair<float, int>> tiles;
  for (int tile = 0; tile < grid.tile_count(); ++tile) {
    if (has_island(passage, tile, island)) tiles.emplace_back(-distance_between(box_of_tile(grid, tile), bounds), tile);
  }
  std::ranges::make_heap(tiles);

  std::optional<Cell> best;
  float nearest = kHuge;
  for (; !tiles.empty() && -tiles.front().first < nearest; tiles.pop_back()) {
    std::ranges::pop_heap(tiles);
    const int tile = tiles.back().second;
    for (int index = 0; index < kTileCells; ++index) {
      const Region region = passage.tile(tile).regions[index];
      if (region == 0 || (island != kNoIsland && passage.island(tile, region) != island)) continue;
      const Cell cell = grid.first_cell(tile) + local_cell(index);
      const float distance = length(nearest_in(shape, grid.centre(cell)) - grid.centre(cell));
      if (distance >= nearest) continue;
      nearest = distance;
      best = cell;
    }
  }
  return best;
}

std::optional<Vec2> nearest_fit(const Passage& passage, Vec2 point, float radius) {
  const Ground& ground = passage.ground();
  if (const std::optional<Vec2> near = fit_on_the_spot(ground, point, radius)) return near;
  const std::optional<Cell> cell = nearest_open_cell(passage, point);
  if (!cell) return std::nullopt;
  return edged_toward(ground, {ground.grid().centre(*cell), radius, kAllLayers}, point);
}

std::optional<Vec2> nearest_standing_place(const Ground& ground, const Shape& shape, float radius, float most) {
  const Grid& grid = ground.grid();
  if (const auto near = fit_on_the_spot(ground, nearest_in(shape, middle_of(shape)), radius)) {
    if (std::holds_alternative<Vec2>(shape) || contains(shape, *near)) return near;
  }
  const float needed = radius_of(size_of(radius, grid.cell_size), grid.cell_size);
  std::optional<Vec2> best;
  for (int cells = 1; !best && static_cast<float>(cells) < 2 * (most / grid.cell_size + 1); cells *= 2) {
    const float margin = static_cast<float>(cells) * grid.cell_size;
    const Box around = widened(bounds_of(shape), margin);
    float nearest = margin;
    for_tiles_in(grid, around, [&](int tile) {
      for_cells_in(grid, tile, around, [&](Cell cell) {
        const Vec2 centre = grid.centre(cell);
        const float distance = length(nearest_in(shape, centre) - centre);
        if (distance >= nearest || !ground.fits(centre, needed)) return;
        nearest = distance;
        best = centre;
      });
    });
  }
  if (!best) return std::nullopt;
  return edged_toward(ground, {*best, radius, 0}, nearest_in(shape, *best));
}

}  // namespace droveway
