#include "host/routes/portal_graph.h"

#include <algorithm>
#include <numeric>

#include "host/routes/step_cost.h"

namespace droveway {

PortalGraph::PortalGraph(const PassableCells& passable, const Congestion* congestion, Others others, Workers& workers)
    : passable_(passable), congestion_(congestion), tiles_(passable.grid().tile_count()) {
  std::vector<int> all(tiles_.size());
  std::iota(all.begin(), all.end(), 0);
  update(all, others, workers);
}

std::span<const Connection> PortalGraph::exits_of(int tile) const {
  return std::ranges::equal_range(
      exits_, tile, {}, [&](const Connection& connection) { return passable_.grid().tile_of(connection.from); });
}

std::span<const std::uint32_t> PortalGraph::arrivals_of(int tile) const {
  return std::ranges::equal_range(arrivals_, tile, {},
                                  [&](std::uint32_t exit) { return passable_.grid().tile_of(exits_[exit].to); });
}

void PortalGraph::update(std::span<const int> tiles, Others others, Workers& workers) {
  if (tiles.empty()) return;
  exits_.clear();
  shortcuts_.clear();
  for (const Connection& connection : passable_.connections()) {
    if (!connection.is_portal) continue;
    exits_.push_back(connection);
    if (connection.link && connection.cost < least_walk(connection.from, connection.to))
      shortcuts_.push_back(connection);
  }
  arrivals_.resize(exits_.size());
  std::iota(arrivals_.begin(), arrivals_.end(), 0);
  std::ranges::stable_sort(arrivals_, {},
                           [&](std::uint32_t exit) { return passable_.grid().tile_of(exits_[exit].to); });
  workers.for_each(static_cast<int>(tiles.size()), [&](int index) { build_ways(tiles[index], others); });
  number_nodes();
  ++revision_;
}

std::span<const std::uint8_t> PortalGraph::take_up_weights(int tile, std::array<std::uint8_t, kTileCells>& buffer) {
  const std::vector<std::uint8_t>& own = passable_.tile(tile).weights;
  if (congestion_ == nullptr) return own;
  tiles_[tile].congestion_revision = congestion_->revision_of(tile);
  const std::uint8_t* prices = congestion_->weights(tile);
  if (prices == nullptr) return own;
  for (int cell = 0; cell < kTileCells; ++cell)
    buffer[cell] = combined_weight(own.empty() ? kPlainWeight : own[cell], prices[cell]);
  return buffer;
}

TileWays& PortalGraph::own_ways(int tile) {
  std::shared_ptr<TileWays>& ways = tiles_[tile].ways;
  if (ways.use_count() > 1) ways = std::make_shared<TileWays>(*ways);
  return *ways;
}

void PortalGraph::reprice_ways(int tile) {
  std::array<std::uint8_t, kTileCells> buffer;
  own_ways(tile).set_weights(take_up_weights(tile, buffer));
}

void PortalGraph::build_ways(int tile, Others others) {
  const PassableTile& cells = passable_.tile(tile);
  std::array<std::uint8_t, kTileCells> buffer;
  const std::span<const std::uint8_t> weights = take_up_weights(tile, buffer);
  TileWays::Layout layout{cells.steps, {weights.begin(), weights.end()}};
  for (const Portal& portal : cells.portals) layout.ends.push_back(portal.cell);
  for (const Connection& connection : exits_of(tile))
    layout.ends.push_back(static_cast<std::uint16_t>(local_index(connection.from)));
  for (const std::uint32_t exit : arrivals_of(tile))
    layout.ends.push_back(static_cast<std::uint16_t>(local_index(exits_[exit].to)));
  Tile& own = tiles_[tile];
  const auto twin =
      std::ranges::find_if(others, [&](const PortalGraph* other) { return other->ways(tile).layout() == layout; });
  if (twin != others.end()) {
    own.ways = (*twin)->tiles_[tile].ways;
  } else {
    own.ways = std::make_shared<TileWays>(std::move(layout));
  }
}

void PortalGraph::number_nodes() {
  const Grid& grid = passable_.grid();
  Node count = 0;
  for (Tile& tile : tiles_) {
    tile.first_node = count;
    count += tile.ways->end_count();
  }
  places_.resize(count);
  for (int tile = 0; tile < grid.tile_count(); ++tile) {
    const Cell first = grid.first_cell(tile);
    Node node = first_node(tile);
    for (const Portal& portal : passable_.tile(tile).portals) {
      const Cell cell = first + local_cell(portal.cell);
      const Cell beyond = cell + step_offset(portal.step);
      const Node twin = first_node(grid.tile_of(beyond)) + portal.twin;
      const std::uint32_t cost = passable_.has_weights()
                                     ? step_cost(portal.step, passable_.weight(cell), passable_.weight(beyond))
                                     : step_cost(portal.step);
      places_[node++] = {cell, tile, twin, cost, twin};
    }
    node += exits_of(tile).size();
    for (const std::uint32_t exit : arrivals_of(tile)) {
      const Connection& connection = exits_[exit];
      const int start = grid.tile_of(connection.from);
      const auto source = static_cast<Node>(first_node(start) + passable_.tile(start).portals.size() +
                                            (&connection - exits_of(start).data()));
      places_[source] = {.cell = connection.from, .tile = start, .target = node};
      places_[node++] = {connection.to, tile, source, connection.cost};
    }
  }
  for (int tile = 0; tile < grid.tile_count(); ++tile) point_at_ways(tile);
}

void PortalGraph::point_at_ways(int tile) {
  for (int end = 0; end < ways(tile).end_count(); ++end) {
    Place& place = places_[first_node(tile) + end];
    place.first_of_tile = first_node(tile);
    place.ways = ways(tile).ways_from(end);
  }
}

void PortalGraph::reprice(int most, Workers& workers) {
  if (congestion_ == nullptr || priced_revision_ == congestion_->revision()) return;
  const auto count = static_cast<int>(tiles_.size());
  repriced_.clear();
  for (int looked = 0; looked < count && std::ssize(repriced_) < most; ++looked) {
    const int tile = next_to_reprice_;
    next_to_reprice_ = (tile + 1) % count;
    if (tiles_[tile].congestion_revision != congestion_->revision_of(tile)) repriced_.push_back(tile);
  }
  if (std::ssize(repriced_) < most) priced_revision_ = congestion_->revision();
  workers.for_each(static_cast<int>(repriced_.size()), [&](int index) { reprice_ways(repriced_[index]); });
  for (const int tile : repriced_) point_at_ways(tile);
  if (!repriced_.empty()) ++revision_;
}

const Connection* PortalGraph::connection_from(Node node) const {
  const int tile = places_[node].tile;
  const std::size_t portals = passable_.tile(tile).portals.size();
  const std::size_t end = node - first_node(tile);
  return end < portals ? nullptr : &exits_of(tile)[end - portals];
}

std::uint32_t PortalGraph::least_walk(Cell a, Cell b) const {
  return octile_cost(a, b) * passable_.lightest_weight() / kPlainWeight;
}

std::uint32_t PortalGraph::least_by_shortcut(Cell from) const {
  std::uint32_t least = kUnreached;
  for (const Connection& connection : shortcuts_)
    least = std::min(least, least_walk(from, connection.from) + connection.cost);
  return least;
}

}  // namespace droveway
