#include "host/fields/field_cache.h"

#include <algorithm>
#include <utility>

#include "host/fields/field_batch.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

bool meets(const TileSet& set, std::span<const int> sorted_tiles) {
  return std::ranges::any_of(set.tiles(), [&](int tile) { return std::ranges::binary_search(sorted_tiles, tile); });
}

auto region_of(const PassableCells& passable, Cell cell) {
  return std::pair(passable.grid().tile_of(cell), passable.region(cell));
}

// Moves the cells that are wanted to those that are served, and keeps one for each region in both.
void promise_wanted(Field& field) {
  const auto by_region = [&](Cell cell) { return region_of(field.router->passable(), cell); };
  const auto keep_one_each = [&](std::vector<Cell>& cells) {
    if (!std::ranges::is_sorted(cells, {}, by_region)) std::ranges::stable_sort(cells, {}, by_region);
    cells.erase(std::ranges::unique(cells, {}, by_region).begin(), cells.end());
  };
  keep_one_each(field.wanted);
  const auto old_end = field.served.insert(field.served.end(), field.wanted.begin(), field.wanted.end());
  const auto by_tile = [&](Cell cell) { return field.router->passable().grid().tile_of(cell); };
  std::ranges::inplace_merge(field.served, old_end, {}, by_tile);
  keep_one_each(field.served);
}

}  // namespace

FieldCache::FieldCache(Routers& routers, Destinations& destinations, Backend& backend, const Budgets& budgets)
    : routers_(routers),
      destinations_(destinations),
      backend_(backend),
      budgets_(budgets),
      ground_tiles_(backend.tables()),
      rows_(backend.tables(), routers.grid()),
      coverage_(routers.grid()),
      slices_(routers.grid()),
      next_(backend, kForOrders, routers.grid(), rows_, ground_tiles_) {}

int FieldCache::search_nodes() const {
  return static_cast<int>(std::clamp(budgets_.field_tiles, 64U, 1U << 24U)) * kNodesPerTile;
}

void FieldCache::note_edits(Field& field) {
  const Router::Edits& edits = field.router->edits();
  const bool is_next = slices_.field == &field;
  // Until they are all filled, the next version's tiles keep up with edits. Which tiles it needs may not.
  const bool is_too_late = is_next && next_.is_solving();
  const std::vector<int>& tiles = is_next && slices_.has_tiles ? next_.tiles() : field.tiles;
  field.is_broken = field.is_broken || meets(edits.major, tiles);
  field.may_go_further = field.may_go_further || !edits.shortening.empty();
  field.is_rough = field.is_rough || ((!is_next || is_too_late) && meets(edits.changed, tiles));
  if (field.goal && field.goal->cells.may_change(field.router->passable(), routers_.rebuilt())) field.goal.reset();
}

void FieldCache::begin_tick(std::uint64_t tick) {
  tick_ = tick;
  budget_ = std::min<std::int64_t>(budget_, 0) + budgets_.field_tiles;
  tiles_in_use_ = 0;
  unready_count_ = 0;
  for (Field& field : fields_) {
    note_edits(field);
    if (field.users == 0) continue;
    tiles_in_use_ += field.is_unready() ? budgets_.field_tiles : field.tiles.size();
    unready_count_ += field.is_unready() ? 1 : 0;
  }
  const bool had_budget = budget_ > 0;
  // A mended field goes to the back, so that edits on every tick starve none.
  auto field = fields_.begin();
  for (std::size_t left = fields_.size(); left > 0 && budget_ > 0; --left) {
    const auto current = field++;
    if (current->users == 0 || (!current->is_broken && !current->may_go_further)) continue;
    extend(*current, false);
    fields_.splice(fields_.end(), fields_, current);
  }
  is_turn_kept_ = had_budget;
}

bool FieldCache::has_field(const Goals& goals) const {
  const auto [first, last] = by_goals_.equal_range(hash_of(goals));
  return std::any_of(first, last, [&](const auto& entry) { return entry.second->goals == goals; });
}

std::uint32_t FieldCache::coarse_directory() {
  if (!coarse_directory_) coarse_directory_ = rows_.take_directory(kAwaitedTile);
  return coarse_directory_->first;
}

