#include "host/world/field_cache.h"

#include <algorithm>

namespace droveway {
namespace {

TileRegion region_at(const Passage& passage, Cell cell) { return {passage.grid().tile_of(cell), passage.region(cell)}; }

void sort_unique(std::vector<TileRegion>& regions) {
  std::ranges::sort(regions);
  regions.erase(std::ranges::unique(regions).begin(), regions.end());
}

}  // namespace

FieldCache::Field* FieldCache::acquire(Size size, const Goals& goals) {
  auto field = std::ranges::find_if(fields_, [&](const Field& f) { return f.size == size && f.goals == goals; });
  if (field == fields_.end()) {
    field = fields_.insert(fields_.end(), {size, goals, directory_rows_.take(terrain_.grid().tile_count())});
    std::ranges::fill(tables_.field_directory.edit(field->directory), -1);
  }
  ++field->users;
  return &*field;
}

bool FieldCache::is_served(const Field& field, const Passage& passage, Cell cell) {
  return std::ranges::binary_search(field.served, region_at(passage, cell));
}

void FieldCache::cover(Field& field, const Passage& passage, Cell cell) {
  const TileRegion region = region_at(passage, cell);
  if (!field.wanted.empty() && field.wanted.back() == region) return;
  if (!is_served(field, passage, cell)) field.wanted.push_back(region);
}

void FieldCache::empty(Field& field) {
  for (const int tile : field.tiles) {
    std::int32_t& row = tables_.field_directory.edit(field.directory.first + tile);
    tile_rows_.give_back(static_cast<std::uint32_t>(row));
    row = -1;
  }
  field.tiles.clear();
  field.served.clear();
  field.wanted.clear();
}

void FieldCache::drop_outdated() {
  for (Field& field : fields_) {
    if (terrain_.has_changed(field.size, field.tiles)) empty(field);
  }
}

void FieldCache::solve() {
  fields_.remove_if([&](Field& field) {
    if (field.users > 0) return false;
    empty(field);
    directory_rows_.give_back(field.directory);
    return true;
  });
  batch_.tiles.clear();
  batch_.fields.clear();
  for (Field& field : fields_) {
    if (!field.wanted.empty()) grow(field, false);
  }
  refresh_congested();
  if (!batch_.fields.empty()) backend_.solve_fields(batch_);
}

// The stalest first, within a budget: a very large field is refreshed less often, and not with every change.
void FieldCache::refresh_congested() {
  constexpr int kTilesPerTick = 16;
  const Congestion& congestion = terrain_.ground().congestion();
  refresh_budget_ = std::min(refresh_budget_, 0) + kTilesPerTick;
  congested_.clear();
  for (Field& field : fields_) {
    if (field.congestion_revision != congestion.revision()) congested_.push_back(&field);
  }
  while (refresh_budget_ > 0 && !congested_.empty()) {
    const auto stalest = std::ranges::min_element(congested_, {}, &Field::congestion_revision);
    Field& field = **stalest;
    congested_.erase(stalest);
    if (std::ranges::any_of(field.tiles,
                            [&](int tile) { return congestion.revision_of(tile) > field.congestion_revision; })) {
      field.wanted = field.served;  // their best routes may now cross other tiles
      grow(field, true);
      refresh_budget_ -= static_cast<int>(field.tiles.size());
    }
    field.congestion_revision = congestion.revision();
  }
}

void FieldCache::grow(Field& field, bool repriced) {
  Router& router = terrain_.router(field.size);
  const GoalCells goal(router.passage(), field.goals);
  sort_unique(field.wanted);
  const std::size_t tiles_before = field.tiles.size();
  for (const int tile : router.field_tiles(field.wanted, goal)) {
    if (tables_.field_directory[field.directory.first + tile] >= 0) continue;
    tables_.field_directory.edit(field.directory.first + tile) = static_cast<std::int32_t>(tile_rows_.take_one());
    field.tiles.push_back(tile);
  }
  field.served.insert(field.served.end(), field.wanted.begin(), field.wanted.end());
  sort_unique(field.served);
  field.wanted.clear();
  if (field.tiles.size() == tiles_before && !repriced) return;
  field.congestion_revision = terrain_.ground().congestion().revision();
  std::ranges::sort(field.tiles);
  add_to_batch(field, router.passage(), goal);
}

void FieldCache::add_to_batch(const Field& field, const Passage& passage, const GoalCells& goal) {
  const auto first = static_cast<std::int32_t>(batch_.tiles.size());
  batch_.fields.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(field.tiles.size())});
  for (const int tile : field.tiles) {
    PendingTile& pending = batch_.tiles.emplace_back();
    pending.row = tables_.field_directory[field.directory.first + tile];
    for (int step = 0; step < kSteps; ++step) {
      const int beside = passage.grid().tile_beside(tile, step);
      const auto found = std::ranges::lower_bound(field.tiles, beside);
      const bool present = found != field.tiles.end() && *found == beside;
      pending.beside[step] = present ? first + static_cast<std::int32_t>(found - field.tiles.begin()) : -1;
    }
    FieldTile& cells = tables_.field_tiles.edit(static_cast<std::uint32_t>(pending.row));
    const std::uint8_t* weights = passage.ground().congestion().weights(tile);
    for (int index = 0; index < kTileCells; ++index) {
      cells.cells[index] = {.steps = passage.tile(tile).steps[index],
                            .weight = weights != nullptr ? weights[index] : kPlainWeight};
    }
    for (const GoalCell& end : goal.in_tile(tile)) {
      cells.cells[end.cell].cost = end.cost;
      cells.cells[end.cell].weight = kGoalWeight;
      pending.has_goal = true;
    }
  }
}

}  // namespace droveway
