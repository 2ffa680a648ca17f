#include "host/ground/floor_heights.h"

#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <tuple>

#include "host/ground/tile_set.h"
#include "host/input_error.h"
#include "host/limits.h"
#include "host/shape_math.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

// Gives each missing cell of a floor the height of about the nearest that is there, so that an agent put in a wall
// still has a height.
void fill_gaps(const Grid& grid, std::span<Tread> floor) {
  std::vector<bool> is_filled(floor.size());
  std::queue<Cell> frontier;
  for (int y = 0; y < grid.rows; ++y) {
    check_in();
    for (int x = 0, index = y * grid.columns; x < grid.columns; ++x, ++index) {
      if (!floor[index].is_there) continue;
      is_filled[index] = true;
      const bool is_inland = x > 0 && y > 0 && x + 1 < grid.columns && y + 1 < grid.rows && floor[index - 1].is_there &&
                             floor[index + 1].is_there && floor[index - grid.columns].is_there &&
                             floor[index + grid.columns].is_there;
      if (!is_inland) frontier.push({x, y});
    }
  }
  for (; !frontier.empty(); frontier.pop()) {
    if (frontier.front().x % kTileSide == 0 || frontier.front().y % kTileSide == 0) check_in();
    for (int step = 0; step < kSteps; step += 2) {
      const Cell next = frontier.front() + step_offset(step);
      if (!grid.contains(next) || is_filled[grid.index_of(next)]) continue;
      is_filled[grid.index_of(next)] = true;
      floor[grid.index_of(next)].height = floor[grid.index_of(frontier.front())].height;
      frontier.push(next);
    }
  }
}

}  // namespace

FloorHeights::FloorHeights(const Floors& floors, const Grid& grid, Tables& tables) : grid_(grid) {
  if (floors.count == 0) return;
  const std::uint32_t per_floor = grid.columns * grid.rows;
  const std::span<Tread> treads = tables.treads.edit({0, per_floor * floors.count});
  for (int floor = 0; floor < floors.count; ++floor) {
    for (int y = 0; y < std::min(floors.rows, grid.rows); ++y) {
      check_in();
      for (int x = 0; x < std::min(floors.columns, grid.columns); ++x) {
        const std::uint16_t level = floors.levels[(floor * floors.rows + y) * floors.columns + x];
        if (level == Floors::kNoSurface) continue;
        treads[grid.index_of({x, y, floor})] = {floors.base + static_cast<float>(level) * floors.unit, true};
      }
    }
    fill_gaps(grid, treads.subspan(floor * per_floor, per_floor));
  }
  treads_ = treads.data();
  if (is_stacked()) find_seams();
}

void FloorHeights::find_seams() {
  seams_.resize(grid_.tile_count());
  for (int tile = 0; tile < grid_.tile_count(); ++tile) {
    check_in();
    const Box box = box_of_tile(grid_, tile);
    for_cells_in(grid_, tile, box, [&](Cell cell) {
      for (int step = 0; step < kSteps && tread(cell).is_there; ++step) {
        const std::optional<Cell> next = beyond(cell, step);
        if (next && next->floor != cell.floor) seams_[tile].push_back({cell, *next, step});
      }
    });
    if (seams_[tile].size() > limits::kSeamsPerTile) {
      throw InputError(Refusal::kOverLimit,
                       fmt::format("map.floors: over {} steps lead from one floor to another near ({}, {}), which is "
                                   "the limit; keep ground that is joined on one floor",
                                   limits::kSeamsPerTile, middle_of(box).x, middle_of(box).y));
    }
  }
}

std::optional<Cell> FloorHeights::beyond(Cell cell, int step) const {
  if (step % 2 == 1) {
    const std::optional<Cell> corner = beyond(cell, step - 1);
    return corner ? beyond(*corner, (step + 1) % kSteps) : std::nullopt;
  }
  const Cell next = cell + step_offset(step);
  if (!grid_.contains(next)) return std::nullopt;
  const int floor = has_heights() ? view().step_onto(next, {cell.floor, tread(cell).height}).floor : 0;
  return floor >= 0 ? std::optional(on_floor(next, floor)) : std::nullopt;
}

Cell FloorHeights::find_cell(Spot spot) const {
  const Cell column = grid_.cell_at(spot);
  if (const int floor = view().nearest(column, spot.z, grid_.head_room / 2).floor; floor >= 0)
    return on_floor(column, floor);
  const auto misfit = [&](Cell cell) { return std::pair(tread(cell).is_there, std::abs(tread(cell).height - spot.z)); };
  Cell best = column;
  for (int floor = 1; floor < grid_.floors; ++floor) {
    if (misfit(on_floor(column, floor)) < misfit(best)) best.floor = floor;
  }
  return best;
}

void FloorHeights::put(AgentState& state, Spot spot) const {
  state.position = spot + Vec2{};  // adding zero turns -0 into 0
  state.floor = static_cast<std::uint8_t>(cell_at(spot).floor);
}

std::optional<float> FloorHeights::highest(Cell cell, Band band) const {
  std::optional<float> best;
  for (cell.floor = 0; cell.floor < grid_.floors; ++cell.floor) {
    const Tread here = tread(cell);
    if (here.is_there && band.holds(here.height)) best = band.low = here.height;
  }
  return best;
}

