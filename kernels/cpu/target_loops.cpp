#include "kernels/cpu/target_loops.h"

#include <algorithm>

#include "kernels/stages/quarry.h"
#include "kernels/stages/targets.h"

namespace droveway {

void note_all_factions(const TickView& view, int first, int end) {
  static_assert(kChunk % kSlotsPerWord == 0);
  for (int slot = first; slot < end; slot += kSlotsPerWord) note_factions(view, slot / kSlotsPerWord);
}

void choose_targets(const TickView& view, int first, int end, Shortlist& noticed) {
  constexpr int kAhead = 16;  // sorted order jumps about in the tables
  noticed.count = 0;
  for (int slot = first; slot < end; ++slot) {
    const Handle later = view.handles[std::min(slot + kAhead, end - 1)];
    __builtin_prefetch(view.conducts + later);
    __builtin_prefetch(view.reactions + later);
    __builtin_prefetch(view.states + later);
    __builtin_prefetch(&view.traits[later].faction);
    if (choose_target(view, slot)) noticed.offsets[noticed.count++] = static_cast<std::uint16_t>(slot - first);
  }
}

void find_all_sides(const Grid& grid, const Quarry& quarry, Tables& tables, std::vector<Sides>& sides) {
  const QuarryView view = quarry_view(grid, quarry, tables);
  sides.assign(grid.tiles_per_floor(), {});
  for (int agent = 0; agent < view.handle_count; ++agent) note_side(view, agent, sides.data());
}

void mark_all_quarry(const FieldBatch& batch, Tables& tables) {
  tables.quarry_tiles.reserve(tables.field_tiles.capacity());
  tables.quarry_tiles.grow_to(batch.rows_needed());
  const QuarryView view = quarry_view(batch.grid, *batch.quarry, tables);
  for (const BatchTile& tile : batch.tiles) std::ranges::fill(view.quarry_tiles[tile.row].agents, kNobody);
  for (int agent = 0; agent < view.handle_count; ++agent)
    mark_quarry(view, batch.tiles.data(), static_cast<int>(batch.tiles.size()), agent);
}

}  // namespace droveway
