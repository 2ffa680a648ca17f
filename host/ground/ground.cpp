#include "host/ground/ground.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "host/ground/gaps.h"
#include "host/ground/outline.h"
#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/stages/field_sample.h"
#include "kernels/stages/sweep.h"

namespace droveway {
namespace {

std::uint64_t with_any(std::uint64_t hash, std::optional<float> value) {
  return value ? mix(hash, Vec2{*value, 0}) : hash;
}

std::uint64_t hash_entry(std::uint64_t id, const Ground::Obstacle& obstacle) {
  return with_any(mix(hash_of(obstacle.zone), id), obstacle.break_cost);
}

std::uint64_t hash_entry(AreaId id, const Area& area) {
  const std::uint64_t place = mix(with_any(hash_of(area.shape), area.z), id);
  return with_any(mix(mix(mix(place, Vec2{area.cost, 0}), std::uint64_t{area.kind}), std::uint64_t{area.open_to}),
                  area.speed);
}

std::uint64_t hash_entry(Faction faction, std::uint32_t kind, const Profile& profile) {
  return with_any(mix(mix(faction, std::uint64_t{kind}), Vec2{profile.cost.value_or(-1), profile.barred ? 1.0F : 0.0F}),
                  profile.speed);
}

std::uint64_t hash_entry(LinkId id, const Link& link) {
  const std::uint64_t switches =
      std::uint64_t{link.capacity} << 32U | link.open_to << 2U | (link.one_way ? 2U : 0U) | (link.off ? 1U : 0U);
  const std::uint64_t place =
      mix(with_any(mix(with_any(mix(id, link.from), link.from_z), link.to), link.to_z), Vec2{link.width, 0});
  return mix(mix(place, Vec2{link.cost.value_or(-1), link.duration.value_or(-1)}), switches);
}

}  // namespace

Box bounds_of_end(const Link& link, Vec2 end) {
  const Vec2 half = left_of(unit(link.to - link.from)) * (link.width / 2);
  return hull({end - half, end - half}, {end + half, end + half});
}

Ground::Ground(Map map, Tables& tables)
    : tables_(tables),
      map_(std::move(map)),
      grid_(grid_of(map_)),
      heights_(map_.floors, grid_, tables),
      walls_(grid_, tables),
      congestion_(heights_, tables),
      areas_(heights_, map_.costs, walls_, tables),
      tile_obstacles_(grid_.tile_count()),
      clearances_(grid_.tile_count()),
      editions_(grid_.tile_count()),
      stale_(grid_),
      hash_(mix(hash_of(map_.bounds), Vec2{map_.cell_size, 0})) {
  for (const std::vector<Wall>& walls : {walls_of_map(map_), walls_of_floors(heights_)}) {
    for (const Wall& wall : walls) hash_ = mix(mix(hash_, wall.a), wall.b);
    walls_.add(walls);
  }
  for (const std::uint8_t cost : map_.costs.sixteenths) hash_ = mix(hash_, std::uint64_t{cost});
  map_obstacles_.reserve(map_.obstacles.size());
  for (const Shape& shape : map_.obstacles) {
    Obstacle& obstacle = map_obstacles_.emplace_back();
    obstacle.zone.shape = shape;
    obstacle.bounds = bounds_of(shape);
    place(obstacle);
    hash_ = mix(hash_, hash_of(shape));
  }
  touch(map_.bounds);
}

void Ground::touch(const Box& edited) {
  const Box around = widened(edited, std::max(cap_ / kSizesPerCell + 2.5F, kGapInfluenceCells) * grid_.cell_size);
  for_tiles_in(grid_, around, [&](int tile) {
    if (!stale_.contains(tile)) stale_parts_.push_back(around);
    stale_.add(tile);
    Box& part = stale_parts_[stale_.place_of(tile)];
    part = hull(part, around);
  });
}

void Ground::cover(const Box& edited) {
  touch(edited);
  covered_.push_back(edited);
}

void Ground::uncover(const Box& edited) {
  touch(edited);
  has_uncovered_ = true;
}

// The map's own edge hides whatever lies beyond it.
bool Ground::is_off_map(const Box& box) const { return distance_between(box, map_.bounds) > 0; }

void Ground::add_obstacle(std::uint64_t id, const Shape& shape, const Elevation& z, std::uint32_t kind,
                          std::optional<float> break_cost) {
  Obstacle& obstacle = obstacles_[id];
  obstacle.zone = heights_.blocked_by(shape, z);
  obstacle.kind = kind;
  obstacle.z = z;
  obstacle.bounds = bounds_of(shape);
  obstacle.break_cost = break_cost;
  hash_ += hash_entry(id, obstacle);
  ++edit_count_;
  place(obstacle);
  if (break_cost) breakables_[id] = &obstacle;
  if (break_cost && obstacle.walls.count > 0) breakable_walls_[obstacle.walls.first] = id;
}

void Ground::place(Obstacle& obstacle) {
  if (is_off_map(obstacle.bounds)) return;
  obstacle.walls = walls_.add(walls_of_obstacle(obstacle.zone));
  for_tiles_in(grid_, obstacle.bounds, [&](int tile) { tile_obstacles_[tile].push_back(&obstacle); });
  cover(obstacle.bounds);
}

void Ground::remove_obstacle(std::uint64_t id) {
  const auto entry = obstacles_.extract(id);
  const Obstacle& obstacle = entry.mapped();
  hash_ -= hash_entry(id, obstacle);
  if (breakables_.erase(id) > 0 && obstacle.walls.count > 0) breakable_walls_.erase(obstacle.walls.first);
  ++edit_count_;
  if (is_off_map(obstacle.bounds)) return;
  walls_.remove(obstacle.walls);
  for_tiles_in(grid_, obstacle.bounds, [&](int tile) { std::erase(tile_obstacles_[tile], &obstacle); });
  uncover(obstacle.bounds);
}

void Ground::single_out(std::uint32_t open_to, std::uint64_t rule, int sign) {
  for (int faction = 0; faction < kFactions; ++faction) {
    if ((open_to >> faction & 1U) == 0) treatments_[faction] += sign > 0 ? rule : -rule;
  }
}

void Ground::set_area(AreaId id, const Area& area) {
  if (const auto old = areas_.all().find(id); old != areas_.all().end()) {
    if (old->second.area == area) return;
    remove_area(id);
  }
  cover(areas_.add(id, area).bounds);
  hash_ += hash_entry(id, area);
  single_out(area.open_to, hash_entry(id, area), 1);
  ++edit_count_;
}

void Ground::remove_area(AreaId id) {
  const Areas::Placed& placed = areas_.all().at(id);
  uncover(placed.bounds);
  hash_ -= hash_entry(id, placed.area);
  single_out(placed.area.open_to, hash_entry(id, placed.area), -1);
  ++edit_count_;
  areas_.remove(id);
}

void Ground::set_profile(Faction faction, std::uint32_t kind, const Profile& profile) {
  const Profile old = areas_.profile(faction, kind);
  if (old == profile) return;
  for (const Areas::Placed* placed : areas_.set_profile(faction, kind, profile)) cover(placed->bounds);
  has_uncovered_ = true;
  hash_ += hash_entry(faction, kind, profile) - hash_entry(faction, kind, old);
  treatments_[faction] += hash_entry(0, kind, profile) - hash_entry(0, kind, old);
  ++edit_count_;
}

void Ground::touch_ends(const Link& link) {
  uncover(bounds_of_end(link, link.from));
  uncover(bounds_of_end(link, link.to));
  ++edit_count_;
}

void Ground::set_link(LinkId id, const Link& link) {
  if (const auto old = links_.find(id); old != links_.end()) {
    if (old->second == link) return;
    remove_link(id);
  }
  touch_ends(links_[id] = link);
  hash_ += hash_entry(id, link);
  single_out(link.open_to, hash_entry(id, link), 1);
}

void Ground::remove_link(LinkId id) {
  const Link link = links_.extract(id).mapped();
  touch_ends(link);
  hash_ -= hash_entry(id, link);
  single_out(link.open_to, hash_entry(id, link), -1);
}

std::array<Spot, 2> Ground::ends_of(const Link& link) const {
  return {heights_.land(link.from, link.from_z), heights_.land(link.to, link.to_z)};
}

float Ground::cost_of(const Link& link) const {
  const auto [from, to] = ends_of(link);
  return link.cost.value_or(distance_between(from, to));
}

void Ground::set_holder(Handle agent, Spot position, float radius, std::uint32_t layers) {
  remove_holder(agent);
  if (layers == 0) return;
  unplaced_.emplace(tile_of(holders_[agent] = {position, radius, layers}), agent);
}

void Ground::place(Handle agent) {
  Holder& holder = holders_.at(agent);
  unplaced_.erase({tile_of(holder), agent});
  const Wall wall{.a = holder.position,
                  .b = holder.position,
                  .thickness = holder.radius,
                  .layers = holder.layers,
                  .band = heights_.band_round(holder.position.z)};
  holder.walls = walls_.add({&wall, 1});
  touch(bounds_of(Circle{holder.position, holder.radius}));
}

// It goes round the map, so that no tile waits for ever.
void Ground::place_holders(int tiles) {
  for (; tiles > 0 && !unplaced_.empty(); --tiles) {
    auto entry = unplaced_.lower_bound({next_to_place_, 0});
    if (entry == unplaced_.end()) entry = unplaced_.begin();
    const int tile = entry->first;
    while (entry != unplaced_.end() && entry->first == tile) place((entry++)->second);
    next_to_place_ = tile + 1;
  }
  if (unplaced_.empty()) next_to_place_ = 0;
}

void Ground::remove_holder(Handle agent) {
  const auto entry = holders_.extract(agent);
  if (!entry || unplaced_.erase({tile_of(entry.mapped()), agent}) > 0) return;
  walls_.remove(entry.mapped().walls);
  uncover(bounds_of(Circle{entry.mapped().position, entry.mapped().radius}));
}

void Ground::serve(float radius, float look_ahead) {
  const auto cap = std::bit_ceil(std::max(size_of(radius, grid_.cell_size), static_cast<Size>(kSizesPerCell)));
  const float for_planning = radius_of(cap, grid_.cell_size) + kFieldSightCells * grid_.cell_size;
  served_cap_ = std::max(served_cap_, cap);
  served_reach_ = std::max({served_reach_, for_planning, radius + look_ahead, narrow_width(radius, grid_.cell_size)});
  cap_grew_ = cap_grew_ || cap > cap_;
  cap_ = std::max(cap_, cap);
  const Uninterrupted whole;
  walls_.extend_reach(served_reach_);
}

// Clearances over the new cap stay as they are, and mean no more than the cap does.
void Ground::forget_unserved(std::uint64_t tick) {
  constexpr std::uint64_t kTicksBetween = 128;
  walls_.trim();
  if (tick % kTicksBetween != kTicksBetween - 1 || served_cap_ == 0) return;
  cap_ = std::exchange(served_cap_, 0);
  walls_.shorten_reach(std::exchange(served_reach_, 0));
}

void Ground::update(Workers& workers, TileSet& rebuilt) {
  walls_.update();
  for (const int tile : stale_.tiles()) rebuilt.add(tile);
  // A larger cap changes nothing for the sizes already served, so it is not reported, even after an interruption.
  auto edited = cap_grew_ ? std::optional(std::pair(stale_, stale_parts_)) : std::nullopt;
  try {
    if (cap_grew_) touch(map_.bounds);
    workers.for_each(stale_.size(), [&](int index) { rebuild_clearance(stale_.tiles()[index], stale_parts_[index]); });
  } catch (...) {
    if (edited) std::tie(stale_, stale_parts_) = std::move(*edited);
    throw;
  }
  const Uninterrupted whole;
  cap_grew_ = false;
  for (const int tile : stale_.tiles()) {
    editions_[tile] = {editions_[tile].number + 1, stale_parts_[stale_.place_of(tile)]};
    publish_gaps(tile);
    areas_.publish_speeds(tile);
  }
  revision_ += stale_.empty() ? 0 : 1;
  stale_.clear();
  stale_parts_.clear();
}

std::bitset<kTileCells> Ground::solid_cells(int tile, const Box& within) const {
  std::bitset<kTileCells> solid;
  for_cells_in(grid_, tile, within, [&](Cell cell) {
    const Vec2 centre = grid_.centre(cell);
    solid[local_index(cell)] = centre.x >= map_.bounds.max.x || centre.y >= map_.bounds.max.y ||
                               is_blocked(map_.cells, cell) || !heights_.tread(cell).is_there;
  });
  for (const Obstacle* obstacle : tile_obstacles_[tile]) {
    for_cells_in(grid_, tile, intersection(obstacle->bounds, widened(within, grid_.cell_size)), [&](Cell cell) {
      if (contains(obstacle->zone, heights_.centre(cell))) solid.set(local_index(cell));
    });
  }
  return solid;
}

void Ground::rebuild_clearance(int tile, Box within) {
  const WallsView view = walls_.view();
  const Cell first = grid_.first_cell(tile);
  const std::span buckets(view.buckets + bucket_of(grid_, first), kTileBuckets);
  if (std::ranges::all_of(buckets, [](Range bucket) { return bucket.count == 0; }) &&
      heights_.seams_from(tile).empty() && heights_.tread(first).is_there && !is_solid(heights_.centre(first))) {
    clearances_[tile].reset();
    return;
  }
  if (!clearances_[tile]) {
    clearances_[tile] = std::make_unique_for_overwrite<TileClearance>();
    // It has been open ground, or else is measured whole but for the cells off the grid.
    const Size before = editions_[tile].number > 0 ? cap_ : 0;
    clearances_[tile]->centre.fill(before);
    for (auto& steps : clearances_[tile]->steps) steps.fill(before);
  }
  measure_clearance(view, heights_, tile, within, solid_cells(tile, within), cap_, *clearances_[tile]);
  measure_gaps(*this, tile, within, *clearances_[tile]);
}

void Ground::publish_gaps(int tile) {
  Table<std::int32_t>& directory = tables_.gap_directory;
  const GapTile* gaps = clearances_[tile] ? clearances_[tile]->gaps.get() : nullptr;
  const std::int32_t row = directory.size() > 0 ? directory[tile] : -1;
  if (gaps == nullptr) {
    if (row >= 0) gap_rows_.give_back(std::exchange(directory.edit(tile), -1));
    return;
  }
  if (directory.size() == 0) std::ranges::fill(directory.edit({0, static_cast<std::uint32_t>(grid_.tile_count())}), -1);
  if (row < 0) directory.edit(tile) = static_cast<std::int32_t>(gap_rows_.take_one());
  if (row < 0 || std::memcmp(&tables_.gap_tiles[row], gaps, sizeof(GapTile)) != 0)
    tables_.gap_tiles.edit(directory[tile]) = *gaps;
}

bool Ground::is_solid(Spot point, std::uint32_t heeds) const {
  const Cell cell = heights_.cell_at(point);
  return !contains(map_.bounds, point) || is_blocked(map_.cells, cell) || !heights_.tread(cell).is_there ||
         areas_.bars(point, heeds) ||
         std::ranges::any_of(tile_obstacles_[grid_.tile_of(cell)], [&](const Obstacle* obstacle) {
           return distance_between(obstacle->bounds, {point, point}) == 0 && contains(obstacle->zone, point);
         });
}

bool Ground::fits(Spot point, float radius, std::uint32_t heeds) const {
  const auto is_off = [&](const Wall& wall) {
    const float needed = radius + wall.thickness;
    return distance_squared_to_segment(point, wall.a, wall.b) >= needed * needed || !blocks(wall, {heeds, point.z});
  };
  return !is_solid(point, heeds) && walls_.for_walls_round(point, radius, is_off);
}

std::optional<float> Ground::cost_to_break(Spot from, Vec2 to, float radius, std::uint32_t heeds) const {
  std::set<std::uint64_t> broken;
  const auto can_pass = [&](const Wall& wall) {
    if (!blocks(wall, {heeds, from.z}) || !sweep_hits(wall, from, to, radius)) return true;
    const auto row = static_cast<std::uint32_t>(&wall - tables_.walls.data());
    const auto after = breakable_walls_.upper_bound(row);
    if (after == breakable_walls_.begin()) return false;
    const auto [first, id] = *std::prev(after);
    broken.insert(id);
    return row < first + breakables_.at(id)->walls.count;
  };
  const int looks = static_cast<int>(length(to - from) / grid_.cell_size) + 1;
  for (int look = 0; look <= looks; ++look) {
    const Vec2 point = from + (to - from) * (static_cast<float>(look) / static_cast<float>(looks));
    if (!walls_.for_walls_round(point, radius + grid_.cell_size, can_pass)) return std::nullopt;
  }
  float cost = 0;
  for (const std::uint64_t id : broken) cost += *breakables_.at(id)->break_cost;
  return cost;
}

// Tests the line in pieces, each of which is about level.
std::optional<float> Ground::slide(Spot from, Vec2 to, float radius, std::uint32_t heeds) const {
  Footing footing{heights_.cell_at(from).floor, from.z};
  return is_walk_clear(walls_.view(), heights_.view(), footing, from, to, radius, heeds) ? std::optional(footing.height)
                                                                                         : std::nullopt;
}

float Ground::clear_part(Spot from, Vec2 to, float radius, std::uint32_t heeds) const {
  if (is_clear(from, to, radius, heeds)) return 1;
  const float span = length(to - from);
  float clear = 0;
  float blocked = 1;
  for (int halving = 0; halving < 22 && (blocked - clear) * span > kWallSlop; ++halving) {
    const float middle = (clear + blocked) / 2;
    const Spot reached = heights_.walked(from, from + (to - from) * clear);
    (is_clear(reached, from + (to - from) * middle, radius, heeds) ? clear : blocked) = middle;
  }
  return clear;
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

Size Ground::squeeze_clearance(Cell cell, int step) const {
  const TileClearance* tile = clearance(grid_.tile_of(cell));
  if (tile == nullptr) return 0;
  const auto found = std::ranges::find_if(tile->squeezes, [&](const Squeeze& squeeze) {
    return squeeze.cell == local_index(cell) && squeeze.step == step;
  });
  return found != tile->squeezes.end() ? found->clearance : 0;
}

std::optional<Cell> Ground::step_from(Cell cell, int step, Size size) const {
  const std::optional<Cell> next = heights_.is_stacked() ? heights_.beyond(cell, step) : cell + step_offset(step);
  if (!next || !grid_.contains(*next)) return std::nullopt;
  const Size room = next->floor == cell.floor ? step_clearance(cell, step) : clearance_toward(cell, step, *next);
  return room >= size ? next : std::nullopt;
}

Size Ground::clearance_toward(Cell cell, int step, Cell next) const {
  return next.floor == cell.floor ? std::max(step_clearance(cell, step), squeeze_clearance(cell, step))
                                  : std::min(centre_clearance(cell), centre_clearance(next));
}

}  // namespace droveway
