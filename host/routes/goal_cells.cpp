#include "host/routes/goal_cells.h"

#include <algorithm>
#include <tuple>

#include "host/routes/step_cost.h"
#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {

GoalCells::GoalCells(const PassableCells& passable, Goals goals, Finish finish) : goals_(std::move(goals)) {
  find_cells(passable, finish);
}

void GoalCells::assign(const PassableCells& passable, Spot point, Finish finish) {
  goals_.assign({passable.heights().zone_at(point)});
  find_cells(passable, finish);
}

void GoalCells::assign(const PassableCells& passable, const Goals& goals) {
  goals_ = goals;
  find_cells(passable, Finish::kCovering);
}

void GoalCells::find_cells(const PassableCells& passable, Finish finish) {
  cells_.clear();
  cells_.reserve(16);
  islands_.clear();
  islands_revision_ = 0;
  bounds_ = bounds_of(goals_[0].shape);
  for (const Zone& goal : goals_) {
    bounds_ = hull(bounds_, bounds_of(goal.shape));
    add(passable, goal, finish);
  }
  if (goals_.size() > 1) {
    std::ranges::sort(cells_, {}, [](const GoalCell& c) { return std::tuple(c.tile, c.cell, c.cost); });
    const auto repeats = std::ranges::unique(cells_, {}, [](const GoalCell& c) { return std::pair(c.tile, c.cell); });
    cells_.erase(repeats.begin(), repeats.end());
  }
}

void GoalCells::add(const PassableCells& passable, const Zone& zone, Finish finish) {
  const Shape& goal = zone.shape;
  const Grid& grid = passable.grid();
  const Ground& ground = passable.ground();
  const bool is_point = std::holds_alternative<Vec2>(goal);
  const float near_enough = is_point && finish == Finish::kCovering ? passable.sweep_radius() : 0;
  const float farthest = near_enough + 1.5F * grid.cell_size;
  const Box around = widened(bounds_of(goal), farthest);
  const bool in_the_open = is_point && !grid.is_stacked() && contains(ground.bounds(), std::get<Vec2>(goal)) &&
                           ground.walls().is_clear(std::get<Vec2>(goal), std::get<Vec2>(goal),
                                                   farthest + passable.sweep_radius(), {passable.heeds()});
  for_tiles_in(grid, around, [&](int tile) {
    for_cells_in(grid, tile, around, [&](Cell cell) {
      if (!passable.is_open(cell)) return;
      const Spot centre = passable.point_of(cell);
      const Vec2 offset = nearest_in(goal, centre) - centre;
      const float distance = length(offset);
      if (distance > farthest || !zone.band.holds(centre.z)) return;
      if (distance > 0 && !in_the_open) {
        // An area must be entered, not just touched. A point must not be covered through a wall.
        const float walk = is_point ? std::max(distance - near_enough, 0.0F) : distance + 4 * kWallSlop;
        if (!Mover(passable).can_walk(centre, centre + offset * (walk / distance)) ||
            !ground.is_clear(centre, centre + offset, kWallSlop, passable.heeds())) {
          return;
        }
      }
      cells_.push_back({tile, local_index(cell), static_cast<std::uint32_t>(distance / grid.cell_size * kCellCost)});
    });
  });
}

std::span<const GoalCell> GoalCells::in_tile(int tile) const {
  const auto found = std::ranges::equal_range(cells_, tile, {}, &GoalCell::tile);
  return {found.begin(), found.end()};
}

const GoalCell* GoalCells::nearest_to(const PassableCells& passable, Cell cell) const {
  const int tile = passable.grid().tile_of(cell);
  const auto& regions = passable.tile(tile).regions;
  const Cell local = local_cell(local_index(cell));
  const GoalCell* best = nullptr;
  std::uint32_t least = kUnreached;
  for (const GoalCell& end : in_tile(tile)) {
    const std::uint32_t cost = octile_cost(local, local_cell(end.cell)) + end.cost;
    if (cost >= least || regions[end.cell] != regions[local_index(cell)] || regions[end.cell] == 0) continue;
    least = cost;
    best = &end;
  }
  return best;
}

bool GoalCells::may_change(const PassableCells& passable, const TileSet& edited) const {
  if (edited.empty()) return false;
  bool is_near = false;
  for_tiles_in(passable.grid(), widened(bounds_, passable.sweep_radius() + 2 * passable.grid().cell_size),
               [&](int tile) { is_near = is_near || edited.contains(tile); });
  return is_near;
}

bool GoalCells::can_be_reached(const PassableCells& passable, Island from) const {
  const auto has = [&](Island island) { return std::ranges::find(islands_, island) != islands_.end(); };
  if (islands_revision_ != passable.revision()) {
    islands_revision_ = passable.revision();
    islands_.clear();
    for (std::span<const GoalCell> rest = cells_; !rest.empty();) {
      const std::span<const GoalCell> ends = in_tile(rest.front().tile);
      rest = rest.subspan(ends.size());
      const PassableTile& tile = passable.tile(ends.front().tile);
      for (const GoalCell& end : ends) {
        const Island island = passable.island(end.tile, tile.regions[end.cell]);
        if (island == kNoIsland) continue;
        if (!has(island)) islands_.push_back(island);
        if (tile.region_count == 1) break;
      }
    }
    passable.follow_links(islands_, true);
  }
  return has(from);
}

}  // namespace droveway
