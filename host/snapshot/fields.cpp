// What a snapshot holds of fields: each one's ground as it was when it was solved. Loading solves them again.

#include <algorithm>

#include "host/fields/field_batch.h"
#include "host/fields/field_cache.h"
#include "host/limits.h"
#include "host/snapshot/destinations.h"

namespace droveway {
namespace {

void transfer_connections(Archive& io, const Grid& grid, std::vector<Connection>& connections) {
  io.list(connections, [&](Connection& connection) {
    io(connection.from, connection.to, connection.link, connection.is_portal);
    io.within(connection.cost, 1, 2 * static_cast<std::uint32_t>(limits::kLinkCostCells) * kCellCost, "a field's link");
  });
  const auto start = [&](const Connection& connection) {
    return std::pair(grid.tile_of(connection.from), local_index(connection.from));
  };
  Archive::require(std::ranges::is_sorted(connections, {}, start), "a field's link");
}

// The steps, then the weights, then the cost of each goal cell.
void transfer_cells(Archive& io, FieldTile& tile) {
  std::array<std::uint8_t, kTileCells> bytes;
  for (std::uint8_t FieldCell::* const part : {&FieldCell::steps, &FieldCell::weight}) {
    for (int cell = 0; cell < kTileCells; ++cell) bytes[cell] = tile.cells[cell].*part;
    io.raw(bytes.data(), bytes.size());
    for (int cell = 0; cell < kTileCells; ++cell) tile.cells[cell].*part = bytes[cell];
  }
  for (FieldCell& cell : tile.cells) {
    if (cell.weight == kGoalWeight) io.within(cell.cost, 0, kUnreached - 1, "a field's goal");
  }
}

}  // namespace

// Loading takes new rows, and fills rows_ with them. Saving reads those of rows_.
void FieldCache::transfer_tiles(Archive& io, std::vector<int>& tiles, std::vector<Connection>& connections,
                                FieldBatch& batch) {
  io.tiles(tiles);
  transfer_connections(io, routers_.grid(), connections);
  if (io.is_loading()) rows_.clear();
  for (std::size_t place = 0; place < tiles.size(); ++place) {
    FieldTile cells = io.is_loading() ? FieldTile{} : tables_.field_tiles[rows_[place]];
    transfer_cells(io, cells);
    if (!io.is_loading()) continue;
    rows_.push_back(static_cast<std::int32_t>(tile_rows_.take_one()));
    tables_.field_tiles.edit(rows_.back()) = cells;
  }
  if (io.is_loading()) add_filled_to_batch(routers_.grid(), connections, tiles, rows_, tables_.field_tiles, batch);
}

void FieldCache::transfer(Archive& io) {
  io.budget(budget_);
  io(turns_);
  io.list(fields_, [&](Field& field) {
    routers_.transfer_router(io, field.router);
    transfer_goals(io, field.goals);
    io(field.served, field.is_broken, field.may_go_further, field.is_rough, field.congestion_revision, field.turn);
    find_rows(field);
    transfer_tiles(io, field.tiles, field.connections, batch_);
    if (!io.is_loading()) return;
    field.directory = directory_rows_.take(routers_.grid().tile_count());
    const std::span<std::int32_t> directory = tables_.field_directory.edit(field.directory);
    std::ranges::fill(directory, -1);
    for (std::size_t place = 0; place < field.tiles.size(); ++place) directory[field.tiles[place]] = rows_[place];
    tile_count_ += field.tiles.size();
  });
  if (io.is_loading() && !batch_.tiles.empty()) backend_.solve_fields(batch_);

  transfer_field(io, refresh_.field);
  if (refresh_.field == nullptr) return;
  io.within(refresh_.work_left, 0, routers_.grid().tile_count(), "a field's refresh");
  rows_.clear();
  for (const PendingTile& tile : refresh_.batch.tiles) rows_.push_back(tile.row);
  transfer_tiles(io, refresh_.tiles, refresh_.connections, refresh_.batch);
  if (!io.is_loading()) return;
  backend_.begin_field(refresh_.batch);
  backend_.continue_field(static_cast<int>(refresh_.tiles.size()) - refresh_.work_left);
}

void FieldCache::transfer_field(Archive& io, Field*& field) {
  const auto found = std::ranges::find_if(fields_, [&](const Field& other) { return &other == field; });
  auto place = static_cast<std::uint32_t>(std::distance(fields_.begin(), found));
  io.within(place, 0, static_cast<std::uint32_t>(fields_.size()), "a field");
  field = place < fields_.size() ? &*std::next(fields_.begin(), place) : nullptr;
}

}  // namespace droveway
