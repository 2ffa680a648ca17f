#include "host/ground/passable_tile.h"

#include <algorithm>

#include "kernels/stages/walls.h"
#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

constexpr Size kAnySize = 0xffff;
constexpr Region kUnlabelled = 0xffff;

using Rimmed = std::array<Size, kRimmedCells>;

constexpr int rimmed_offset(int step) { return step_offset(step).y * kRimmedSide + step_offset(step).x; }

// One layer of a tile's clearance, with that of the cells just outside it.
template <class Layer>
void gather(const Ground& ground, int tile, const Layer& layer, Rimmed& rimmed) {
  for (int step = 0; step <= kSteps; ++step) {
    const Cell way = step < kSteps ? step_offset(step) : Cell{};
    const int source = step < kSteps ? ground.grid().tile_beside(tile, step) : tile;
    const TileClearance* clearance = source >= 0 ? ground.clearance(source) : nullptr;
    const Cell first{way.x > 0 ? kTileSide : way.x, way.y > 0 ? kTileSide : way.y};
    for (int y = 0; y < (way.y == 0 ? kTileSide : 1); ++y) {
      const Cell cell = first + Cell{0, y};
      Size* to = &rimmed[rimmed_index(cell)];
      if (way.x != 0) {
        *to = clearance != nullptr ? layer(*clearance)[local_index(cell)] : (source >= 0 ? kAnySize : 0);
      } else if (clearance != nullptr) {
        std::copy_n(&layer(*clearance)[local_index(cell)], kTileSide, to);
      } else {
        std::fill_n(to, kTileSide, source >= 0 ? kAnySize : 0);
      }
    }
  }
}

// Compares clearances with a size, and keeps the nearest on each side of it.
struct Gauge {
  Size size;
  Size too_tight = 0;
  Size enough = kAnySize;

  bool fits(Size clearance) {
    const auto is_enough = static_cast<Size>(clearance >= size ? kAnySize : 0);
    too_tight = std::max(too_tight, static_cast<Size>(clearance & ~is_enough));
    enough = std::min(enough, static_cast<Size>(clearance | ~is_enough));
    return clearance >= size;
  }
};

// Marks the open cells kUnlabelled.
Gauge open_what_fits(const Ground& ground, int index, Size size, PassableTile& tile) {
  Gauge gauge{size};
  Rimmed centres;
  Rimmed along;
  TileSteps steps{};
  gather(ground, index, [](const TileClearance& of) -> const auto& { return of.centre; }, centres);
  for (int step = 0; step < kSteps / 2; ++step) {
    gather(ground, index, [&](const TileClearance& of) -> const auto& { return of.steps[step]; }, along);
    const int offset = rimmed_offset(step);
    const auto out = static_cast<std::uint8_t>(step_bit(step));
    const auto back = static_cast<std::uint8_t>(step_bit(opposite(step)));
    for (int y = 0; y < kTileSide; ++y) {
      for (int x = 0, at = rimmed_index({0, y}); x < kTileSide; ++x, ++at) {
        const bool leads_out = gauge.fits(std::min(along[at], centres[at + offset]));
        const bool leads_back = gauge.fits(std::min(along[at - offset], centres[at]));
        steps[y * kTileSide + x] |= (leads_out ? out : 0) | (leads_back ? back : 0);
      }
    }
  }
  tile.steps = steps;
  const std::array<Size, kTileCells>& own = ground.clearance(index)->centre;
  for (int cell = 0; cell < kTileCells; ++cell) tile.regions[cell] = gauge.fits(own[cell]) ? kUnlabelled : 0;
  return gauge;
}

