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

FieldCache::Field* FieldCache::acquire(Size size, const Shape& goal) {
  auto field = std::ranges::find_if(fields_, [&](const Field& f) { return f.size == size && f.goal == goal; });
  if (field == fields_.end()) {
    field = fields_.insert(fields_.end(), {size, goal, directory_rows_.take(terrain_.grid().tile_count())});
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
    if (!field.wanted.empty()) grow(field);
  }
  if (!batch_.fields.empty()) backend_.solve_fields(batch_);
}

void FieldCache::grow(Field& field) {
  Router& router = terrain_.router(field.size);
  const GoalCells goal(router.passage(), field.goal);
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
  if (field.tiles.size() == tiles_before) return;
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
    for (int index = 0; index < kTileCells; ++index) cells.cells[index] = {.steps = passage.tile(tile).steps[index]};
    for (const GoalCell& end : goal.in_tile(tile)) {
      cells.cells[end.cell].cost = end.cost;
      cells.cells[end.cell].weight = kGoalWeight;
      pending.has_goal = true;
    }
  }
}

}  // namespace droveway
