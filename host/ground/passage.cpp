#include "host/ground/passage.h"

#include <algorithm>
#include <numeric>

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
    const int offset = step_offset(step).y * kTileSide + step_offset(step).x;
    const bool out = std::min(clearance->steps[step][index], clearance->centre[index + offset]) >= size;
    const bool back = clearance->steps[step][index - offset] >= size;
    steps |= (out ? step_bit(step) : 0) | (back ? step_bit(opposite(step)) : 0);
  }
  return steps;
}

// Numbers the regions of a tile whose open cells are all marked kUnlabelled.
constexpr Region kUnlabelled = 0xffff;

void label_regions(PassageTile& tile) {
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

}  // namespace

Passage::Passage(const Ground& ground, Size size, Workers& workers)
    : ground_(ground),
      size_(size),
      sweep_radius_(sweep_radius_of(size, grid().cell_size)),
      tiles_(grid().tile_count()),
      scratch_(grid()) {
  TileSet all(grid());
  all.add_all();
  update(all, workers);
}

Passage::Difference Passage::read_steps(int index) {
  PassageTile& tile = tiles_[index];
  const TileClearance* clearance = ground_.clearance(index);
  const Cell first = grid().first_cell(index);
  std::array<std::uint8_t, kTileCells> steps{};
  std::array<Region, kTileCells> regions{};
  bool opened = false;
  bool differs = false;
  bool wide_open = true;
  for (int cell = 0; cell < kTileCells; ++cell) {
    const bool open = clearance == nullptr || clearance->centre[cell] >= size_;
    if (open) {
      regions[cell] = kUnlabelled;
      steps[cell] = static_cast<std::uint8_t>(open_steps(ground_, clearance, first + local_cell(cell), size_));
    }
    const bool was_open = tile.regions[cell] != 0;
    opened = opened || (open && !was_open) || (steps[cell] & ~tile.steps[cell]) != 0;
    differs = differs || open != was_open || steps[cell] != tile.steps[cell];
    wide_open = wide_open && steps[cell] == 0xff;
  }
  if (!differs) return Difference::kNone;
  tile.steps = steps;
  tile.regions = regions;
  tile.wide_open = wide_open;
  label_regions(tile);
  return opened ? Difference::kOpened : Difference::kClosed;
}

PassageChange Passage::update(const TileSet& rebuilt, Workers& workers) {
  // A wall near enough to change a step marks the tiles at both of its ends, so `rebuilt` needs no margin.
  std::vector<Difference> differences(rebuilt.size());
  workers.for_each(rebuilt.size(), [&](int place) { differences[place] = read_steps(rebuilt.tiles()[place]); });
  PassageChange change;
  scratch_.clear();
  for (int place = 0; place < rebuilt.size(); ++place) {
    if (differences[place] != Difference::kNone) scratch_.add(rebuilt.tiles()[place]);
    change.opened = change.opened || differences[place] == Difference::kOpened;
  }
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
  return change;
}

void Passage::join_twins(int index) {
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

void Passage::label_islands() {
  std::uint32_t count = 0;
  for (PassageTile& tile : tiles_) {
    tile.first_region = count;
    count += tile.region_count;
  }
  islands_.resize(count);
  std::iota(islands_.begin(), islands_.end(), 0);
  const auto root_of = [&](const PassageTile& tile, const Portal& portal) {
    Island node = tile.first_region + tile.regions[portal.cell] - 1;
    while (islands_[node] != node) node = islands_[node] = islands_[islands_[node]];
    return node;
  };
  for (int index = 0; index < grid().tile_count(); ++index) {
    for (const Portal& portal : tiles_[index].portals) {
      if (portal.step >= kSteps / 2) continue;  // its twin does the same
      const PassageTile& beyond = tiles_[tile_beyond(index, portal)];
      const Island a = root_of(tiles_[index], portal);
      const Island b = root_of(beyond, beyond.portals[portal.twin]);
      islands_[std::max(a, b)] = std::min(a, b);
    }
  }
  for (Island& parent : islands_) parent = islands_[parent];  // a parent is always earlier, so it is final by now
}

}  // namespace droveway
