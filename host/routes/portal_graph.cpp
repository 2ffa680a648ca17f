#include "host/routes/portal_graph.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>
#include <utility>

#include "host/routes/step_cost.h"

namespace droveway {

PortalGraph::PortalGraph(const PassableCells& passable, const Congestion* congestion, Others others, Workers& workers)
    : passable_(passable), congestion_(congestion), tiles_(passable.grid().tile_count()) {
  PassableChange all{.tiles = std::vector<int>(tiles_.size()), .connections = true};
  std::iota(all.tiles.begin(), all.tiles.end(), 0);
  std::size_t portals = 0;
  for (const int tile : all.tiles) portals += std::bit_ceil(passable.portals(tile).size());
  places_.reserve(portals + portals / 8);
  update(all, others);
  if (congestion_ != nullptr) priced_revision_ = congestion_->revision();
  // Left for later, all this would fall on the first searches. Steps take the most memory, and most travellers after
  // the first need few that are their own.
  const TileWays::Detail detail = others.empty() ? TileWays::Detail::kWhole : TileWays::Detail::kCosts;
  workers.for_each(static_cast<int>(tiles_.size()), [&](int tile) { ways(tile).need(detail); });
}

std::span<const Connection> PortalGraph::exits_of(int tile) const {
  return std::ranges::equal_range(
      exits_, tile, {}, [&](const Connection& connection) { return passable_.grid().tile_of(connection.from); });
}

std::span<const std::uint32_t> PortalGraph::arrivals_of(int tile) const {
  return std::ranges::equal_range(arrivals_, tile, {},
                                  [&](std::uint32_t exit) { return passable_.grid().tile_of(exits_[exit].to); });
}

void PortalGraph::list_connections() {
  exits_.clear();
  std::ranges::copy_if(passable_.connections(), std::back_inserter(exits_), &Connection::is_portal);
  arrivals_.resize(exits_.size());
  std::iota(arrivals_.begin(), arrivals_.end(), 0);
  std::ranges::stable_sort(arrivals_, {},
                           [&](std::uint32_t exit) { return passable_.grid().tile_of(exits_[exit].to); });
}

void PortalGraph::update(const PassableChange& change, Others others) {
  if (change.connections) list_connections();
  if (change.connections || lightest_ != passable_.lightest_weight()) {
    lightest_ = passable_.lightest_weight();
    shortcuts_.clear();
    std::ranges::copy_if(exits_, std::back_inserter(shortcuts_), [&](const Connection& connection) {
      return connection.link && connection.cost < least_walk(connection.from, connection.to);
    });
  }
  bool has_other_nodes = change.connections;
  for (const int tile : change.tiles) {
    check_in();
    has_other_nodes |= lay_out(tile, others);
  }
  for (const int tile : change.tiles) {
    check_in();
    join_up(tile);
  }
  if (has_other_nodes) ++revision_;
}

std::shared_ptr<TileWays> PortalGraph::ways_for(int tile, Others others) {
  layout_.cells = passable_.shared_tile(tile);
  layout_.prices.clear();
  if (const std::uint8_t* prices = congestion_ != nullptr ? congestion_->weights(tile) : nullptr)
    layout_.prices.assign(prices, prices + kTileCells);
  layout_.ends.clear();
  for (const Portal& portal : passable_.portals(tile)) layout_.ends.push_back(portal.cell);
  for (const Connection& connection : exits_of(tile))
    layout_.ends.push_back(static_cast<std::uint16_t>(local_index(connection.from)));
  for (const std::uint32_t exit : arrivals_of(tile))
    layout_.ends.push_back(static_cast<std::uint16_t>(local_index(exits_[exit].to)));

  if (open_ways_ && open_ways_->layout() == layout_) return open_ways_;
  for (const PortalGraph* other : others) {
    if (other->ways(tile).layout() == layout_) return other->tiles_[tile].ways;
  }
  const std::shared_ptr<TileWays>& own = tiles_[tile].ways;
  if (own.use_count() == 1 && own->layout().cells == layout_.cells && own->layout().ends == layout_.ends) {
    own->set_prices(layout_.prices);
    return own;
  }
  auto ways = std::make_shared<TileWays>(layout_);
  if (layout_.cells == open_tile() && layout_.prices.empty()) open_ways_ = ways;
  return ways;
}

bool PortalGraph::lay_out(int tile, Others others) {
  Tile& own = tiles_[tile];
  const std::shared_ptr<TileWays> before = std::exchange(own.ways, ways_for(tile, others));
  const std::vector<std::uint16_t>& ends = own.ways->layout().ends;
  bool differs = !before || before->layout().ends != ends;
  if (own.nodes.count != ends.size()) {
    node_rows_.give_back(own.nodes);
    own.nodes = node_rows_.take(static_cast<std::uint32_t>(ends.size()));
    if (places_.size() < own.nodes.first + ends.size()) places_.resize(own.nodes.first + ends.size());
  }
  const Cell first = passable_.grid().first_cell(tile);
  for (int end = 0; end < std::ssize(ends); ++end) {
    differs = differs || before->first_joined_to(end) != own.ways->first_joined_to(end);
    places_[own.nodes.first + end] = {.cell = first + local_cell(ends[end]), .tile = tile};
  }
  return differs;
}

void PortalGraph::cross(Node from, Node to, std::uint32_t cost) {
  places_[from].target = to;
  places_[to].source = from;
  places_[to].entry_cost = cost;
}

PortalGraph::Node PortalGraph::exit_node(const Connection& exit) const {
  const int tile = passable_.grid().tile_of(exit.from);
  return static_cast<Node>(first_node(tile) + passable_.portals(tile).size() + (&exit - exits_of(tile).data()));
}

PortalGraph::Node PortalGraph::arrival_node(const Connection& exit) const {
  const int tile = passable_.grid().tile_of(exit.to);
  const std::span<const std::uint32_t> arrivals = arrivals_of(tile);
  const auto later = arrivals.end() - std::ranges::lower_bound(arrivals, &exit - exits_.data());
  return static_cast<Node>(first_node(tile) + tiles_[tile].nodes.count - later);
}

void PortalGraph::join_up(int tile) {
  Node node = first_node(tile);
  for (const Portal& portal : passable_.portals(tile)) {
    const Cell cell = places_[node].cell;
    const Cell beyond = cell + step_offset(portal.step);
    const int other = passable_.grid().tile_of(beyond);
    const std::vector<Portal>& twins = passable_.portals(other);
    const Portal back{static_cast<std::uint16_t>(local_index(beyond)),
                      static_cast<std::uint8_t>(opposite(portal.step))};
    const auto twin = static_cast<Node>(first_node(other) + (std::ranges::find(twins, back) - twins.begin()));
    const std::uint32_t cost = passable_.has_weights()
                                   ? step_cost(portal.step, passable_.weight(cell), passable_.weight(beyond))
                                   : step_cost(portal.step);
    cross(node, twin, cost);
    cross(twin, node++, cost);
  }
  const auto join = [&](const Connection& exit) { cross(exit_node(exit), arrival_node(exit), exit.cost); };
  for (const Connection& exit : exits_of(tile)) join(exit);
  for (const std::uint32_t exit : arrivals_of(tile)) join(exits_[exit]);
}

void PortalGraph::reprice(Others others) {
  if (congestion_ == nullptr || priced_revision_ == congestion_->revision()) return;
  for (int tile = 0; tile < std::ssize(tiles_); ++tile) {
    if (congestion_->revision_of(tile) <= priced_revision_) continue;
    lay_out(tile, others);
    join_up(tile);
  }
  priced_revision_ = congestion_->revision();
}

const Connection* PortalGraph::connection_from(Node node) const {
  const int tile = places_[node].tile;
  const std::size_t portals = passable_.portals(tile).size();
  const std::size_t end = node - first_node(tile);
  return end < portals ? nullptr : &exits_of(tile)[end - portals];
}

std::uint32_t PortalGraph::least_walk(Cell a, Cell b) const { return octile_cost(a, b) * lightest_ / kPlainWeight; }

std::uint32_t PortalGraph::least_by_shortcut(Cell from) const {
  std::uint32_t least = kUnreached;
  for (const Connection& connection : shortcuts_)
    least = std::min(least, least_walk(from, connection.from) + connection.cost);
  return least;
}

}  // namespace droveway
