#include "host/fields/field_rows.h"

#include <algorithm>
#include <utility>

namespace droveway {

Range FieldRows::take_directory(std::int32_t entry) {
  const Range directory = directory_rows_.take(tile_count_);
  std::ranges::fill(tables_.field_directory.edit(directory), entry);
  return directory;
}

void FieldRows::remove(Field& field) {
  for (const int tile : field.tiles) give_back(at(field, tile));
  directory_rows_.give_back(field.directory);
}

void FieldRows::set(const Field& field, int tile, std::int32_t row) {
  give_back(std::exchange(tables_.field_directory.edit(field.directory.first + tile), row));
}

std::int32_t FieldRows::take() {
  const std::uint32_t row = tile_rows_.take_one();
  if (row >= holders_.size()) holders_.resize(row + 1);
  holders_[row] = 1;
  ++rows_in_use_;
  return static_cast<std::int32_t>(row);
}

void FieldRows::give_back(std::int32_t row) {
  if (row < 0 || --holders_[row] > 0) return;
  tile_rows_.give_back(static_cast<std::uint32_t>(row));
  --rows_in_use_;
}

std::int32_t FieldRows::own(const Field& field, int tile) {
  if (at(field, tile) < 0 || holders_[at(field, tile)] > 1) set(field, tile, take());
  return at(field, tile);
}

void FieldRows::lend(const Field& from, Field& to) {
  for (const int tile : from.tiles) {
    ++holders_[at(from, tile)];
    set(to, tile, at(from, tile));
  }
  to.tiles = from.tiles;
  to.connections = from.connections;
}

// With room for its next version too.
void FieldRows::expect(std::size_t count) {
  if (rows_in_use_ + count > tables_.field_tiles.capacity()) tables_.field_tiles.reserve(3 * (rows_in_use_ + count));
}

void FieldRows::trim() {
  if (rows_in_use_ > 0 || holders_.empty()) return;
  tables_.field_tiles.clear();
  tables_.quarry_tiles.clear();
  tile_rows_ = {};
  holders_.clear();
}

Range FieldRows::store(const GoalCells& goal) {
  const Range rows = goal_rows_.take(static_cast<std::uint32_t>(goal.all().size()));
  std::ranges::copy(goal.all(), tables_.goal_cells.edit(rows).begin());
  return rows;
}

}  // namespace droveway
