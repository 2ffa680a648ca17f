#include "host/routes/portal_graph.h"

#include <algorithm>
#include <utility>

#include "host/routes/step_cost.h"

namespace droveway {

PortalGraph::PortalGraph(const Passage& passage) : passage_(passage), tiles_(passage.grid().tile_count()) {}

void PortalGraph::forget(const PassageChange& change) {
  for (const int tile : change.tiles) tiles_[tile].measured.clear();
}

std::span<PortalGraph::Label> PortalGraph::labels_of(int tile) {
  Tile& own = tiles_[tile];
  if (own.search != search_) {
    own.search = search_;
    own.labels.assign(passage_.tile(tile).portals.size(), {});
  }
  return own.labels;
}

std::span<const std::uint32_t> PortalGraph::costs_from(int tile, std::size_t place) {
  const PassageTile& cells = passage_.tile(tile);
  const std::size_t count = cells.portals.size();
  Tile& own = tiles_[tile];
  const Congestion& congestion = passage_.ground().congestion();
  if (std::exchange(own.congestion_revision, congestion.revision_of(tile)) != congestion.revision_of(tile))
    own.measured.clear();
  own.measured.resize(count);
  own.costs.resize(count * count);
  const std::span<std::uint32_t> costs(own.costs.data() + place * count, count);
  if (own.measured[place]) return costs;
  own.measured[place] = true;
  const GoalCell from{tile, cells.portals[place].cell};
  const bool plain = cells.wide_open && congestion.weights(tile) == nullptr;
  if (!plain) flood_.spread(passage_, tile, {&from, 1});
  for (std::size_t other = 0; other < count; ++other) {
    const int to = cells.portals[other].cell;
    costs[other] = plain ? octile_cost(local_cell(from.cell), local_cell(to)) : flood_.cost(to);
  }
  return costs;
}

void PortalGraph::offer(int tile, std::size_t place, std::uint32_t cost, Node next) {
  Label& label = labels_of(tile)[place];
  if (cost >= label.cost) return;
  label.cost = cost;
  label.next = next;
  const Cell cell = passage_.grid().first_cell(tile) + local_cell(passage_.tile(tile).portals[place].cell);
  open_.push(cost + (toward_ ? octile_cost(cell, *toward_) : 0), tile * kMostPortals + static_cast<Node>(place));
}

void PortalGraph::begin_search(const GoalCells& goal, std::optional<Cell> toward) {
  ++search_;
  toward_ = toward;
  open_.clear();
  for (std::span<const GoalCell> rest = goal.all(); !rest.empty();) {
    const int tile = rest.front().tile;
    const std::span<const GoalCell> here = goal.in_tile(tile);
    rest = rest.subspan(here.size());
    flood_.spread(passage_, tile, here);
    const std::vector<Portal>& portals = passage_.tile(tile).portals;
    for (std::size_t place = 0; place < portals.size(); ++place) {
      offer(tile, place, flood_.cost(portals[place].cell), kNoNode);
    }
  }
}

std::optional<OpenList::Entry> PortalGraph::settle_next() {
  while (!open_.empty()) {
    const OpenList::Entry entry = open_.pop();
    const int tile = static_cast<int>(entry.node / kMostPortals);
    const std::size_t place = entry.node % kMostPortals;
    Label& label = labels_of(tile)[place];
    if (label.settled) continue;
    label.settled = true;
    const Portal& portal = passage_.tile(tile).portals[place];
    offer(passage_.tile_beyond(tile, portal), portal.twin, label.cost + step_cost(portal.step), entry.node);
    // A portal reached from within its tile has nothing better to offer the others there.
    if (label.next != kNoNode && static_cast<int>(label.next / kMostPortals) != tile) {
      const std::span<const std::uint32_t> costs = costs_from(tile, place);
      for (std::size_t other = 0; other < costs.size(); ++other) {
        if (costs[other] < kUnreached) offer(tile, other, label.cost + costs[other], entry.node);
      }
    }
    return entry;
  }
  return std::nullopt;
}

void PortalGraph::trace(Node node, TileSet& tiles) {
  while (node != kNoNode) {
    const int tile = static_cast<int>(node / kMostPortals);
    Label& label = labels_of(tile)[node % kMostPortals];
    if (label.traced) return;
    label.traced = true;
    tiles.add(tile);
    node = label.next;
  }
}

void PortalGraph::add_route(Cell start, const GoalCells& goal, TileSet& tiles) {
  const int tile = passage_.grid().tile_of(start);
  const GoalCell from{tile, local_index(start)};
  start_flood_.spread(passage_, tile, {&from, 1});
  std::uint32_t best = kUnreached;
  for (const GoalCell& end : goal.in_tile(tile)) best = std::min(best, start_flood_.cost(end.cell) + end.cost);

  Node way_out = kNoNode;
  begin_search(goal, start);
  for (auto entry = settle_next(); entry && entry->priority < best; entry = settle_next()) {
    if (static_cast<int>(entry->node / kMostPortals) != tile) continue;
    const std::size_t place = entry->node % kMostPortals;
    const std::uint32_t inside = start_flood_.cost(passage_.tile(tile).portals[place].cell);
    if (inside >= kUnreached || inside + labels_of(tile)[place].cost >= best) continue;
    best = inside + labels_of(tile)[place].cost;
    way_out = entry->node;
  }
  tiles.add(tile);
  trace(way_out, tiles);
}

void PortalGraph::add_routes(std::span<const TileRegion> starts, const GoalCells& goal, TileSet& tiles) {
  begin_search(goal, std::nullopt);
  for (const auto [tile, region] : starts) {
    tiles.add(tile);
    const PassageTile& cells = passage_.tile(tile);
    for (std::size_t place = 0; place < cells.portals.size(); ++place) {
      if (cells.regions[cells.portals[place].cell] != region) continue;
      while (!labels_of(tile)[place].settled && settle_next()) {
      }
      trace(tile * kMostPortals + static_cast<Node>(place), tiles);
    }
  }
}

}  // namespace droveway
