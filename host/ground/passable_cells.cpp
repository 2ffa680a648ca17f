#include "host/ground/passable_cells.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "host/ground/minor_edit.h"
#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

bool is_inner(Cell local) { return local.x > 0 && local.y > 0 && local.x < kTileSide - 1 && local.y < kTileSide - 1; }

unsigned open_steps(const Ground& ground, const TileClearance* clearance, Cell cell, Size size) {
  const int index = local_index(cell);
  unsigned steps = 0;
  if (!is_inner(local_cell(index))) {
    for (int step = 0; step < kSteps; ++step) steps |= ground.step_clearance(cell, step) >= size ? step_bit(step) : 0;
    return steps;
  }
  if (clearance == nullptr) return 0xff;
  for (int step = 0; step < kSteps / 2; ++step) {
    const int offset = local_offset(step);
    const bool out = std::min(clearance->steps[step][index], clearance->centre[index + offset]) >= size;
    const bool back = clearance->steps[step][index - offset] >= size;
    steps |= (out ? step_bit(step) : 0) | (back ? step_bit(opposite(step)) : 0);
  }
  return steps;
}

constexpr Region kUnlabelled = 0xffff;

// Numbers the regions of a tile whose open cells are all marked kUnlabelled.
void label_regions(PassableTile& tile) {
  std::array<std::uint16_t, kTileCells> stack{};
  tile.region_count = 0;
  for (int start = 0; start < kTileCells; ++start) {
    if (tile.regions[start] != kUnlabelled) continue;
    tile.regions[start] = ++tile.region_count;
    stack[0] = static_cast<std::uint16_t>(start);
    for (int depth = 1; depth > 0;) {
      const int index = stack[--depth];
      for (int step = 0; step < kSteps; ++step) {
        const Cell next = local_cell(index) + step_offset(step);
        if (!has_step(tile.steps[index], step) || !is_in_tile(next)) continue;
        if (tile.regions[local_index(next)] != kUnlabelled) continue;
        tile.regions[local_index(next)] = tile.region_count;
        stack[depth++] = static_cast<std::uint16_t>(local_index(next));
      }
    }
  }
}

// Closes what the traveller's faction is barred from. Returns true if there was any.
bool close_barred(const PassableCells& passable, int index, TileSteps& steps, std::array<Region, kTileCells>& regions) {
  const Ground& ground = passable.ground();
  const Grid& grid = ground.grid();
  const std::uint32_t faction = faction_bit(passable.traveller().faction);
  bool near_area = ground.areas().bars_any_in(index, faction);
  const WallsView walls = ground.walls().view();
  const float radius = radius_of(passable.size(), grid.cell_size) - grid.cell_size / kSizesPerCell / 2;
  const float reach = radius + 1.5F * grid.cell_size;
  for (int bucket = 0; bucket < kTileBuckets && !near_area && !ground.areas().all().empty(); ++bucket) {
    const Cell cell =
        grid.first_cell(index) + Cell{bucket % kBucketsPerSide * kBucketSide, bucket / kBucketsPerSide * kBucketSide};
    near_area = std::ranges::any_of(walls_near(walls, cell, reach),
                                    [&](const WallRef& ref) { return (walls.walls[ref.wall].layers & faction) != 0; });
  }
  if (!near_area) return false;

  for (int place = 0; place < kTileCells; ++place) {
    if (regions[place] == 0) continue;
    const Cell cell = grid.first_cell(index) + local_cell(place);
    const Spot centre = ground.heights().centre(cell);
    bool open = !ground.areas().bars(centre, faction);
    for (const WallRef& ref : walls_near(walls, cell, reach)) {
      const Wall& wall = walls.walls[ref.wall];
      if (!open || (wall.layers & faction) == 0 || !wall.band.holds(centre.z)) continue;
      open = !sweep_hits(wall, centre, centre, radius);
      for (int step = 0; step < kSteps; ++step) {
        // The cells at both ends must come to the same verdict, to the last bit.
        const Vec2 next = grid.centre(cell + step_offset(step));
        const bool hits =
            step < kSteps / 2 ? sweep_hits(wall, centre, next, radius) : sweep_hits(wall, next, centre, radius);
        if (hits) steps[place] &= ~step_bit(step);
      }
    }
    if (open) continue;
    steps[place] = 0;
    regions[place] = 0;
  }
  return true;
}

// A window on one floor cannot show that the ways to another are still open.
bool is_near_seam(const FloorHeights& heights, int tile) {
  for (int step = 0; step < kSteps; ++step) {
    const int beside = heights.grid().tile_beside(tile, step);
    if (beside >= 0 && !heights.seams_from(beside).empty()) return true;
  }
  return !heights.seams_from(tile).empty();
}

