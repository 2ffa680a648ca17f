#include "host/routes/goal_cells.h"

#include <algorithm>
#include <tuple>

#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {

GoalCells::GoalCells(const Passage& passage, Goals goals, Finish finish) : goals_(std::move(goals)) {
  for (const Shape& goal : goals_) add(passage, goal, finish);
  if (goals_.size() > 1) {
    std::ranges::sort(cells_, {}, [](const GoalCell& c) { return std::tuple(c.tile, c.cell, c.cost); });
    const auto repeats = std::ranges::unique(cells_, {}, [](const GoalCell& c) { return std::pair(c.tile, c.cell); });
    cells_.erase(repeats.begin(), repeats.end());
  }
}

void GoalCells::add(const Passage& passage, const Shape& goal, Finish finish) {
  const Grid& grid = passage.grid();
  const WallIndex& walls = passage.ground().walls();
  const bool is_point = std::holds_alternative<Vec2>(goal);
  const float near_enough = is_point && finish == Finish::kCovering ? passage.sweep_radius() : 0;
  const float farthest = near_enough + 1.5F * grid.cell_size;
  const Box around = widened(bounds_of(goal), farthest);
  for_tiles_in(grid, around, [&](int tile) {
    for_cells_in(grid, tile, around, [&](Cell cell) {
      if (!passage.is_open(cell)) return;
      const Vec2 centre = grid.centre(cell);
      const Vec2 offset = nearest_in(goal, centre) - centre;
      const float distance = length(offset);
      if (distance > farthest) return;
      if (distance > 0) {
        // An area must be entered, not just touched. A point must not be covered through a wall.
        const float walk = is_point ? std::max(distance - near_enough, 0.0F) : distance + 4 * kWallSlop;
        if (!walls.is_clear(centre, centre + offset * (walk / distance), passage.sweep_radius()) ||
            !walls.is_clear(centre, centre + offset, kWallSlop)) {
          return;
        }
      }
      cells_.push_back({tile, local_index(cell), static_cast<std::uint32_t>(distance / grid.cell_size * kCellCost)});
      if (!is_on(passage.island(cell))) islands_.push_back(passage.island(cell));
    });
  });
}

std::span<const GoalCell> GoalCells::in_tile(int tile) const {
  const auto found = std::ranges::equal_range(cells_, tile, {}, &GoalCell::tile);
  return {found.begin(), found.end()};
}

bool GoalCells::is_on(Island island) const { return std::ranges::find(islands_, island) != islands_.end(); }

}  // namespace droveway
