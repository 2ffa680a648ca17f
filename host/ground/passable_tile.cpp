#include "host/ground/passable_tile.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/stages/walls.h"
#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

constexpr Size kAnySize = 0x7fff;  // signed too, since more CPUs can compare those many at a time
constexpr Region kUnlabelled = 0xffff;

using Rimmed = std::array<std::int16_t, kRimmedCells>;

constexpr int rimmed_offset(int step) { return step_offset(step).y * kRimmedSide + step_offset(step).x; }

// Some of a tile's cells, with both corners.
struct Part {
  Cell low{0, 0};
  Cell high{kTileSide - 1, kTileSide - 1};
};

// One layer of the clearance in a part, and in the cells just outside it.
template <class Layer>
void gather(const Ground& ground, int tile, const Part& part, const Layer& layer, Rimmed& rimmed) {
  for (int step = 0; step <= kSteps; ++step) {
    const Cell way = step < kSteps ? step_offset(step) : Cell{};
    const Cell low{std::max(part.low.x - 1, way.x * kTileSide), std::max(part.low.y - 1, way.y * kTileSide)};
    const Cell high{std::min(part.high.x + 1, (way.x + 1) * kTileSide - 1),
                    std::min(part.high.y + 1, (way.y + 1) * kTileSide - 1)};
    if (low.x > high.x || low.y > high.y) continue;
    const int source = step < kSteps ? ground.grid().tile_beside(tile, step) : tile;
    const TileClearance* clearance = source >= 0 ? ground.clearance(source) : nullptr;
    for (int y = low.y; y <= high.y; ++y) {
      std::int16_t* to = &rimmed[rimmed_index({low.x, y})];
      if (clearance != nullptr) {
        std::copy_n(&layer(*clearance)[local_index(Cell{low.x, y})], high.x - low.x + 1, to);
      } else {
        std::fill_n(to, high.x - low.x + 1, source >= 0 ? kAnySize : 0);
      }
    }
  }
}

// Compares clearances with a size, and keeps the nearest on each side of it.
struct Gauge {
  explicit Gauge(Size own) : size(static_cast<std::int16_t>(own)) {}

  template <class Clearance>
  bool fits(Clearance any) {
    const auto clearance = static_cast<std::int16_t>(any);
    const auto is_enough = static_cast<std::int16_t>(clearance >= size ? kAnySize : 0);
    too_tight = std::max(too_tight, static_cast<std::int16_t>(clearance & ~is_enough));
    enough = std::min(enough, static_cast<std::int16_t>(clearance | (is_enough ^ kAnySize)));
    return clearance >= size;
  }

  std::int16_t size;
  std::int16_t too_tight = 0;
  std::int16_t enough = kAnySize;
};

// Marks the open cells kUnlabelled. The part must be a whole number of runs wide.
constexpr int kRun = 16;
Gauge open_what_fits(const Ground& ground, int index, const Part& part, Size size, PassableTile& tile) {
  Gauge gauge(size);
  Rimmed centres;
  Rimmed along;
  TileSteps steps{};
  const auto for_cells = [&](const auto& visit) {
    for (int y = part.low.y; y <= part.high.y; ++y) {
      for (int run = part.low.x; run < part.high.x; run += kRun) {
        for (int x = 0; x < kRun; ++x) visit(y * kTileSide + run + x, rimmed_index({run, y}) + x);
      }
    }
  };
  gather(ground, index, part, [](const TileClearance& of) -> const auto& { return of.centre; }, centres);
  for (int step = 0; step < kSteps / 2; ++step) {
    gather(ground, index, part, [&](const TileClearance& of) -> const auto& { return of.steps[step]; }, along);
    const int offset = rimmed_offset(step);
    const auto out = static_cast<std::uint8_t>(step_bit(step));
    const auto back = static_cast<std::uint8_t>(step_bit(opposite(step)));
    for_cells([&](int cell, int at) {
      const bool leads_out = gauge.fits(std::min(along[at], centres[at + offset]));
      const bool leads_back = gauge.fits(std::min(along[at - offset], centres[at]));
      steps[cell] |= (leads_out ? out : 0) | (leads_back ? back : 0);
    });
  }
  for_cells([&](int cell, int at) { tile.regions[cell] = gauge.fits(centres[at]) ? kUnlabelled : 0; });
  for_cells([&](int cell, int /*at*/) { tile.steps[cell] = steps[cell]; });
  return gauge;
}

