#include "host/fields/field_batch.h"

#include <algorithm>
#include <limits>

namespace droveway {
namespace {

void fill(const PassableCells& passable, int tile, std::span<const GoalCell> goal, FieldTile& cells) {
  const PassableTile& ground = passable.tile(tile);
  const std::uint8_t* prices = passable.ground().congestion().weights(tile);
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

template <class HasGoal>
void join(const Grid& grid, std::span<const Connection> connections, std::span<const int> tiles,
          std::span<const std::int32_t> rows, const HasGoal& has_goal, FieldBatch& batch) {
  const auto first = static_cast<std::int32_t>(batch.tiles.size());
  const auto place_of = [&](int tile) {
    const auto found = std::ranges::lower_bound(tiles, tile);
    return found != tiles.end() && *found == tile ? first + static_cast<std::int32_t>(found - tiles.begin()) : -1;
  };
  batch.fields.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(tiles.size())});
  for (std::size_t place = 0; place < tiles.size(); ++place) {
    const int tile = tiles[place];
    PendingTile& pending = batch.tiles.emplace_back(PendingTile{.row = rows[place], .has_goal = has_goal(place)});
    for (int step = 0; step < kSteps; ++step) pending.beside[step] = place_of(grid.tile_beside(tile, step));
  }
  for (const Connection& connection : connections) {
    const int from = place_of(grid.tile_of(connection.from));
    const int to = place_of(grid.tile_of(connection.to));
    const auto choice = &connection - connections_from(connections, grid, connection.from).data();
    if (from < 0 || to < 0 || choice > std::numeric_limits<std::int8_t>::max()) continue;
    FieldLink& link =
        batch.links.emplace_back(FieldLink{static_cast<std::uint32_t>(from * kTileCells + local_index(connection.from)),
                                           static_cast<std::uint32_t>(to * kTileCells + local_index(connection.to)),
                                           connection.cost, kByLink, static_cast<std::int8_t>(choice)});
    if (connection.link) continue;
    const Vec2 heading = unit(as_vector(connection.to) - as_vector(connection.from)) * 127.4F;
    link.heading_x = static_cast<std::int8_t>(heading.x);
    link.heading_y = static_cast<std::int8_t>(heading.y);
  }
}

}  // namespace

void clear(FieldBatch& batch) {
  batch.tiles.clear();
  batch.fields.clear();
  batch.links.clear();
}

void add_to_batch(const PassableCells& passable, const GoalCells& goal, std::span<const int> tiles,
                  std::span<const std::int32_t> rows, Table<FieldTile>& cells, FieldBatch& batch) {
  if (!rows.empty()) cells.grow_to(std::ranges::max(rows) + 1);
  for (std::size_t place = 0; place < tiles.size(); ++place) {
    fill(passable, tiles[place], goal.in_tile(tiles[place]), cells.edit(static_cast<std::uint32_t>(rows[place])));
  }
  const auto has_goal = [&](std::size_t place) { return !goal.in_tile(tiles[place]).empty(); };
  join(passable.grid(), passable.connections(), tiles, rows, has_goal, batch);
}

void add_filled_to_batch(const Grid& grid, std::span<const Connection> connections, std::span<const int> tiles,
                         std::span<const std::int32_t> rows, const Table<FieldTile>& cells, FieldBatch& batch) {
  const auto has_goal = [&](std::size_t place) {
    return std::ranges::count(cells[rows[place]].cells, kGoalWeight, &FieldCell::weight) > 0;
  };
  join(grid, connections, tiles, rows, has_goal, batch);
}

}  // namespace droveway