std::optional<float> FloorHeights::lowest(Cell cell, Band band) const {
  std::optional<float> best;
  for (cell.floor = 0; cell.floor < grid_.floors; ++cell.floor) {
    const Tread here = tread(cell);
    if (here.is_there && band.holds(here.height)) best = band.high = here.height;
  }
  return best;
}

Spot FloorHeights::land(Vec2 point, std::optional<float> z) const {
  constexpr int kEdgeCells = 3;  // a mesh's deck reaches this much farther than its cells
  const Cell column = grid_.cell_at(point);
  if (!is_stacked()) return {point, tread(column).height};
  if (!z) return {point, lowest(column, {}).value_or(tread(column).height)};
  // A game's height may be that of the feet, a little under the surface, or that of the body's middle.
  const Band underfoot{*z - grid_.head_room, *z + std::max(grid_.step_height, grid_.head_room / 4)};
  for (int ring = 0; ring <= kEdgeCells; ++ring) {
    std::optional<float> best;
    for_ring(column, ring, [&](Cell cell) {
      if (grid_.contains(cell)) best = std::max(best, highest(cell, underfoot));
    });
    if (best) return {point, *best};
  }
  if (const std::optional<float> below = highest(column, {-kHuge, *z})) return {point, *below};
  return {point, lowest(column, {}).value_or(tread(find_cell({point, *z})).height)};
}

Spot FloorHeights::land_in(Vec2 point, Band band) const {
  if (band == Band{}) return land(point, std::nullopt);
  return {point, lowest(grid_.cell_at(point), band).value_or((band.low + band.high) / 2)};
}

Zone FloorHeights::blocked_by(const Shape& shape, const Elevation& z) const {
  constexpr float kUsualHeadRoom = 2;
  if (!z.is_free()) return zone_of(shape, z.base);
  const float radius = z.is_sphere ? std::get<Circle>(shape).radius : 0;
  const float head_room = is_stacked() ? grid_.head_room : kUsualHeadRoom;
  const Band band{*z.base - radius - kHeadRoomPart * head_room,
                  *z.base + radius + z.height.value_or(0) - (1 - kHeadRoomPart) * head_room / 4};
  if (is_stacked()) return {shape, band};
  return {shape, band.holds(land(middle_of(shape), std::nullopt).z) ? Band{} : Band{kHuge, kHuge}};
}

std::optional<float> FloorHeights::ground_met(const Shape& shape, const Elevation& z) const {
  return lowest(grid_.cell_at(middle_of(shape)), blocked_by(shape, z).band);
}

// Spreads from the middle over the shape's bounds, taking one surface in each column: joined ground before other
// ground, and then that nearest in height to the middle.
Zone FloorHeights::zone_of(Shape shape, std::optional<float> z) const {
  if (!is_stacked() || !z) return {std::move(shape)};
  const Spot middle = land(nearest_in(shape, middle_of(shape)), z);
  const Cell low = grid_.cell_at(bounds_of(shape).min);
  const Cell high = grid_.cell_at(bounds_of(shape).max);
  constexpr int kMostColumns = 1 << 16;  // a larger shape is sampled
  int stride = 1;
  while (((high.x - low.x) / stride + 1) * ((high.y - low.y) / stride + 1) > kMostColumns) ++stride;
  const int columns = (high.x - low.x) / stride + 1;
  std::vector<bool> is_taken(static_cast<std::size_t>(columns) * ((high.y - low.y) / stride + 1));
  const auto place_of = [&](Cell cell) { return (cell.y - low.y) / stride * columns + (cell.x - low.x) / stride; };

  // Walls crossed, how far from the middle's height, x, y and height.
  using Visit = std::tuple<int, float, int, int, float>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> open;
  const Cell first = grid_.cell_at(middle);
  open.emplace(0, 0, std::clamp(first.x, low.x, high.x), std::clamp(first.y, low.y, high.y), middle.z);
  Band own{middle.z, middle.z};
  Band free;  // of the surfaces over and under those
  while (!open.empty()) {
    const auto [walls, apart, x, y, height] = open.top();
    open.pop();
    const Cell cell{x, y};
    if (is_taken[place_of(cell)]) continue;
    is_taken[place_of(cell)] = true;
    if (contains(shape, grid_.centre(cell))) {
      const Band level = band_round(height);
      own = {std::min(own.low, height), std::max(own.high, height)};
      free = {std::max(free.low, highest(cell, {-kHuge, level.low}).value_or(-kHuge)),
              std::min(free.high, lowest(cell, {level.high, kHuge}).value_or(kHuge))};
    }
    for (int step = 0; step < kSteps; step += 2) {
      const Cell next{x + step_offset(step).x * stride, y + step_offset(step).y * stride};
      if (next.x < low.x || next.y < low.y || next.x > high.x || next.y > high.y || is_taken[place_of(next)]) continue;
      const float there = view().nearest(next, height, grid_.head_room / 2).height;
      const bool is_joined = view().nearest(next, height, grid_.step_height).floor >= 0;
      open.emplace(walls + (is_joined ? 0 : 1), std::abs(there - middle.z), next.x, next.y, there);
    }
  }
  const float margin = grid_.head_room / 4;
  return {std::move(shape),
          {std::min(std::max(own.low - 2 * margin, free.low + margin), middle.z - margin),
           std::max(std::min(own.high + 2 * margin, free.high - margin), middle.z + margin)}};
}

}  // namespace droveway
