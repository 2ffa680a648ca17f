#pragma once

#include <span>
#include <vector>

#include "host/fields/field.h"
#include "host/row_pool.h"

namespace droveway {

// The back end's rows for fields: their directories, their tiles and their goals' cells.
class FieldRows {
 public:
  FieldRows(Tables& tables, const Grid& grid) : tables_(tables), tile_count_(grid.tile_count()) {}

  Range take_directory(std::int32_t entry);
  // Gives back the field's directory and its tiles.
  void remove(Field& field);

  // A row, or kUncoveredTile or kAwaitedTile.
  [[nodiscard]] std::int32_t at(const Field& field, int tile) const {
    return tables_.field_directory[field.directory.first + tile];
  }
  // Takes over the row, and lets go of the one before.
  void set(const Field& field, int tile, std::int32_t row);
  std::int32_t take();
  void give_back(std::int32_t row);
  // The field's row for a tile, which is made its own if it has none or shares it.
  std::int32_t own(const Field& field, int tile);
  // Gives a field that has no tiles those of another, with no copy.
  void lend(const Field& from, Field& to);
  // Before so many are taken over several ticks, so that the table does not have to move meanwhile.
  void expect(std::size_t count);
  // Gives the table's memory back, if no row is in use.
  void trim();

  Range store(const GoalCells& goal);
  void give_back(Range goal_cells) { goal_rows_.give_back(goal_cells); }

 private:
  Tables& tables_;
  std::uint32_t tile_count_;
  RowPool directory_rows_;
  RowPool goal_rows_;
  RowPool tile_rows_;
  std::vector<std::uint32_t> holders_;  // by row of tiles
  std::size_t rows_in_use_ = 0;
};

}  // namespace droveway
