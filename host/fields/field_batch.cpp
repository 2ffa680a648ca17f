#include "host/fields/field_batch.h"

#include <algorithm>
#include <limits>

namespace droveway {

void clear(FieldBatch& batch, const Grid& grid) {
  batch.grid = grid;
  batch.tiles.clear();
  batch.fields.clear();
  batch.links.clear();
  batch.quarry.reset();
}

void find_connections(const PassableCells& passable, std::span<const int> tiles, std::vector<Connection>& connections) {
  connections.clear();
  for (const Connection& connection : passable.connections()) {
    if (std::ranges::binary_search(tiles, passable.grid().tile_of(connection.from))) connections.push_back(connection);
  }
}

void finish_batch_field(Range goal_cells, std::int32_t ground, std::span<const Connection> connections,
                        FieldBatch& batch) {
  const Grid& grid = batch.grid;
  const std::uint32_t first =
      batch.fields.empty() ? 0 : batch.fields.back().tiles.first + batch.fields.back().tiles.count;
  batch.fields.push_back({{first, static_cast<std::uint32_t>(batch.tiles.size() - first)}, goal_cells, ground});
  const auto place_of = [&](int tile) {
    const auto found =
        std::ranges::lower_bound(batch.tiles.begin() + first, batch.tiles.end(), tile, {}, &BatchTile::tile);
    return found != batch.tiles.end() && found->tile == tile ? static_cast<int>(found - batch.tiles.begin()) : -1;
  };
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

}  // namespace droveway
