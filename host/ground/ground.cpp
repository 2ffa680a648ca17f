#include "host/ground/ground.h"

#include <algorithm>

#include "host/ground/outline.h"
#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/stages/field_sample.h"

namespace droveway {

Ground::Ground(Map map, Tables& tables)
    : map_(std::move(map)),
      grid_(grid_of(map_)),
      walls_(grid_, tables),
      congestion_(grid_),
      tile_obstacles_(grid_.tile_count()),
      clearances_(grid_.tile_count()),
      stale_(grid_),
      hash_(mix(hash_of(map_.bounds), Vec2{map_.cell_size, 0})) {
  const std::vector<Wall> walls = walls_of_map(map_);
  for (const Wall& wall : walls) hash_ = mix(mix(hash_, wall.a), wall.b);
  walls_.add(walls, stale_);
  stale_.add_all();
}

void Ground::add_obstacle(std::uint64_t id, const Shape& shape) {
  const Obstacle& obstacle = obstacles_[id] = {shape, bounds_of(shape), walls_.add(walls_of_obstacle(shape), stale_)};
  for_tiles_in(grid_, obstacle.bounds, [&](int tile) {
    tile_obstacles_[tile].push_back(&obstacle);
    stale_.add(tile);
  });
  hash_ += mix(hash_of(shape), id);
}

void Ground::remove_obstacle(std::uint64_t id) {
  const Obstacle& obstacle = obstacles_.at(id);
  walls_.remove(obstacle.walls, stale_);
  for_tiles_in(grid_, obstacle.bounds, [&](int tile) {
    std::erase(tile_obstacles_[tile], &obstacle);
    stale_.add(tile);
  });
  hash_ -= mix(hash_of(obstacle.shape), id);
  obstacles_.erase(id);
}

void Ground::set_holder(Handle agent, const Circle& body, std::uint32_t layers) {
  remove_holder(agent);
  const Wall wall{.a = body.center, .b = body.center, .thickness = body.radius, .layers = layers};
  if (layers != 0) holders_[agent] = walls_.add({&wall, 1}, stale_);
}

void Ground::remove_holder(Handle agent) {
  if (const auto holder = holders_.extract(agent)) walls_.remove(holder.mapped(), stale_);
}

void Ground::serve(float radius, float look_ahead) {
  const Size size = size_of(radius, grid_.cell_size);
  if (size > cap_) {
    while (cap_ < size) cap_ *= 2;
    cap_grew_ = true;
  }
  const float for_planning = radius_of(cap_, grid_.cell_size) + kFieldSightCells * grid_.cell_size;
  walls_.extend_reach(std::max({for_planning, radius + look_ahead, narrow_width(radius, grid_.cell_size)}));
}

void Ground::update(Workers& workers, TileSet& rebuilt) {
  walls_.update();
  for (const int tile : stale_.tiles()) rebuilt.add(tile);
  if (cap_grew_) stale_.add_all();  // changes nothing for the sizes already served, so it is not reported
  cap_grew_ = false;
  workers.for_each(stale_.size(), [&](int index) { rebuild_clearance(stale_.tiles()[index]); });
  stale_.clear();
}

std::bitset<kTileCells> Ground::solid_cells(int tile) const {
  std::bitset<kTileCells> solid;
  const Cell first = grid_.first_cell(tile);
  for (int index = 0; index < kTileCells; ++index) {
    const Cell cell = first + local_cell(index);
    const Vec2 centre = grid_.centre(cell);
    solid[index] = !grid_.contains(cell) || centre.x >= map_.bounds.max.x || centre.y >= map_.bounds.max.y ||
                   is_blocked(map_.cells, cell);
  }
  for (const Obstacle* obstacle : tile_obstacles_[tile]) {
    for_cells_in(grid_, tile, obstacle->bounds, [&](Cell cell) {
      if (contains(obstacle->shape, grid_.centre(cell))) solid.set(local_index(cell));
    });
  }
  return solid;
}

void Ground::rebuild_clearance(int tile) {
  const WallsView view = walls_.view();
  const std::bitset<kTileCells> solid = solid_cells(tile);
  const std::span buckets(view.buckets + tile * kTileBuckets, kTileBuckets);
  if (solid.none() && std::ranges::all_of(buckets, [](Range bucket) { return bucket.count == 0; })) {
    clearances_[tile].reset();
    return;
  }
  if (!clearances_[tile]) clearances_[tile] = std::make_unique<TileClearance>();
  measure_clearance(view, tile, solid, cap_, *clearances_[tile]);
}

bool Ground::is_solid(Vec2 point) const {
  const Cell cell = grid_.cell_at(point);
  return !contains(map_.bounds, point) || is_blocked(map_.cells, cell) ||
         std::ranges::any_of(tile_obstacles_[grid_.tile_of(cell)], [&](const Obstacle* obstacle) {
           return distance_between(obstacle->bounds, {point, point}) == 0 && contains(obstacle->shape, point);
         });
}

bool Ground::fits(Vec2 point, float radius) const {
  return walls_.is_clear(point, point, radius, 0) && !is_solid(point);
}

Size Ground::centre_clearance(Cell cell) const {
  if (!grid_.contains(cell)) return 0;
  const TileClearance* tile = clearance(grid_.tile_of(cell));
  return tile != nullptr ? tile->centre[local_index(cell)] : cap_;
}

Size Ground::step_clearance(Cell cell, int step) const {
  if (step >= kSteps / 2) {
    cell = cell + step_offset(step);
    step = opposite(step);
  }
  if (!grid_.contains(cell)) return 0;
  const TileClearance* tile = clearance(grid_.tile_of(cell));
  const Size along = tile != nullptr ? tile->steps[step][local_index(cell)] : cap_;
  return std::min(along, centre_clearance(cell + step_offset(step)));
}

}  // namespace droveway