// Numbers the regions of a tile whose open cells are all marked kUnlabelled. It joins runs of cells, row by row.
void label_regions(PassableTile& tile) {
  std::array<Region, kTileCells + 1> parents;  // by run, from 1; never greater than the run
  Region runs = parents[0] = 0;
  const auto root_of = [&](Region run) {
    while (parents[run] != run) run = parents[run] = parents[parents[run]];
    return run;
  };
  for (int y = 0; y < kTileSide; ++y) {
    Region joined = 0;  // the run of the last row that this one is known to be joined to
    for (int x = 0, cell = y * kTileSide; x < kTileSide; ++x, ++cell) {
      if (tile.regions[cell] == 0) continue;
      const unsigned steps = tile.steps[cell];
      if (x == 0 || !has_step(steps, kWest)) {
        ++runs;
        parents[runs] = runs;
        joined = 0;
      }
      tile.regions[cell] = runs;
      DW_UNROLL
      for (const int step : {kSouthWest, kSouth, kSouthEast}) {
        if (!has_step(steps, step) || !is_in_tile(Cell{x, y} + step_offset(step))) continue;
        const Region below = tile.regions[cell + local_offset(step)];
        if (below == joined) continue;
        joined = below;
        const Region a = root_of(below);
        const Region b = root_of(runs);
        parents[std::max(a, b)] = std::min(a, b);
      }
    }
  }
  tile.region_count = 0;
  for (Region run = 1; run <= runs; ++run)
    parents[run] = parents[run] == run ? ++tile.region_count : parents[parents[run]];
  for (Region& region : tile.regions) region = parents[region];
}

// The faction_bit of each faction that an area in or near a tile bars.
std::uint32_t barred_near(const Ground& ground, int index, float reach) {
  if (ground.areas().all().empty()) return 0;
  std::uint32_t barred = ground.areas().barred_in(index);
  const WallsView walls = ground.walls().view();
  for (int bucket = 0; bucket < kTileBuckets; ++bucket) {
    const Cell offset{bucket % kBucketsPerSide * kBucketSide, bucket / kBucketsPerSide * kBucketSide};
    for (const WallRef& ref : walls_near(walls, ground.grid().first_cell(index) + offset, reach))
      barred |= walls.walls[ref.wall].layers;
  }
  return barred & ~static_cast<std::uint32_t>(kAllLayers);
}

float barred_reach(const Grid& grid, Size size) { return radius_of(size, grid.cell_size) + 2.5F * grid.cell_size; }

void close_barred(const Ground& ground, int index, Traveller traveller, PassableTile& tile) {
  const Grid& grid = ground.grid();
  const std::uint32_t faction = faction_bit(traveller.faction);
  const WallsView walls = ground.walls().view();
  const float radius = radius_of(traveller.size, grid.cell_size) - grid.cell_size / kSizesPerCell / 2;
  for (int place = 0; place < kTileCells; ++place) {
    if (tile.regions[place] == 0) continue;
    const Cell cell = grid.first_cell(index) + local_cell(place);
    const Spot centre = ground.heights().centre(cell);
    bool open = !ground.areas().bars(centre, faction);
    for (const WallRef& ref : walls_near(walls, cell, barred_reach(grid, traveller.size))) {
      const Wall& wall = walls.walls[ref.wall];
      if (!open || (wall.layers & faction) == 0 || !wall.band.holds(centre.z)) continue;
      open = !sweep_hits(wall, centre, centre, radius);
      for (int step = 0; step < kSteps; ++step) {
        // The cells at both ends must come to the same verdict, to the last bit.
        const Vec2 next = grid.centre(cell + step_offset(step));
        const bool hits =
            step < kSteps / 2 ? sweep_hits(wall, centre, next, radius) : sweep_hits(wall, next, centre, radius);
        if (hits) tile.steps[place] &= ~step_bit(step);
      }
    }
    if (open) continue;
    tile.steps[place] = 0;
    tile.regions[place] = 0;
  }
}

bool meets_barred(const Ground& ground, Spot from, Vec2 to, float radius, std::uint32_t faction) {
  return !ground.walls().for_walls_round(from, radius + length(to - from), [&](const Wall& wall) {
    return (wall.layers & faction) == 0 || !wall.band.holds(from.z) || !sweep_hits(wall, from, to, radius);
  });
}

// Of the other ways across the square of cells on one side of a step: its diagonals and the sides that join them.
Size clearance_across(const Ground& ground, Cell cell, int step, int turn) {
  const Cell next = cell + step_offset(step);
  const int aside = (step + 2 * turn + kSteps) % kSteps;
  return std::min({ground.step_clearance(cell, aside), ground.step_clearance(next, aside),
                   ground.step_clearance(cell, (step + turn + kSteps) % kSteps),
                   ground.step_clearance(next, (step + 3 * turn + kSteps) % kSteps)});
}

