#include "host/fields/field_cache.h"

#include <algorithm>
#include <utility>

#include "host/fields/field_batch.h"

namespace droveway {
namespace {

bool meets(const TileSet& set, std::span<const int> sorted_tiles) {
  return std::ranges::any_of(set.tiles(), [&](int tile) { return std::ranges::binary_search(sorted_tiles, tile); });
}

auto region_of(const PassableCells& passable, Cell cell) {
  return std::pair(passable.grid().tile_of(cell), passable.region(cell));
}

void find_connections(const PassableCells& passable, std::span<const int> sorted_tiles,
                      std::vector<Connection>& connections) {
  connections.clear();
  for (const Connection& connection : passable.connections()) {
    if (std::ranges::binary_search(sorted_tiles, passable.grid().tile_of(connection.from)))
      connections.push_back(connection);
  }
}

auto is_for(Traveller traveller, const Goals& goals) {
  return [traveller, &goals](const FieldCache::Field& field) {
    return field.router->passable().traveller() == traveller && field.goals == goals;
  };
}

}  // namespace

void FieldCache::begin_tick() {
  budget_ = std::min<std::int64_t>(budget_, 0) + budgets_.field_tiles;
  for (Field& field : fields_) {
    const Router::Edits& edits = field.router->edits();
    const std::vector<int>& tiles = refresh_.field == &field ? refresh_.tiles : field.tiles;
    field.is_broken = field.is_broken || meets(edits.major, tiles);
    field.may_go_further = field.may_go_further || !edits.shortening.empty();
    field.is_rough = field.is_rough || meets(edits.changed, tiles);
    if (field.goal && field.goal->may_change(field.router->passable(), routers_.rebuilt())) field.goal.reset();
  }
  const bool had_budget = budget_ > 0;
  // A mended field goes to the back, so that edits on every tick starve none.
  auto field = fields_.begin();
  for (std::size_t left = fields_.size(); left > 0 && budget_ > 0; --left) {
    const auto current = field++;
    if (current->users == 0 || (!current->is_broken && !current->may_go_further)) continue;
    extend(*current);
    fields_.splice(fields_.end(), fields_, current);
  }
  is_turn_kept_ = had_budget;
}

bool FieldCache::has_field(Traveller traveller, const Goals& goals) const {
  return std::ranges::any_of(fields_, is_for(traveller, goals));
}

FieldCache::Field* FieldCache::acquire(const std::shared_ptr<Router>& router, const Goals& goals) {
  auto field = std::ranges::find_if(fields_, is_for(router->passable().traveller(), goals));
  if (field == fields_.end()) {
    field = fields_.insert(fields_.end(), {router, goals, directory_rows_.take(routers_.grid().tile_count())});
    std::ranges::fill(tables_.field_directory.edit(field->directory), -1);
  }
  ++field->users;
  return &*field;
}

bool FieldCache::is_served(const Field& field, Cell cell) {
  const PassableCells& passable = field.router->passable();
  const Grid& grid = passable.grid();
  const auto in_tile =
      std::ranges::equal_range(field.served, grid.tile_of(cell), {}, [&](Cell other) { return grid.tile_of(other); });
  return std::ranges::any_of(in_tile, [&](Cell other) { return passable.region(other) == passable.region(cell); });
}

void FieldCache::cover(Field& field, Cell cell) {
  const PassableCells& passable = field.router->passable();
  if (!field.wanted.empty() && region_of(passable, field.wanted.back()) == region_of(passable, cell)) return;
  if (!is_served(field, cell)) field.wanted.push_back(cell);
}

void FieldCache::cover(Field& field, const Field& other) {
  if (&field == &other) return;
  field.wanted.insert(field.wanted.end(), other.served.begin(), other.served.end());
  field.wanted_tiles.insert(field.wanted_tiles.end(), other.tiles.begin(), other.tiles.end());
}

void FieldCache::find_goal(Field& field) {
  if (field.goal) return;
  const std::span<const GoalCell> cells = field.goal.emplace(field.router->passable(), field.goals).all();
  if (std::ranges::equal(cells, std::span(tables_.goal_cells.data() + field.goal_rows.first, field.goal_rows.count)))
    return;
  goal_rows_.give_back(field.goal_rows);
  field.goal_rows = goal_rows_.take(static_cast<std::uint32_t>(cells.size()));
  std::ranges::copy(cells, tables_.goal_cells.edit(field.goal_rows).begin());
}

void FieldCache::add_to_batch(Field& field, std::span<const int> tiles, FieldBatch& batch) {
  find_goal(field);
  for (std::size_t place = 0; place < tiles.size(); ++place) batch.tiles.push_back({tiles[place], rows_[place]});
  finish_batch_field(field.goal_rows, ground_tiles_.update(field.router, tiles), field.router->passable().connections(),
                     batch);
}

void FieldCache::find_tiles(Field& field, std::span<const Cell> starts) {
  find_goal(field);
  const GoalCells& goal = *field.goal;
  const PassableCells& passable = field.router->passable();
  crossed_.clear();
  if (std::cmp_equal(field.tiles.size(), passable.grid().tile_count())) starts = {};  // there are no more to find
  search_.begin(field.router->graph(), goal, std::nullopt);
  for (const Cell start : starts) {
    if (goal.can_be_reached(passable, start)) search_.add_tiles_from(start, crossed_);
  }
  const int on_routes = crossed_.size();
  crossed_.add_margin(passable.grid());
  for (int place = 0; place < on_routes; ++place) {
    for (const Seam& seam : passable.heights().seams_from(crossed_.tiles()[place]))
      crossed_.add(passable.grid().tile_of(seam.to));
  }
  for (const int tile : field.tiles) crossed_.add(tile);
}

void FieldCache::extend(Field& field) {
  const PassableCells& passable = field.router->passable();
  const bool rethinks = field.is_broken || field.may_go_further;
  if (field.wanted.empty() && field.wanted_tiles.empty() && !rethinks) return;
  const auto by_region = [&](Cell cell) { return region_of(passable, cell); };
  const auto sort_unique = [&](std::vector<Cell>& cells) {
    std::ranges::stable_sort(cells, {}, by_region);
    cells.erase(std::ranges::unique(cells, {}, by_region).begin(), cells.end());
  };
  sort_unique(field.wanted);
  field.served.insert(field.served.end(), field.wanted.begin(), field.wanted.end());
  sort_unique(field.served);
  // A large field that already has their tiles most likely reaches them, and can gain its new margin at leisure.
  const auto has_tile = [&](Cell cell) {
    return std::ranges::binary_search(field.tiles, passable.grid().tile_of(cell));
  };
  if (!rethinks && !field.is_unsolved && field.wanted_tiles.empty() && field.tiles.size() > budgets_.field_tiles / 4 &&
      std::ranges::all_of(field.wanted, has_tile)) {
    field.wanted.clear();
    field.is_rough = true;
    return;
  }
  find_tiles(field, rethinks || field.is_rough || refresh_.field == &field ? field.served : field.wanted);
  is_turn_kept_ = false;
  for (const int tile : std::exchange(field.wanted_tiles, {})) crossed_.add(tile);
  field.wanted.clear();

  const std::size_t tiles_before = field.tiles.size();
  for (const int tile : crossed_.tiles()) {
    if (tables_.field_directory[field.directory.first + tile] >= 0) continue;
    tables_.field_directory.edit(field.directory.first + tile) = static_cast<std::int32_t>(tile_rows_.take_one());
    field.tiles.push_back(tile);
    ++tile_count_;
  }
  std::ranges::sort(field.tiles);
  if (field.is_unsolved) budget_ += static_cast<std::int64_t>(tiles_before);  // it is charged once
  if (field.is_unsolved || field.is_broken || field.tiles.size() > tiles_before) mark_unsolved(field);
  field.may_go_further = false;
  --budget_;  // for the search
}

void FieldCache::mark_unsolved(Field& field) {
  if (refresh_.field == &field) drop_refresh();
  budget_ -= static_cast<std::int64_t>(field.tiles.size());
  field.is_unsolved = true;
  field.is_broken = field.is_rough = false;
  field.congestion_revision = routers_.ground().congestion().revision();
}

void FieldCache::free_tiles(Field& field) {
  for (const int tile : field.tiles) {
    std::int32_t& row = tables_.field_directory.edit(field.directory.first + tile);
    tile_rows_.give_back(static_cast<std::uint32_t>(row));
    row = -1;
  }
  tile_count_ -= field.tiles.size();
  field.tiles.clear();
}

void FieldCache::find_rows(const Field& field) {
  rows_.clear();
  for (const int tile : field.tiles) rows_.push_back(tables_.field_directory[field.directory.first + tile]);
}

void FieldCache::solve() {
  fields_.remove_if([&](Field& field) {
    if (field.users > 0) return false;
    if (refresh_.field == &field) drop_refresh();
    free_tiles(field);
    directory_rows_.give_back(field.directory);
    goal_rows_.give_back(field.goal_rows);
    return true;
  });
  ground_tiles_.sweep();
  clear(batch_, routers_.grid());
  for (Field& field : fields_) {
    if (!std::exchange(field.is_unsolved, false)) continue;
    find_rows(field);
    const PassableCells& passable = field.router->passable();
    add_to_batch(field, field.tiles, batch_);
    find_connections(passable, field.tiles, field.connections);
  }
  if (!batch_.fields.empty()) backend_.solve_fields(batch_);
  refresh();
}

// The tick on which a refresh takes effect depends on its count of tiles alone, never on the back end.
void FieldCache::refresh() {
  constexpr std::uint32_t kPartOfBudget = 12;
  for (int tiles = static_cast<int>(budgets_.field_tiles / kPartOfBudget) + 1; tiles > 0;) {
    if (refresh_.field == nullptr && !begin_refresh()) return;
    const int work = std::min(tiles, refresh_.work_left);
    tiles -= work;
    refresh_.work_left -= work;
    if (refresh_.work_left > 0) {
      backend_.continue_field(work);
    } else {
      end_refresh();
    }
  }
}

bool FieldCache::begin_refresh() {
  const Congestion& congestion = routers_.ground().congestion();
  Field* next = nullptr;
  for (Field& field : fields_) {
    if (field.congestion_revision != congestion.revision()) {
      field.is_rough = field.is_rough || std::ranges::any_of(field.tiles, [&](int tile) {
                         return congestion.revision_of(tile) > field.congestion_revision;
                       });
      field.congestion_revision = congestion.revision();
    }
    if (field.is_rough && (next == nullptr || field.turn < next->turn)) next = &field;
  }
  if (next == nullptr) return false;
  next->is_rough = false;
  next->turn = ++turns_;

  const PassableCells& passable = next->router->passable();
  find_tiles(*next, next->served);  // their best routes may now cross other tiles
  refresh_.field = next;
  refresh_.tiles = crossed_.tiles();
  std::ranges::sort(refresh_.tiles);
  refresh_.work_left = crossed_.size();
  rows_.resize(refresh_.tiles.size());
  for (std::int32_t& row : rows_) row = static_cast<std::int32_t>(tile_rows_.take_one());
  clear(refresh_.batch, passable.grid());
  add_to_batch(*next, refresh_.tiles, refresh_.batch);
  find_connections(passable, refresh_.tiles, refresh_.connections);
  backend_.begin_field(refresh_.batch);
  return true;
}

void FieldCache::end_refresh() {
  backend_.finish_field();
  Field& field = *std::exchange(refresh_.field, nullptr);
  free_tiles(field);
  field.tiles.swap(refresh_.tiles);
  field.connections.swap(refresh_.connections);
  tile_count_ += field.tiles.size();
  for (std::size_t place = 0; place < field.tiles.size(); ++place) {
    tables_.field_directory.edit(field.directory.first + field.tiles[place]) = refresh_.batch.tiles[place].row;
  }
}

void FieldCache::drop_refresh() {
  backend_.abandon_field();
  for (const BatchTile& tile : refresh_.batch.tiles) tile_rows_.give_back(static_cast<std::uint32_t>(tile.row));
  refresh_.field = nullptr;
}

}  // namespace droveway
