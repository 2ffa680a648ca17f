#include "host/ground/passable_cells.h"

#include <algorithm>
#include <utility>

#include "host/ground/minor_edit.h"
#include "host/shape_math.h"
#include "host/sort_unique.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

// A window on one floor cannot show that the ways to another are still open.
bool is_near_seam(const FloorHeights& heights, int tile) {
  for (int step = 0; step < kSteps; ++step) {
    const int beside = heights.grid().tile_beside(tile, step);
    if (beside >= 0 && !heights.seams_from(beside).empty()) return true;
  }
  return !heights.seams_from(tile).empty();
}

bool opens_any(const PassableTile& before, const PassableTile& after) {
  unsigned opened = 0;
  for (int cell = 0; cell < kTileCells; ++cell) {
    opened |= (after.steps[cell] & ~before.steps[cell]) |
              (static_cast<unsigned>(after.regions[cell] != 0) & static_cast<unsigned>(before.regions[cell] == 0));
  }
  return opened != 0;
}

// True if it and the tile on one side of it could have other portals now.
bool differ_at_border(const PassableTile& before, const PassableTile& after, int side) {
  constexpr int kLast = kTileSide - 1;
  const int first = side < kSteps / 2 ? kLast * local_offset(side) : 0;
  const int stride = local_offset(side == kEast || side == kWest ? kNorth : kEast);
  bool differ = before.weights != after.weights;
  for (int cell = first; cell <= first + kLast * stride; cell += stride)
    differ |= before.steps[cell] != after.steps[cell];
  return differ;
}

// They have come, or else gone.
void note_connections(const Grid& grid, const std::vector<Connection>& connections, bool are_new, TileSet& changed,
                      PassableChange& change) {
  for (const Connection& connection : connections) {
    change.connections = true;
    change.opened = change.opened || are_new;
    for (const int tile : {grid.tile_of(connection.from), grid.tile_of(connection.to)}) {
      changed.add(tile);
      change.major.push_back(tile);
      if (are_new) change.shortening.push_back(tile);
    }
  }
}

auto connection_order(const Grid& grid, Cell from) { return std::pair(grid.tile_of(from), local_index(from)); }

}  // namespace

PassableCells::PassableCells(const Ground& ground, Traveller traveller, bool breaks, Others others, Workers& workers)
    : ground_(ground),
      traveller_(traveller),
      sweep_radius_(sweep_radius_of(traveller.size, grid().cell_size)),
      readings_(grid().tile_count(), {closed_tile()}),
      portals_(grid().tile_count()),
      breaks_(breaks),
      islands_(grid()),
      lightest_{{kPlainWeight, grid().tile_count()}},
      changed_(grid()) {
  TileSet all(grid());
  all.add_all();
  update(all, others, workers);
}

void PassableCells::count_weights(const PassableTile& tile, int change) {
  weighted_tiles_ += tile.weights.empty() ? 0 : change;
  lightest_[tile.lightest] += change;
  if (lightest_[tile.lightest] == 0) lightest_.erase(tile.lightest);
}

std::vector<std::shared_ptr<const PassableTile>> PassableCells::read_tiles(const TileSet& rebuilt, Others others,
                                                                           Workers& workers) {
  std::vector<std::shared_ptr<const PassableTile>> before(rebuilt.size());
  workers.for_each(rebuilt.size(), [&](int place) {
    const int index = rebuilt.tiles()[place];
    const auto twin = std::ranges::find_if(others, [&](const PassableCells* other) {
      return other->readings_[index].holds_for(traveller_, ground_.edition_of(index).number);
    });
    TileReading reading =
        twin != others.end() ? (*twin)->readings_[index] : read_tile(ground_, index, traveller_, readings_[index]);
    if (reading.tile->is_like(tile(index))) {
      reading.tile = readings_[index].tile;
    } else {
      before[place] = readings_[index].tile;
    }
    readings_[index] = std::move(reading);
  });
  return before;
}