// Opens the steps that fit only by way of gap points, and their cells.
void open_squeezes(const Ground& ground, int index, Traveller traveller, Gauge& gauge, PassableTile& tile) {
  const std::uint32_t faction = faction_bit(traveller.faction);
  const float radius = sweep_radius_of(traveller.size, ground.grid().cell_size);
  for (const Squeeze& squeeze : ground.clearance(index)->squeezes) {
    if (has_step(tile.steps[squeeze.cell], squeeze.step) || !gauge.fits(squeeze.clearance)) continue;
    const Cell cell = ground.grid().first_cell(index) + local_cell(squeeze.cell);
    const Cell next = cell + step_offset(squeeze.step);
    // It is not needed then, and would make a square with walls in it look like open ground to a field.
    if (gauge.fits(clearance_across(ground, cell, squeeze.step, 1)) ||
        gauge.fits(clearance_across(ground, cell, squeeze.step, -1)))
      continue;
    // With its centres too, so that a barred area closes a squeeze wherever it closes a step.
    const auto is_barred = [&](Spot from, Spot to) {
      if (squeeze.step >= kSteps / 2) std::swap(from, to);
      return ground.areas().bars(from, faction) || ground.areas().bars(to, faction) ||
             meets_barred(ground, from, to, radius, faction);
    };
    const Spot centre = ground.heights().centre(cell);
    const Spot beyond = ground.heights().centre(next);
    if (tile.is_barred && (is_barred(ground.gap_point(cell), ground.gap_point(next)) || is_barred(centre, beyond)))
      continue;
    tile.steps[squeeze.cell] |= step_bit(squeeze.step);
    tile.regions[squeeze.cell] = kUnlabelled;
    tile.is_squeezed = true;
  }
}

}  // namespace

const std::shared_ptr<const PassableTile>& open_tile() {
  static const std::shared_ptr<const PassableTile> kOpen = [] {
    auto tile = std::make_shared<PassableTile>();
    tile->steps.fill(0xff);
    tile->regions.fill(tile->region_count = 1);
    return tile;
  }();
  return kOpen;
}

const std::shared_ptr<const PassableTile>& closed_tile() {
  static const std::shared_ptr<const PassableTile> kClosed = std::make_shared<PassableTile>();
  return kClosed;
}

TileReading read_tile(const Ground& ground, int tile, Traveller traveller) {
  // Beyond its cap the ground has not been measured.
  TileReading reading{open_tile(), ground.edition_of(tile), 1, ground.cap(), kEveryFaction};
  const std::uint32_t barred = barred_near(ground, tile, barred_reach(ground.grid(), ground.cap()));
  if (barred != 0 || ground.areas().has_any_in(tile)) reading.factions = 1U << traveller.faction;
  const bool is_barred = (barred & faction_bit(traveller.faction)) != 0;
  if (is_barred) reading.least = reading.most = traveller.size;
  std::vector<std::uint8_t> weights = ground.areas().weights(tile, traveller.faction);
  if (ground.clearance(tile) == nullptr && !is_barred && weights.empty()) return reading;

  auto cells = std::make_shared<PassableTile>(*open_tile());
  const bool has_walls = ground.clearance(tile) != nullptr;
  Gauge gauge = has_walls ? open_what_fits(ground, tile, traveller.size, *cells) : Gauge{traveller.size};
  // The cap depends on what has been asked, and so must not decide this.
  cells->is_barred = is_barred && (barred_near(ground, tile, barred_reach(ground.grid(), traveller.size)) &
                                   faction_bit(traveller.faction)) != 0;
  if (cells->is_barred) close_barred(ground, tile, traveller, *cells);
  if (has_walls) open_squeezes(ground, tile, traveller, gauge, *cells);
  reading.least = std::max(reading.least, static_cast<Size>(gauge.too_tight + 1));
  reading.most = std::min(reading.most, gauge.enough);
  label_regions(*cells);
  cells->lightest = weights.empty() ? kPlainWeight : std::ranges::min(weights);
  cells->weights = std::move(weights);
  if (cells->is_like(*closed_tile())) {
    reading.tile = closed_tile();
  } else if (!cells->is_like(*open_tile())) {
    reading.tile = std::move(cells);
  }
  return reading;
}

}  // namespace droveway
