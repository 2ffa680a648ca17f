#include "host/world/field_batch.h"

#include <algorithm>
#include <limits>

namespace droveway {
namespace {

void fill(const Passage& passage, int tile, std::span<const GoalCell> goal, FieldTile& cells) {
  const PassageTile& ground = passage.tile(tile);
  const std::uint8_t* prices = passage.ground().congestion().weights(tile);
  for (int index = 0; index < kTileCells; ++index) {
    const std::uint8_t weight = combined_weight(ground.weights.empty() ? kPlainWeight : ground.weights[index],
                                                prices != nullptr ? prices[index] : kPlainWeight);
    cells.cells[index] = {.steps = ground.steps[index], .weight = weight};
  }
  for (const GoalCell& end : goal) {
    cells.cells[end.cell].cost = end.cost;
    cells.cells[end.cell].weight = kGoalWeight;
  }
}

}  // namespace

void clear(FieldBatch& batch) {
  batch.tiles.clear();
  batch.fields.clear();
  batch.links.clear();
}

void add_to_batch(const Passage& passage, const GoalCells& goal, std::span<const int> tiles,
                  std::span<const std::int32_t> rows, Table<FieldTile>& cells, FieldBatch& batch) {
  const Grid& grid = passage.grid();
  const auto first = static_cast<std::int32_t>(batch.tiles.size());
  const auto place_of = [&](int tile) {
    const auto found = std::ranges::lower_bound(tiles, tile);
    return found != tiles.end() && *found == tile ? first + static_cast<std::int32_t>(found - tiles.begin()) : -1;
  };
  batch.fields.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(tiles.size())});
  for (std::size_t place = 0; place < tiles.size(); ++place) {
    const int tile = tiles[place];
    PendingTile& pending =
        batch.tiles.emplace_back(PendingTile{.row = rows[place], .has_goal = !goal.in_tile(tile).empty()});
    for (int step = 0; step < kSteps; ++step) pending.beside[step] = place_of(grid.tile_beside(tile, step));
    fill(passage, tile, goal.in_tile(tile), cells.edit(static_cast<std::uint32_t>(pending.row)));
  }
  for (const Lane& lane : passage.lanes()) {
    const int from = place_of(grid.tile_of(lane.from));
    const int to = place_of(grid.tile_of(lane.to));
    const auto choice = &lane - lanes_from(passage.lanes(), grid, lane.from).data();
    if (from < 0 || to < 0 || choice > std::numeric_limits<std::int8_t>::max()) continue;
    batch.links.push_back({static_cast<std::uint32_t>(from * kTileCells + local_index(lane.from)),
                           static_cast<std::uint32_t>(to * kTileCells + local_index(lane.to)), lane.cost,
                           static_cast<std::int8_t>(choice)});
  }
}

}  // namespace droveway