void PassableCells::classify(const TileSet& rebuilt, std::span<const std::shared_ptr<const PassableTile>> before,
                             PassableChange& change) const {
  // Telling minor edits from major ones is not worth its cost when much of the map has changed.
  constexpr int kMostTilesToSort = 512;
  const OldSteps old_steps = [&](int index) -> const TileSteps& {
    const int place = rebuilt.place_of(index);
    return place >= 0 && before[place] ? before[place]->steps : tile(index).steps;
  };
  const bool worth_sorting = changed_.size() <= kMostTilesToSort && revision_ > 0;
  for (const int index : changed_.tiles()) {
    const PassableTile& old = *before[rebuilt.place_of(index)];
    const bool reweighted = old.weights != tile(index).weights;
    const bool opened = reweighted || opens_any(old, tile(index));
    change.opened = change.opened || opened;
    if (worth_sorting && !reweighted && !old.is_barred && !tile(index).is_barred && !is_near_seam(heights(), index) &&
        is_minor_edit(*this, index, old_steps))
      continue;
    change.major.push_back(index);
    if (opened) change.shortening.push_back(index);
  }
}

PassableChange PassableCells::update(const TileSet& rebuilt, Others others, Workers& workers) {
  // An edit marks the tiles at both ends of every step that it changes, so `rebuilt` needs no margin.
  const std::vector<std::shared_ptr<const PassableTile>> before = read_tiles(rebuilt, others, workers);
  changed_.clear();
  std::vector<int> at_borders;  // the tiles on both sides of each that has changed
  for (int place = 0; place < rebuilt.size(); ++place) {
    if (!before[place]) continue;
    const int index = rebuilt.tiles()[place];
    changed_.add(index);
    count_weights(tile(index), 1);
    count_weights(*before[place], -1);
    for (int side = 0; side < kSteps; side += 2) {
      if (differ_at_border(*before[place], tile(index), side))
        at_borders.insert(at_borders.end(), {index, grid().tile_beside(index, side)});
    }
  }
  PassableChange change;
  classify(rebuilt, before, change);
  update_connections(rebuilt, change);

  sort_unique(at_borders);
  std::vector<Portal> portals;
  for (const int index : at_borders) {
    if (index < 0) continue;
    check_in();
    find_portals(*this, index, portals);
    if (portals == portals_[index]) continue;
    portals_[index] = portals;
    changed_.add(index);
  }
  change.tiles = changed_.tiles();
  if (change.tiles.empty() && revision_ > 0) return change;
  islands_.update(change.tiles, [&](int index, auto& joins) { return list_joins(index, joins); });
  list_linked_islands();
  ++revision_;
  return change;
}

// Adds the tiles at the ends of changed connections to changed_.
void PassableCells::update_connections(const TileSet& rebuilt, PassableChange& change) {
  const auto note = [&](const std::vector<Connection>& ways, bool is_new) {
    note_connections(grid(), ways, is_new, changed_, change);
  };
  const auto replace = [&](std::vector<Connection>& old, std::vector<Connection> connections) {
    if (connections == old) return;
    note(old, false);
    note(connections, true);
    old = std::move(connections);
  };
  std::erase_if(link_connections_, [&](const auto& entry) {
    const auto [id, is_breach] = entry.first;
    if (is_breach ? ground_.breakables().contains(id) : ground_.links().contains(id)) return false;
    if (is_breach) breach_bounds_.erase(id);
    note(entry.second, false);
    return true;
  });
  const auto is_touched = [&](const Box& bounds) {
    bool touched = false;
    for_tiles_in(grid(), widened(bounds, sweep_radius_ + 2 * grid().cell_size),
                 [&](int tile) { touched = touched || rebuilt.contains(tile); });
    return touched;
  };
  for (const auto& [id, link] : ground_.links()) {
    if (is_touched(bounds_of_end(link, link.from)) || is_touched(bounds_of_end(link, link.to)))
      replace(link_connections_[id], find_connections(*this, id, link));
  }
  for (const auto& [id, obstacle] : ground_.breakables()) {
    if (!breaks_) break;
    const auto known = breach_bounds_.find(id);
    if (known != breach_bounds_.end() && !is_touched(known->second) && !is_touched(obstacle->bounds)) continue;
    Breach breach = find_breach(*this, id);
    breach_bounds_[id] = breach.bounds;
    replace(link_connections_[{id, true}], std::move(breach.connections));
  }
  for (const int tile : rebuilt.tiles()) {
    if (!heights().seams_from(tile).empty()) replace(seam_connections_[tile], find_seam_connections(*this, tile));
  }
  if (!change.connections) return;
  connections_.clear();
  for (const auto& [id, connections] : link_connections_)
    connections_.insert(connections_.end(), connections.begin(), connections.end());
  for (const auto& [tile, connections] : seam_connections_)
    connections_.insert(connections_.end(), connections.begin(), connections.end());
  std::ranges::stable_sort(connections_, {},
                           [&](const Connection& connection) { return connection_order(grid(), connection.from); });
}

