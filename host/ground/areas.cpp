#include "host/ground/areas.h"

#include <algorithm>
#include <cmath>

#include "host/ground/outline.h"
#include "host/shape_math.h"

namespace droveway {

static_assert(kEveryFaction == (1U << kFactions) - 1);

Profile Areas::profile(Faction faction, std::uint32_t kind) const {
  const auto found = profiles_.find({kind, faction});
  return found != profiles_.end() ? found->second : Profile{};
}

const Areas::Placed& Areas::add(AreaId id, const Area& area) {
  Placed& placed = areas_[id] = {area, bounds_of(area.shape), heights_.zone_of(area.shape, area.z).band};
  fence(placed);
  for_tiles_in(grid_, placed.bounds, [&](int tile) {
    by_tile_[tile].insert(std::ranges::lower_bound(by_tile_[tile], id, {}, &Entry::id), {id, &placed});
  });
  return placed;
}

void Areas::remove(AreaId id) {
  const Placed& placed = areas_.at(id);
  walls_.remove(placed.walls);
  for_tiles_in(grid_, placed.bounds,
               [&](int tile) { by_tile_[tile].erase(std::ranges::lower_bound(by_tile_[tile], id, {}, &Entry::id)); });
  areas_.erase(id);
}

std::vector<const Areas::Placed*> Areas::set_profile(Faction faction, std::uint32_t kind, const Profile& profile) {
  profiles_[{kind, faction}] = profile;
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

std::vector<std::uint8_t> Areas::weights(int tile, Faction faction) const {
  if (by_tile_[tile].empty() && costs_.sixteenths.empty()) return {};
  std::vector<std::uint8_t> weights(kTileCells, kPlainWeight);
  static_assert(kPlainWeight == 16);
  for (int index = 0; index < kTileCells; ++index) {
    const Cell cell = grid_.first_cell(tile) + local_cell(index);
    if (cell.x < costs_.columns && cell.y < costs_.rows)
      weights[index] = costs_.sixteenths[cell.y * costs_.columns + cell.x];
  }
  for (const Entry& entry : by_tile_[tile]) {
    const Area& area = entry.placed->area;
    const auto weight =
        static_cast<std::uint8_t>(std::lround(profile(faction, area.kind).cost.value_or(area.cost) * kPlainWeight));
    for_cells_in(grid_, tile, entry.placed->bounds, [&](Cell cell) {
      const Spot centre = heights_.centre(cell);
      if (entry.placed->band.holds(centre.z) && contains(area.shape, centre)) weights[local_index(cell)] = weight;
    });
  }
  if (std::ranges::count(weights, kPlainWeight) == kTileCells) return {};
  return weights;
}

}  // namespace droveway