Field& FieldCache::insert(Field field) {
  field.directory = rows_.take_directory(kUncoveredTile);
  Field& kept = fields_.emplace_back(std::move(field));
  by_goals_.emplace(hash_of(kept.goals), &kept);
  return kept;
}

Field* FieldCache::acquire(const std::shared_ptr<Router>& router, const Goals& goals) {
  const auto [first, last] = by_goals_.equal_range(hash_of(goals));
  const auto known = std::find_if(
      first, last, [&](const auto& entry) { return entry.second->router == router && entry.second->goals == goals; });
  Field& field = known != last ? *known->second : insert({router, goals});
  ++field.users;
  return &field;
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

void FieldCache::take_over(Field& field, Field& other) {
  if (&field == &other) return;
  field.forerunner = &other;
  other.is_outrun = true;
}

const std::shared_ptr<const Destination>& FieldCache::goal_of(Field& field) {
  if (!field.goal) field.goal = destinations_.find(field.router, field.goals);
  return field.goal;
}

// A field that has been extended in this tick is extended only once more, for all that came after.
void FieldCache::extend(Field& field, bool is_urgent) {
  if (!field.is_unsolved) extend_now(field, is_urgent);
}

void FieldCache::extend_now(Field& field, bool is_urgent) {
  const bool rethinks = field.is_broken || field.may_go_further;
  if (field.wanted.empty() && field.wanted_tiles.empty() && !rethinks) return;
  promise_wanted(field);
  const bool is_large = field.tiles.size() > budgets_.field_tiles;
  const auto has_tile = [&](Cell cell) {
    return std::ranges::binary_search(field.tiles, routers_.grid().tile_of(cell));
  };
  // A field that already has their tiles most likely reaches them. If solving it is dear, it gains its new margin at
  // leisure.
  const bool can_wait = (field.may_go_further ? is_large : field.tiles.size() > budgets_.field_tiles / 4) &&
                        !field.is_broken && !field.is_unsolved && field.wanted_tiles.empty() &&
                        std::ranges::all_of(field.wanted, has_tile);
  const bool may_try = !is_large && !field.is_awaited && field.wanted_tiles.size() <= budgets_.field_tiles &&
                       (is_urgent || field.is_unsolved || can_solve_at_once());
  if (can_wait) {
    field.is_rough = true;
    field.is_in_debt = field.is_in_debt || !field.wanted.empty();
  } else if (!may_try || !grow_at_once(field, rethinks)) {
    await(field, is_urgent);
  }
  field.wanted.clear();
  field.is_broken = field.may_go_further = false;
}

// A refresh gives way to every field that is due, so it may never come.
void FieldCache::note_stray(Field& field) {
  if (field.is_in_debt) await(field, false);
}

void FieldCache::add_own_tiles(Field& field, TileSet& tiles) {
  for (const int tile : field.wanted_tiles) tiles.add(tile);
  if (field.is_borrowed) return;
  for (const int tile : field.tiles) tiles.add(tile);
}

bool FieldCache::grow_at_once(Field& field, bool rethinks) {
  const bool is_whole_map = std::cmp_equal(field.tiles.size(), routers_.grid().tile_count());
  const bool for_all = rethinks || field.is_rough || slices_.field == &field;
  coverage_.begin(goal_of(field), is_whole_map ? std::span<const Cell>() : (for_all ? field.served : field.wanted));
  int nodes = search_nodes();
  const bool is_found = coverage_.advance(nodes);
  coverage_.end();
  budget_ -= 1 + (search_nodes() - nodes) / kNodesPerTile;
  is_turn_kept_ = false;
  TileSet& tiles = coverage_.tiles();
  add_own_tiles(field, tiles);
  if (!is_found || std::cmp_greater(tiles.size(), budgets_.field_tiles)) return false;

  field.wanted_tiles.clear();
  const std::size_t added = tiles.size() - field.tiles.size();
  if (added == 0 && !field.is_broken) return true;
  if (slices_.field == &field) drop_slices();
  budget_ -= static_cast<std::int64_t>(field.is_unsolved ? added : tiles.tiles().size());
  tiles_in_use_ += added;
  field.tiles = tiles.tiles();
  std::ranges::sort(field.tiles);
  field.is_unsolved = true;
  field.is_rough = field.is_in_debt = false;
  field.congestion_revision = routers_.ground().congestion().revision();
  return true;
}

void FieldCache::await(Field& field, bool is_urgent) {
  if (!field.is_awaited && slices_.field == &field) drop_slices();  // it was only a refresh
  if (!field.is_due || is_urgent) field.turn = is_urgent ? 0 : ++turns_;
  const bool was_unready = field.is_unready();
  field.is_awaited = field.is_due = true;
  field.is_in_debt = false;
  if (field.tiles.empty() && field.forerunner != nullptr && !field.forerunner->is_unsolved) {
    rows_.lend(*field.forerunner, field);
    field.is_borrowed = true;
  }
  if (field.is_unready() && !was_unready) {
    ++unready_count_;
    tiles_in_use_ += budgets_.field_tiles;
  }
  const Grid& grid = routers_.grid();
  for (const Cell cell : field.wanted) {
    for (int step = 0; step <= kSteps; ++step) {
      const int tile = step < kSteps ? grid.tile_beside(grid.tile_of(cell), step) : grid.tile_of(cell);
      if (tile < 0 || rows_.at(field, tile) != kUncoveredTile) continue;
      rows_.set(field, tile, kAwaitedTile);
      field.awaited_tiles.push_back(tile);
    }
  }
}

void FieldCache::evict() {
  constexpr std::size_t kMostIdle = 64;
  const auto remove = [&](Field& field) {
    if (slices_.field == &field) drop_slices();
    rows_.remove(field);
    const auto [first, last] = by_goals_.equal_range(hash_of(field.goals));
    by_goals_.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == &field; }));
    return true;
  };
  std::size_t idle = 0;
  std::size_t tiles = 0;
  fields_.remove_if([&](Field& field) {
    field.forerunner = nullptr;
    field.wanted.clear();  // by agents that went on to another field
    if (field.users > 0) {
      field.last_used = tick_;
    } else if (field.is_outrun || field.is_unsolved || field.is_awaited || field.is_broken || field.may_go_further ||
               !routers_.is_present(field.router->passable().size())) {
      return remove(field);
    }
    idle += field.users == 0 ? 1 : 0;
    tiles += field.tiles.size();
    return false;
  });
  for (; idle > kMostIdle || (idle > 0 && tiles > budgets_.field_cache_tiles); --idle) {
    const auto oldest = std::ranges::min_element(
        fields_, {}, [](const Field& field) { return std::pair(field.users > 0, field.last_used); });
    tiles -= oldest->tiles.size();
    remove(*oldest);
    fields_.erase(oldest);
  }
}