std::span<const Connection> connections_from(std::span<const Connection> connections, const Grid& grid, Cell cell) {
  return std::ranges::equal_range(connections, connection_order(grid, cell), {}, [&](const Connection& connection) {
    return connection_order(grid, connection.from);
  });
}

bool PassableCells::has_connection(std::optional<LinkKey> link, Cell from, Cell to) const {
  return std::ranges::any_of(connections_from(connections_, grid(), from), [&](const Connection& connection) {
    return connection.link == link && connection.to == to;
  });
}

std::span<const Connection> PassableCells::connections_of(LinkKey link) const {
  const auto found = link_connections_.find(link);
  return found != link_connections_.end() ? found->second : std::span<const Connection>();
}

void PassableCells::follow_links(std::vector<Island>& islands, bool backward) const {
  const auto& pairs = linked_islands_[backward ? 1 : 0];
  for (std::size_t index = 0; index < islands.size(); ++index) {  // NOLINT(modernize-loop-convert): it grows
    for (const auto& pair :
         std::ranges::equal_range(pairs, Island{islands[index]}, {}, &std::pair<Island, Island>::first)) {
      if (std::ranges::find(islands, pair.second) == islands.end()) islands.push_back(pair.second);
    }
  }
}

float PassableCells::cost_along(Spot from, Vec2 to) const {
  const float distance = length(to - from);
  if (!has_weights()) return distance;
  const int samples = static_cast<int>(2 * distance / grid().cell_size) + 1;
  int sum = 0;
  heights().sample(from, to, samples, [&](Cell cell) { sum += weight(cell); });
  return distance * static_cast<float>(sum) / static_cast<float>(samples * kPlainWeight);
}

Region PassableCells::list_joins(int index, std::vector<Islands::Join>& joins) const {
  const PassableTile& own = tile(index);
  const Cell first = grid().first_cell(index);
  for (const Portal& portal : portals_[index]) {
    const Cell beyond = first + local_cell(portal.cell) + step_offset(portal.step);
    const Islands::Join join{own.regions[portal.cell], region(beyond), grid().tile_of(beyond)};
    if (joins.empty() || joins.back() != join) joins.push_back(join);
  }
  if (const auto seams = seam_connections_.find(index); seams != seam_connections_.end()) {
    for (const Connection& seam : seams->second) {
      if (seam.is_portal) joins.push_back({region(seam.from), region(seam.to), grid().tile_of(seam.to)});
    }
  }
  return own.region_count;
}

void PassableCells::list_linked_islands() {
  auto& [forward, backward] = linked_islands_;
  forward.clear();
  backward.clear();
  for (const auto& [id, connections] : link_connections_) {
    for (const Connection& connection : connections) {
      if (connection.is_portal) forward.emplace_back(island(connection.from), island(connection.to));
    }
  }
  sort_unique(forward);
  for (const auto& [from, to] : forward) backward.emplace_back(to, from);
  std::ranges::sort(backward);
}

}  // namespace droveway