auto connection_order(const Grid& grid, Cell from) { return std::pair(grid.tile_of(from), local_index(from)); }

}  // namespace

PassableCells::PassableCells(const Ground& ground, Traveller traveller, Workers& workers)
    : ground_(ground),
      traveller_(traveller),
      sweep_radius_(sweep_radius_of(traveller.size, grid().cell_size)),
      tiles_(grid().tile_count()),
      scratch_(grid()) {
  TileSet all(grid());
  all.add_all();
  update(all, workers);
}

void PassableCells::read_tile(int index, Difference& difference) {
  PassableTile& tile = tiles_[index];
  const TileClearance* clearance = ground_.clearance(index);
  const Cell first = grid().first_cell(index);
  TileSteps steps{};
  std::array<Region, kTileCells> regions{};
  for (int cell = 0; cell < kTileCells; ++cell) {
    if (clearance != nullptr && clearance->centre[cell] < size()) continue;
    regions[cell] = kUnlabelled;
    steps[cell] = static_cast<std::uint8_t>(open_steps(ground_, clearance, first + local_cell(cell), size()));
  }
  const bool was_barred = std::exchange(tile.is_barred, close_barred(*this, index, steps, regions));
  for (int cell = 0; cell < kTileCells; ++cell) {
    const bool open = regions[cell] != 0;
    const bool was_open = tile.regions[cell] != 0;
    difference.opened |= (open && !was_open) || (steps[cell] & ~tile.steps[cell]) != 0;
    difference.any |= open != was_open || steps[cell] != tile.steps[cell];
  }
  difference.major = difference.any && (was_barred || tile.is_barred);
  difference.old_steps = tile.steps;

  if (std::vector<std::uint8_t> weights = ground_.areas().weights(index, traveller_.faction); weights != tile.weights) {
    difference.any = difference.major = difference.opened = true;
    tile.lightest = weights.empty() ? kPlainWeight : std::ranges::min(weights);
    tile.weights = std::move(weights);
  }
  if (!difference.any) return;
  ++tile.edition;
  tile.steps = steps;
  tile.regions = regions;
  label_regions(tile);
  tile.rim.clear();
  for (std::uint16_t cell = 0; cell < kTileCells; ++cell) {
    if (regions[cell] != 0 && steps[cell] != 0xff) tile.rim.push_back(cell);
  }
}

PassableChange PassableCells::update(const TileSet& rebuilt, Workers& workers) {
  // Telling minor edits from major ones is not worth its cost when much of the map has changed.
  constexpr int kMostTilesToSort = 128;
  // An edit marks the tiles at both ends of every step that it changes, so `rebuilt` needs no margin.
  std::vector<Difference> differences(rebuilt.size());
  workers.for_each(rebuilt.size(), [&](int place) { read_tile(rebuilt.tiles()[place], differences[place]); });
  const OldSteps old_steps = [&](int tile) -> const TileSteps& {
    return rebuilt.contains(tile) ? differences[rebuilt.place_of(tile)].old_steps : tiles_[tile].steps;
  };
  const bool worth_sorting = std::ranges::count(differences, true, &Difference::any) <= kMostTilesToSort;
  PassableChange change;
  scratch_.clear();
  for (const int tile : rebuilt.tiles()) {
    const Difference& difference = differences[rebuilt.place_of(tile)];
    if (!difference.any) continue;
    scratch_.add(tile);
    change.opened = change.opened || difference.opened;
    if (!difference.major && worth_sorting && !is_near_seam(heights(), tile) && is_minor_edit(*this, tile, old_steps))
      continue;
    change.major.push_back(tile);
    if (difference.opened) change.shortening.push_back(tile);
  }
  update_connections(rebuilt, change);
  if (scratch_.empty()) return change;

  const int with_new_steps = scratch_.size();
  scratch_.add_margin(grid());
  for (const int index : scratch_.tiles()) {
    std::vector<Portal> portals = find_portals(*this, index);
    if (scratch_.place_of(index) >= with_new_steps && portals == tiles_[index].portals) continue;
    tiles_[index].portals = std::move(portals);
    change.tiles.push_back(index);
  }
  for (const int index : change.tiles) join_twins(index);
  label_islands();
  lightest_ = std::ranges::min_element(tiles_, {}, &PassableTile::lightest)->lightest;
  has_weights_ = std::ranges::any_of(tiles_, [](const PassableTile& tile) { return !tile.weights.empty(); });
  ++revision_;
  return change;
}