// Growing the table holds it twice over for a moment, so that is best done once, for all the fields in line.
void FieldCache::expect_tiles(std::size_t count) {
  const std::size_t in_line = std::min<std::size_t>(count * unready_count_, budgets_.field_cache_tiles);
  rows_.expect(std::max(count, in_line));
}

void FieldCache::solve_at_once() {
  clear(batch_, routers_.grid());
  for (Field& field : fields_) {
    if (!std::exchange(field.is_unsolved, false)) continue;
    expect_tiles(field.tiles.size());
    for (const int tile : field.tiles) batch_.tiles.push_back({tile, rows_.own(field, tile)});
    find_connections(field.router->passable(), field.tiles, field.connections);
    finish_batch_field(rows_.store(goal_of(field)->cells), ground_tiles_.update(field.router, field.tiles),
                       field.connections, batch_);
  }
  if (!batch_.fields.empty()) backend_.solve_fields(batch_);
  for (const BatchField& field : batch_.fields) rows_.give_back(field.goal_cells);
}

void FieldCache::solve() {
  for (Field& field : fields_) {
    if (field.is_unsolved && field.users > 0) extend_now(field, false);
  }
  evict();
  ground_tiles_.sweep();
  solve_at_once();
  solve_in_slices();
  if (slices_.field == nullptr) rows_.trim();
}

}  // namespace droveway