Part part_meeting(const Grid& grid, int tile, const Box& box) {
  const Cell first = grid.first_cell(tile);
  const auto within = [&](Vec2 point) {
    return Cell{std::clamp(grid.cell_at(point).x - first.x, 0, kTileSide - 1),
                std::clamp(grid.cell_at(point).y - first.y, 0, kTileSide - 1)};
  };
  return {{within(box.min).x & -kRun, within(box.min).y}, {within(box.max).x | (kRun - 1), within(box.max).y}};
}

// Numbers the regions of a tile whose open cells are not 0. It joins runs of cells, row by row.
void label_regions(PassableTile& tile) {
  std::array<Region, kTileCells + 1> parents;  // by run, from 1; never greater than the run
  Region runs = parents[0] = 0;
  const auto root_of = [&](Region run) {
    while (parents[run] != run) run = parents[run] = parents[parents[run]];
    return run;
  };
  bool was_open = false;
  for (int y = 0; y < kTileSide; ++y) {
    const bool is_open = std::memcmp(&tile.steps[y * kTileSide], open_tile()->steps.data(), kTileSide) == 0;
    if (std::exchange(was_open, is_open) && is_open) {
      std::fill_n(&tile.regions[y * kTileSide], kTileSide, runs);
      continue;
    }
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
  static const std::shared_ptr<const PassableTile> open = [] {
    auto tile = std::make_shared<PassableTile>();
    tile->steps.fill(0xff);
    tile->regions.fill(tile->region_count = 1);
    return tile;
  }();
  return open;
}

const std::shared_ptr<const PassableTile>& closed_tile() {
  static const std::shared_ptr<const PassableTile> closed = std::make_shared<PassableTile>();
  return closed;
}

TileReading read_tile(const Ground& ground, int tile, Traveller traveller, const TileReading& last) {
  const Ground::Edition& edition = ground.edition_of(tile);
  // Beyond its cap the ground has not been measured.
  TileReading reading{open_tile(), edition.number, 1, ground.cap(), kEveryFaction};
  const std::uint32_t barred = barred_near(ground, tile, barred_reach(ground.grid(), ground.cap()));
  if (barred != 0 || ground.areas().has_any_in(tile)) reading.factions = 1U << traveller.faction;
  const bool is_barred = (barred & faction_bit(traveller.faction)) != 0;
  if (is_barred) reading.least = reading.most = traveller.size;
  std::vector<std::uint8_t> weights = ground.areas().weights(tile, traveller.faction);
  if (ground.clearance(tile) == nullptr && !is_barred && weights.empty()) return reading;

  const bool has_walls = ground.clearance(tile) != nullptr;
  const bool goes_on = has_walls && last.edition > 0 && last.edition + 1 == edition.number && !last.tile->is_barred &&
                       !last.tile->is_squeezed;
  auto cells = std::make_shared<PassableTile>(goes_on ? *last.tile : *open_tile());
  if (goes_on) {
    reading.least = std::max(reading.least, last.least);
    reading.most = std::min(reading.most, last.most);
  }
  const Part part = goes_on ? part_meeting(ground.grid(), tile, edition.changed) : Part{};
  Gauge gauge = has_walls ? open_what_fits(ground, tile, part, traveller.size, *cells) : Gauge(traveller.size);
  // The cap depends on what has been asked, and so must not decide this.
  cells->is_barred = is_barred && (barred_near(ground, tile, barred_reach(ground.grid(), traveller.size)) &
                                   faction_bit(traveller.faction)) != 0;
  if (cells->is_barred) close_barred(ground, tile, traveller, *cells);
  if (has_walls) open_squeezes(ground, tile, traveller, gauge, *cells);
  reading.least = std::max(reading.least, static_cast<Size>(gauge.too_tight + 1));
  reading.most = std::min(reading.most, static_cast<Size>(gauge.enough));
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
