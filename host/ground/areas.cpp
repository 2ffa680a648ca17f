#include "host/ground/areas.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/ground/outline.h"
#include "host/limits.h"
#include "host/shape_math.h"
#include "host/tally.h"

namespace droveway {

static_assert(kEveryFaction == (1U << kFactions) - 1);

Profile Areas::profile(Faction faction, std::uint32_t kind) const {
  const auto found = profiles_.find({kind, faction});
  return found != profiles_.end() ? found->second : Profile{};
}

const Areas::Placed& Areas::add(AreaId id, const Area& area) {
  Placed& placed = areas_[id] = {area, bounds_of(area.shape), heights_.zone_of(area.shape, area.z).band};
  fence(placed);
  count_speed(area.speed, 1);
  for_tiles_in(grid_, placed.bounds, [&](int tile) {
    by_tile_[tile].insert(std::ranges::lower_bound(by_tile_[tile], id, {}, &Entry::id), {id, &placed});
  });
  return placed;
}

void Areas::remove(AreaId id) {
  const Placed& placed = areas_.at(id);
  count_speed(placed.area.speed, -1);
  walls_.remove(placed.walls);
  for_tiles_in(grid_, placed.bounds,
               [&](int tile) { by_tile_[tile].erase(std::ranges::lower_bound(by_tile_[tile], id, {}, &Entry::id)); });
  areas_.erase(id);
}

std::vector<const Areas::Placed*> Areas::set_profile(Faction faction, std::uint32_t kind, const Profile& profile) {
  count_speed(profile.speed, 1);
  count_speed(std::exchange(profiles_[{kind, faction}], profile).speed, -1);
  std::vector<const Placed*> affected;
  for (auto& [id, placed] : areas_) {
    if (placed.area.kind != kind) continue;
    fence(placed);
    affected.push_back(&placed);
  }
  return affected;
}

void Areas::fence(Placed& placed) {
  placed.barred = (kEveryFaction & ~placed.area.open_to) << kLayerBits;
  for (Faction faction = 0; faction < kFactions; ++faction) {
    if (profile(faction, placed.area.kind).barred) placed.barred |= faction_bit(faction);
  }
  std::vector<Wall> outline =
      placed.barred != 0 ? walls_of_obstacle({placed.area.shape, placed.band}) : std::vector<Wall>{};
  for (Wall& wall : outline) wall.layers = placed.barred;
  walls_.remove(placed.walls);
  placed.walls = walls_.add(outline);
}

bool Areas::bars(Spot point, std::uint32_t heeds) const {
  return std::ranges::any_of(by_tile_[grid_.tile_of(heights_.cell_at(point))], [&](const Entry& entry) {
    return (entry.placed->barred & heeds) != 0 && entry.placed->band.holds(point.z) &&
           contains(entry.placed->area.shape, point);
  });
}

std::uint32_t Areas::barred_in(int tile) const {
  std::uint32_t barred = 0;
  for (const Entry& entry : by_tile_[tile]) barred |= entry.placed->barred;
  return barred;
}

void Areas::count_speed(std::optional<float> speed, int change) {
  if (speed) tally(speeds_, *speed, change);
}

float Areas::speed_of(const Area& area, Faction faction) const {
  return profile(faction, area.kind).speed.value_or(area.speed.value_or(1));
}

template <class Value, class ValueOf>
void Areas::paint(int tile, Value* cells, const ValueOf& value_of) const {
  for (const Entry& entry : by_tile_[tile]) {
    const Area& area = entry.placed->area;
    const auto value = static_cast<Value>(std::lround(value_of(area)));
    for_cells_in(grid_, tile, entry.placed->bounds, [&](Cell cell) {
      const Spot centre = heights_.centre(cell);
      if (entry.placed->band.holds(centre.z) && contains(area.shape, centre)) cells[local_index(cell)] = value;
    });
  }
}

void Areas::publish_speeds(int tile) {
  Table<Range>& directory = tables_.speed_directory;
  std::uint32_t count = 0;
  for (const Entry& entry : speeds_.empty() ? std::span<const Entry>() : by_tile_[tile]) {
    const float first = speed_of(entry.placed->area, 0);
    if (first != 1) count = std::max(count, 1U);
    for (Faction faction = 1; faction < kFactions; ++faction) {
      if (speed_of(entry.placed->area, faction) != first) count = kFactions;
    }
  }
  if (count == 0 && (directory.size() == 0 || directory[tile].count == 0)) return;
  if (directory.size() == 0)
    std::ranges::fill(directory.edit({0, static_cast<std::uint32_t>(grid_.tile_count())}), Range{});
  speed_rows_.give_back(directory[tile]);
  const Range rows = directory.edit(tile) = speed_rows_.take(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto faction = static_cast<Faction>(index);
    SpeedTile& row = tables_.speed_tiles.edit(rows.first + index);
    std::ranges::fill(row.speeds, SpeedTile::kPlain);
    paint(tile, row.speeds, [&](const Area& area) { return speed_of(area, faction) * SpeedTile::kPlain; });
  }
}

std::vector<std::uint8_t> Areas::weights(int tile, Faction faction) const {
  if (by_tile_[tile].empty() && costs_.sixteenths.empty()) return {};
  std::vector<std::uint8_t> weights(kTileCells, kPlainWeight);
  static_assert(kPlainWeight == 16);
  for (int index = 0; index < kTileCells; ++index) {
    const Cell cell = grid_.first_cell(tile) + local_cell(index);
    if (cell.x < costs_.columns && cell.y < costs_.rows)
      weights[index] = costs_.sixteenths[cell.y * costs_.columns + cell.x];
  }
  paint(tile, weights.data(), [&](const Area& area) {
    const float cost = profile(faction, area.kind).cost.value_or(area.cost) / speed_of(area, faction);
    return std::clamp(cost, limits::kLeastAreaCost, limits::kAreaCost) * kPlainWeight;
  });
  if (std::ranges::count(weights, kPlainWeight) == kTileCells) return {};
  return weights;
}

}  // namespace droveway
