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

// Loading takes new rows.
void Resume::transfer_rows(FieldRows& pool, std::vector<std::int32_t>& rows, std::size_t count) {
  if (io_.is_loading()) {
    require_saved(count <= io_.unread_bytes() / kTileCells / 2, "its length");
    pool.expect(count);
    for (rows.clear(); rows.size() < count;) tables_.field_tiles.edit(rows.emplace_back(pool.take())) = {};
  }
  with_bulk([rows](Archive& io, const Bulk& bulk) {
    for (const std::int32_t row : rows) transfer_cells(io, bulk.field_tiles[row]);
  });
}

void Resume::transfer(FieldCache& self, Field& field) {
  const Grid& grid = self.routers_.grid();
  io_(field.served, field.is_awaited, field.is_due, field.is_in_debt, field.is_borrowed, field.is_outrun,
      field.is_broken, field.may_go_further, field.is_rough, field.congestion_revision, field.turn, field.last_used);
  require_saved(std::ranges::is_sorted(field.served, {}, [&](Cell cell) { return grid.tile_of(cell); }) &&
                    (field.is_awaited || (!field.is_due && !field.is_borrowed)),
                "a field");
  for (std::vector<int>* tiles : {&field.awaited_tiles, &field.wanted_tiles})
    io_.list(*tiles, [&](int& tile) { io_.tile(tile); });
  for (const int tile : io_.is_loading() ? std::span(field.awaited_tiles) : std::span<int>())
    self.rows_.set(field, tile, kAwaitedTile);
  transfer_solved(self.rows_, field, self.batch_, false);
}

// Its tiles and connections. Loading adds it to the batch, for the caller to solve.
void Resume::transfer_solved(FieldRows& pool, Field& field, FieldBatch& batch, bool has_quarry) {
  io_.tiles(field.tiles);
  transfer_connections(io_, world_.ground.grid(), field.connections);
  std::vector<std::int32_t> rows;
  rows.reserve(field.tiles.size());
  for (const int tile : field.tiles) rows.push_back(pool.at(field, tile));
  transfer_rows(pool, rows, field.tiles.size());
  if (has_quarry) transfer_quarry(rows);
  if (!io_.is_loading()) return;
  for (std::size_t place = 0; place < rows.size(); ++place) {
    pool.set(field, field.tiles[place], rows[place]);
    batch.tiles.push_back({field.tiles[place], rows[place]});
  }
  if (!rows.empty()) finish_batch_field({}, kFilledIn, field.connections, batch);
}

// Only that of the cells where the field starts.
void Resume::transfer_quarry(const std::vector<std::int32_t>& rows) {
  for (const std::int32_t row : io_.is_loading() ? std::span(rows) : std::span<const std::int32_t>())
    std::ranges::fill(tables_.quarry_tiles.edit(row).agents, kNobody);
  with_bulk([rows](Archive& io, const Bulk& bulk) {
    for (const std::int32_t row : rows) {
      for (int cell = 0; cell < kTileCells; ++cell) {
        if (bulk.field_tiles[row].cells[cell].weight == kGoalWeight) io.handle(bulk.quarry_tiles[row].agents[cell]);
      }
    }
  });
}

// The facts have made the packs.
void Resume::transfer(Hunts& self) {
  FieldBatch batch{self.routers_.grid()};
  Hunts::Pack* current = nullptr;
  for (auto& [key, pack] : self.packs_) {
    bool is_current = self.current_ == &pack;
    bool has_field = pack.field.router != nullptr;
    io_(pack.due_tick, is_current, has_field);
    if (is_current) current = &pack;
    if (!has_field) continue;
    transfer_router(pack.field.router);
    transfer_solved(self.rows_, pack.field, batch, true);
    if (io_.is_loading()) self.publish(pack);
  }
  if (!batch.tiles.empty()) self.backend_.solve_fields(batch);
  self.current_ = current;
  if (current == nullptr) return;
  transfer_router(self.router_);
  io_.within(self.pace_, 1, 1 << 24, "a hunt");
  Quarry quarry = self.next_.quarry_.value_or(Quarry{.hunt = current->row});
  io_(quarry.enemies);
  io_.within(quarry.radius, 0, limits::kRadiusCells * world_.cell_size(), "a hunt");
  self.next_.quarry_ = quarry;
  transfer(self.next_);
}

void Resume::transfer(Coverage& self) {
  transfer(self.destination_);
  require_saved(self.destination_ != nullptr, "a field's search");
  io_(self.starts_);
  const PortalGraph& graph = self.destination_->router->graph();
  if (!transfer_revision(graph, self.revision_)) return;
  io_.within(self.next_start_, 0, static_cast<std::uint32_t>(self.starts_.size()), "a field's search");
  std::vector<int> tiles = self.tiles_.tiles();
  io_.list(tiles, [&](int& tile) {
    io_.tile(tile);
    self.tiles_.add(tile);
  });
  transfer(self.search_, graph);
}

void Resume::transfer(SlicedField& self) {
  io_.tiles(self.tiles_);
  io_(self.is_solving_);
  const auto count = static_cast<int>(self.tiles_.size());
  auto filled = static_cast<int>(self.filled_.size());
  io_.within(filled, self.is_solving_ ? count : 0, count, "a field's slices");
  transfer_rows(self.rows_, self.filled_, filled);
  if (!self.is_solving_) return;
  if (self.quarry_) transfer_quarry(self.filled_);
  transfer_connections(io_, self.grid_, self.connections_);
  io_.within(self.work_left_, 1, count, "a field's slices");
  if (!io_.is_loading()) return;
  self.begin_solving({});
  self.backend_.continue_field(self.slicer_, count - self.work_left_);
}

void Resume::transfer_slices(FieldCache& self) {
  FieldCache::Slices& slices = self.slices_;
  transfer_field(self, slices.field);
  if (slices.field == nullptr) return;
  io_(slices.has_tiles);
  if (!slices.has_tiles) {
    transfer(slices.coverage);
    return;
  }
  transfer(self.next_);
  transfer(slices.goal);
  require_saved(slices.goal != nullptr, "a field's slices");
  if (io_.is_loading() && !self.next_.is_solving_) self.next_.goal_rows_ = self.rows_.store(slices.goal->cells);
}

void Resume::transfer(FieldCache& self) {
  io_.budget(self.budget_);
  io_(self.turns_);
  if (io_.is_loading()) clear(self.batch_, self.routers_.grid());
  auto count = static_cast<std::uint32_t>(self.fields_.size());
  io_(count);
  for (auto saved = self.fields_.begin(); count > 0; --count) {
    Field name = io_.is_loading() ? Field{} : Field{saved->router, saved->goals};
    transfer_router(name.router);
    io_.goals(name.goals);
    transfer(self, io_.is_loading() ? self.insert(std::move(name)) : *saved++);
  }
  if (io_.is_loading() && !self.batch_.tiles.empty()) self.backend_.solve_fields(self.batch_);
  transfer_slices(self);
}

void Resume::transfer_field(FieldCache& self, Field*& field) {
  const auto found = std::ranges::find_if(self.fields_, [&](const auto& other) { return &other == field; });
  auto place = static_cast<std::uint32_t>(std::distance(self.fields_.begin(), found));
  io_.within(place, 0, static_cast<std::uint32_t>(self.fields_.size()), "a field");
  field = place < self.fields_.size() ? &*std::next(self.fields_.begin(), place) : nullptr;
}

}  // namespace droveway
