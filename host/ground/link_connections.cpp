#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "host/ground/passable_cells.h"
#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {

std::optional<Cell> landing_at(const PassableCells& passable, Spot point) {
  const Grid& grid = passable.grid();
  const Ground& ground = passable.ground();
  std::optional<Cell> best;
  float nearest = passable.sweep_radius() + 1.5F * grid.cell_size;
  const Box around = widened(Box{point, point}, nearest);
  for_tiles_in(grid, around, [&](int tile) {
    for_cells_in(grid, tile, around, [&](Cell cell) {
      const Spot centre = ground.heights().centre(cell);
      const Vec2 offset = centre - point;
      if (length(offset) >= nearest || !passable.is_open(cell) || !(passable.point_of(cell) == centre)) return;
      const Spot off_the_wall = ground.heights().walked(point, point + capped(offset, 20 * kWallSlop));
      if (!ground.is_clear(off_the_wall, centre, kWallSlop, passable.heeds())) return;
      nearest = length(offset);
      best = cell;
    });
  });
  return best;
}

void add_beside(const PassableCells& passable, Connection connection, std::size_t first,
                std::vector<Connection>& connections) {
  // A search sees one connection in this many, and the route then shifts to the best.
  constexpr int kConnectionsPerPortal = 8;
  const Grid& grid = passable.grid();
  const auto regions_of = [&](const Connection& each) {
    return std::tuple(grid.tile_of(each.from), passable.region(each.from), grid.tile_of(each.to),
                      passable.region(each.to));
  };
  const bool follows = connections.size() > first && regions_of(connections.back()) == regions_of(connection);
  if (connection.from == connection.to || (follows && connections.back().from == connection.from)) return;
  connection.is_portal = !follows || (connections.size() - first) % kConnectionsPerPortal == 0;
  connections.push_back(connection);
}

namespace {

void add_connections(const PassableCells& passable, const Connection& pattern, Spot from, Spot to, float width,
                     std::vector<Connection>& connections) {
  const Grid& grid = passable.grid();
  const int count = static_cast<int>(width / grid.cell_size) + 1;
  const std::size_t first = connections.size();
  for (int index = 0; index < count; ++index) {
    const Vec2 aside = left_of(unit(to - from)) * (static_cast<float>(2 * index + 1 - count) * grid.cell_size / 2);
    const std::optional<Cell> start = landing_at(passable, passable.heights().walked(from, from + aside));
    const std::optional<Cell> end =
        start ? landing_at(passable, passable.heights().walked(to, to + aside)) : std::nullopt;
    if (end) add_beside(passable, {*start, *end, pattern.cost, pattern.link}, first, connections);
  }
}

}  // namespace

std::vector<Connection> find_connections(const PassableCells& passable, LinkId id, const Link& link) {
  if (link.off || (link.open_to >> passable.traveller().faction & 1U) == 0) return {};
  const float cells = passable.ground().cost_of(link) / passable.grid().cell_size;
  const Connection pattern{.cost = static_cast<std::uint32_t>(std::max(cells * kCellCost, 1.0F)), .link = id};
  std::vector<Connection> connections;
  const auto [from, to] = passable.ground().ends_of(link);
  add_connections(passable, pattern, from, to, link.width, connections);
  if (!link.one_way) add_connections(passable, pattern, to, from, link.width, connections);
  return connections;
}

}  // namespace droveway
