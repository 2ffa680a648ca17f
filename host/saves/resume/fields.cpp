// What is kept of fields: each one's ground as it was when it was solved. Loading solves them again.

#include <algorithm>

#include "host/fields/field_batch.h"
#include "host/limits.h"
#include "host/saves/resume/resume.h"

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
  require_saved(std::ranges::is_sorted(connections, {}, start), "a field's link");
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
void Resume::transfer_tiles(FieldCache& self, std::vector<int>& tiles, std::vector<Connection>& connections,
                            FieldBatch& batch) {
  io_.tiles(tiles);
  transfer_connections(io_, self.routers_.grid(), connections);
  if (io_.is_loading()) {
    require_saved(tiles.size() <= io_.unread_bytes() / kTileCells / 2, "its length");
    self.rows_.clear();
    while (self.rows_.size() < tiles.size()) {
      self.rows_.push_back(static_cast<std::int32_t>(self.tile_rows_.take_one()));
      self.tables_.field_tiles.edit(self.rows_.back()) = {};
    }
  }
  with_bulk([rows = self.rows_](Archive& io, const Bulk& bulk) {
    for (const std::int32_t row : rows) transfer_cells(io, bulk.field_tiles[row]);
  });
  if (!io_.is_loading()) return;
  batch.grid = self.routers_.grid();
  for (std::size_t place = 0; place < tiles.size(); ++place) batch.tiles.push_back({tiles[place], self.rows_[place]});
  finish_batch_field({}, kFilledIn, connections, batch);
}

void Resume::transfer(FieldCache& self) {
  io_.budget(self.budget_);
  io_(self.turns_);
  io_.list(self.fields_, [&](FieldCache::Field& field) {
    transfer_router(field.router);
    io_.goals(field.goals);
    io_(field.served, field.is_broken, field.may_go_further, field.is_rough, field.congestion_revision, field.turn);
    self.find_rows(field);
    transfer_tiles(self, field.tiles, field.connections, self.batch_);
    if (!io_.is_loading()) return;
    field.directory = self.directory_rows_.take(self.routers_.grid().tile_count());
    const std::span<std::int32_t> directory = self.tables_.field_directory.edit(field.directory);
    std::ranges::fill(directory, -1);
    for (std::size_t place = 0; place < field.tiles.size(); ++place) directory[field.tiles[place]] = self.rows_[place];
    self.tile_count_ += field.tiles.size();
  });
  if (io_.is_loading() && !self.batch_.tiles.empty()) self.backend_.solve_fields(self.batch_);

  transfer_field(self, self.refresh_.field);
  if (self.refresh_.field == nullptr) return;
  io_.within(self.refresh_.work_left, 0, self.routers_.grid().tile_count(), "a field's refresh");
  self.rows_.clear();
  for (const BatchTile& tile : self.refresh_.batch.tiles) self.rows_.push_back(tile.row);
  transfer_tiles(self, self.refresh_.tiles, self.refresh_.connections, self.refresh_.batch);
  if (!io_.is_loading()) return;
  self.backend_.begin_field(self.refresh_.batch);
  self.backend_.continue_field(static_cast<int>(self.refresh_.tiles.size()) - self.refresh_.work_left);
}

void Resume::transfer_field(FieldCache& self, FieldCache::Field*& field) {
  const auto found = std::ranges::find_if(self.fields_, [&](const auto& other) { return &other == field; });
  auto place = static_cast<std::uint32_t>(std::distance(self.fields_.begin(), found));
  io_.within(place, 0, static_cast<std::uint32_t>(self.fields_.size()), "a field");
  field = place < self.fields_.size() ? &*std::next(self.fields_.begin(), place) : nullptr;
}

}  // namespace droveway
