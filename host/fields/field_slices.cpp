// Solves a field over several ticks: finds its tiles, fills them, solves them, and swaps them in. The tick on which
// each of those happens depends on counts alone, never on the back end.

#include <algorithm>
#include <utility>

#include "host/fields/field_batch.h"
#include "host/fields/field_cache.h"

namespace droveway {

void FieldCache::solve_in_slices() {
  constexpr int kPartForRefresh = 12;
  constexpr int kFilledPerSolved = 4;
  const auto whole = static_cast<int>(std::min(budgets_.field_tiles, 1U << 24U));
  int nodes = search_nodes();
  int to_fill = kFilledPerSolved * whole;
  int for_awaited = static_cast<int>(std::clamp<std::int64_t>(budget_, (whole + 1) / 2, whole));
  int for_refresh = whole / kPartForRefresh + 1;
  if (slices_.field != nullptr && !slices_.field->is_awaited &&
      (slices_.field->users == 0 || next_for_slices(true) != nullptr)) {
    slices_.field->is_rough = true;
    drop_slices();
  }
  for (bool goes_on = slices_.field != nullptr;; goes_on = false) {
    if (!goes_on) {
      Field* next = next_for_slices(true);
      if (next == nullptr && for_refresh > 0) next = next_for_slices(false);
      if (next == nullptr || for_awaited <= 0 || nodes <= 0) return;
      begin_slices(*next);
    }
    if (slices_.phase == Slices::Phase::kFinding && !find_slice(nodes)) return;
    const int could_fill = to_fill;
    if (slices_.phase == Slices::Phase::kFilling && !fill_slice(to_fill)) return;
    for_awaited = std::max(for_awaited - (could_fill - to_fill) / kFilledPerSolved, 0);
    if (!solve_slice(slices_.field->is_awaited ? for_awaited : for_refresh)) return;
    end_slices();
  }
}

Field* FieldCache::next_for_slices(bool is_due) {
  const Congestion& congestion = routers_.ground().congestion();
  Field* next = nullptr;
  for (Field& field : fields_) {
    if (field.users == 0) continue;
    if (!is_due && field.congestion_revision != congestion.revision()) {
      field.is_rough = field.is_rough || std::ranges::any_of(field.tiles, [&](int tile) {
                         return congestion.revision_of(tile) > field.congestion_revision;
                       });
      field.congestion_revision = congestion.revision();
    }
    if ((is_due ? field.is_due : field.is_rough) && (next == nullptr || field.turn < next->turn)) next = &field;
  }
  return next;
}

void FieldCache::begin_slices(Field& field) {
  field.is_rough = field.is_due = false;
  field.congestion_revision = routers_.ground().congestion().revision();
  field.turn = ++turns_;
  slices_.field = &field;
  slices_.phase = Slices::Phase::kFinding;
  const bool is_whole_map = !field.is_borrowed && std::cmp_equal(field.tiles.size(), routers_.grid().tile_count());
  slices_.coverage.begin(goal_of(field), is_whole_map ? std::span<const Cell>() : field.served);
}

bool FieldCache::find_slice(int& nodes) {
  if (!slices_.coverage.advance(nodes)) return false;
  nodes -= kNodesPerTile;
  slices_.coverage.end();
  Field& field = *slices_.field;
  add_own_tiles(field, slices_.coverage.tiles());
  field.wanted_tiles.clear();
  slices_.tiles = slices_.coverage.tiles().tiles();
  std::ranges::sort(slices_.tiles);
  expect_tiles(slices_.tiles.size());
  slices_.goal = goal_of(field);
  slices_.goal_rows = rows_.store(slices_.goal->cells);
  slices_.phase = Slices::Phase::kFilling;
  return true;
}

// Tiles that this tick's edits have changed are filled again, since both ends of a step must agree on it.
bool FieldCache::fill_slice(int& tiles) {
  const std::shared_ptr<Router>& router = slices_.field->router;
  const std::span<const int> filled = std::span(slices_.tiles).first(slices_.rows.size());
  clear(batch_, routers_.grid());
  for (const int tile : router->edits().changed.tiles()) {
    const auto found = std::ranges::lower_bound(filled, tile);
    if (found != filled.end() && *found == tile) batch_.tiles.push_back({tile, slices_.rows[found - filled.begin()]});
  }
  std::ranges::sort(batch_.tiles, {}, &BatchTile::tile);
  for (; slices_.rows.size() < slices_.tiles.size() && tiles > 0; --tiles) {
    batch_.tiles.push_back({slices_.tiles[slices_.rows.size()], rows_.take()});
    slices_.rows.push_back(batch_.tiles.back().row);
  }
  if (!batch_.tiles.empty()) {
    std::int32_t ground = 0;
    for (const BatchTile& tile : batch_.tiles) ground = ground_tiles_.update(router, {&tile.tile, 1});
    finish_batch_field(slices_.goal_rows, ground, {}, batch_);
    backend_.fill_field(batch_);
  }
  if (slices_.rows.size() < slices_.tiles.size()) return false;
  find_connections(*slices_.field, slices_.tiles, slices_.connections);
  slices_.work_left = static_cast<int>(slices_.tiles.size());
  begin_solving();
  return true;
}

void FieldCache::begin_solving() {
  slices_.phase = Slices::Phase::kSolving;
  clear(slices_.batch, routers_.grid());
  for (std::size_t place = 0; place < slices_.tiles.size(); ++place)
    slices_.batch.tiles.push_back({slices_.tiles[place], slices_.rows[place]});
  finish_batch_field(slices_.goal_rows, kFilledIn, slices_.connections, slices_.batch);
  if (!slices_.tiles.empty()) backend_.begin_field(slices_.batch);
}

bool FieldCache::solve_slice(int& tiles) {
  const int work = std::min(tiles, slices_.work_left);
  tiles -= std::max(work, 1);
  slices_.work_left -= work;
  if (slices_.work_left == 0) return true;
  if (work > 0) backend_.continue_field(work);
  return false;
}

void FieldCache::end_slices() {
  backend_.finish_field();
  Field& field = *slices_.field;
  for (const int tile : field.tiles) rows_.set(field, tile, kUncoveredTile);
  for (const BatchTile& tile : slices_.batch.tiles) rows_.set(field, tile.tile, tile.row);
  slices_.rows.clear();
  field.tiles.swap(slices_.tiles);
  field.connections.swap(slices_.connections);
  field.is_borrowed = false;
  field.is_in_debt = field.is_in_debt && field.is_rough;
  field.is_awaited = field.is_due;
  // If it is due again, those who have gone beyond its tiles meanwhile go on waiting.
  std::erase_if(field.awaited_tiles, [&](int tile) {
    if (!field.is_awaited && rows_.at(field, tile) == kAwaitedTile) rows_.set(field, tile, kUncoveredTile);
    return rows_.at(field, tile) != kAwaitedTile;
  });
  drop_slices();
}

void FieldCache::drop_slices() {
  backend_.abandon_field();
  for (const std::int32_t row : slices_.rows) rows_.give_back(row);
  slices_.rows.clear();
  rows_.give_back(std::exchange(slices_.goal_rows, {}));
  slices_.goal.reset();
  slices_.coverage.end();
  slices_.field = nullptr;
}

}  // namespace droveway