// Adds the tiles at the ends of changed connections to scratch_.
void PassableCells::update_connections(const TileSet& rebuilt, PassableChange& change) {
  bool any = false;
  const auto note = [&](const std::vector<Connection>& connections, bool is_new) {
    for (const Connection& connection : connections) {
      any = true;
      change.opened = change.opened || is_new;
      for (const int tile : {grid().tile_of(connection.from), grid().tile_of(connection.to)}) {
        scratch_.add(tile);
        change.major.push_back(tile);
        if (is_new) change.shortening.push_back(tile);
      }
    }
  };
  const auto replace = [&](std::vector<Connection>& old, std::vector<Connection> connections) {
    if (connections == old) return;
    note(old, false);
    note(connections, true);
    old = std::move(connections);
  };
  std::erase_if(link_connections_, [&](const auto& entry) {
    if (ground_.links().contains(entry.first)) return false;
    note(entry.second, false);
    return true;
  });
  const float reach = sweep_radius_ + 2 * grid().cell_size;
  for (const auto& [id, link] : ground_.links()) {
    bool touched = false;
    for (const Vec2 end : {link.from, link.to}) {
      for_tiles_in(grid(), widened(bounds_of_end(link, end), reach),
                   [&](int tile) { touched = touched || rebuilt.contains(tile); });
    }
    if (touched) replace(link_connections_[id], find_connections(*this, id, link));
  }
  for (const int tile : rebuilt.tiles()) {
    if (!heights().seams_from(tile).empty()) replace(seam_connections_[tile], find_seam_connections(*this, tile));
  }
  if (!any) return;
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

bool PassableCells::has_connection(std::optional<LinkId> link, Cell from, Cell to) const {
  return std::ranges::any_of(connections_from(connections_, grid(), from), [&](const Connection& connection) {
    return connection.link == link && connection.to == to;
  });
}

std::span<const Connection> PassableCells::connections_of(LinkId link) const {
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
  if (!has_weights_) return distance;
  const int samples = static_cast<int>(2 * distance / grid().cell_size) + 1;
  int sum = 0;
  heights().sample(from, to, samples, [&](Cell cell) { sum += weight(cell); });
  return distance * static_cast<float>(sum) / static_cast<float>(samples * kPlainWeight);
}

void PassableCells::join_twins(int index) {
  std::vector<Portal>& portals = tiles_[index].portals;
  for (std::size_t place = 0; place < portals.size(); ++place) {
    Portal& portal = portals[place];
    std::vector<Portal>& beyond = tiles_[tile_beyond(index, portal)].portals;
    const Portal wanted{static_cast<std::uint16_t>(local_index(local_cell(portal.cell) + step_offset(portal.step))),
                        static_cast<std::uint8_t>(opposite(portal.step))};
    const auto twin = std::ranges::find(beyond, wanted);
    portal.twin = static_cast<std::uint16_t>(twin - beyond.begin());
    twin->twin = static_cast<std::uint16_t>(place);
  }
}

void PassableCells::label_islands() {
  std::uint32_t count = 0;
  for (PassableTile& tile : tiles_) {
    tile.first_region = count;
    count += tile.region_count;
  }
  islands_.resize(count);
  std::iota(islands_.begin(), islands_.end(), 0);
  const auto root_of = [&](const PassableTile& tile, int cell) {
    Island node = tile.first_region + tile.regions[cell] - 1;
    while (islands_[node] != node) node = islands_[node] = islands_[islands_[node]];
    return node;
  };
  const auto join = [&](Island a, Island b) { islands_[std::max(a, b)] = std::min(a, b); };
  for (int index = 0; index < grid().tile_count(); ++index) {
    for (const Portal& portal : tiles_[index].portals) {
      if (portal.step >= kSteps / 2) continue;  // its twin does the same
      const PassableTile& beyond = tiles_[tile_beyond(index, portal)];
      join(root_of(tiles_[index], portal.cell), root_of(beyond, beyond.portals[portal.twin].cell));
    }
  }
  for (const auto& [tile, connections] : seam_connections_) {
    for (const Connection& connection : connections) {
      if (!connection.is_portal) continue;
      join(root_of(tiles_[tile], local_index(connection.from)),
           root_of(tiles_[grid().tile_of(connection.to)], local_index(connection.to)));
    }
  }
  for (Island& parent : islands_) parent = islands_[parent];  // a parent is always earlier, so it is final by now
  list_linked_islands();
}

void PassableCells::list_linked_islands() {
  for (int backward = 0; backward < 2; ++backward) {
    auto& pairs = linked_islands_[backward];
    pairs.clear();
    for (const Connection& connection : connections_) {
      if (connection.is_portal && connection.link)
        pairs.emplace_back(island(backward != 0 ? connection.to : connection.from),
                           island(backward != 0 ? connection.from : connection.to));
    }
    std::ranges::sort(pairs);
    pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  }
}

}  // namespace droveway
