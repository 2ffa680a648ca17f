// Chooses the field that is solved over several ticks, finds its tiles, and paces the work.

#include <algorithm>
#include <utility>

#include "host/fields/field_cache.h"

namespace droveway {

void FieldCache::solve_in_slices() {
  constexpr int kPartForRefresh = 12;
  constexpr int kFilledPerSolved = SlicedField::kFilledPerSolved;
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
    if (!slices_.has_tiles && !find_slice(nodes)) return;
    const int could_fill = to_fill;
    if (!next_.fill(slices_.field->router, to_fill)) return;
    for_awaited = std::max(for_awaited - (could_fill - to_fill) / kFilledPerSolved, 0);
    if (!next_.solve(slices_.field->is_awaited ? for_awaited : for_refresh)) return;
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
  slices_.has_tiles = false;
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
  const std::vector<int>& tiles = slices_.coverage.tiles().tiles();
  expect_tiles(tiles.size());
  slices_.goal = goal_of(field);
  next_.begin(tiles, slices_.goal->cells);
  slices_.has_tiles = true;
  return true;
}

void FieldCache::end_slices() {
  Field& field = *slices_.field;
  next_.hand_to(field);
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
  next_.drop();
  slices_.goal.reset();
  slices_.coverage.end();
  slices_.field = nullptr;
}

}  // namespace droveway
