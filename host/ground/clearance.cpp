#include "host/ground/clearance.h"

#include <algorithm>
#include <cmath>

#include "host/ground/tile_set.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// Keeps float rounding from closing a gap that fits exactly.
constexpr float kExactFit = 0.02F;

}  // namespace

Size size_of(float radius, float cell_size) {
  return static_cast<Size>(std::max(1.0F, std::ceil(radius / cell_size * kSizesPerCell - kExactFit)));
}

Size clearance_of(float distance, float cell_size) {
  return static_cast<Size>(std::max(0.0F, distance * (kSizesPerCell / cell_size) + kExactFit));
}

float radius_of(Size size, float cell_size) { return static_cast<float>(size) * cell_size / kSizesPerCell; }

float sweep_radius_of(Size size, float cell_size) {
  return std::max(radius_of(size - 1, cell_size) - 2 * kWallSlop, kWallSlop);
}

void measure_clearance(const WallsView& ground, const FloorHeights& heights, int tile, const Box& within,
                       const std::bitset<kTileCells>& solid, Size cap, TileClearance& clearance) {
  const Grid& grid = ground.grid;
  const float most = radius_of(cap, grid.cell_size);
  const float longest_step = 1.42F * grid.cell_size;
  const auto rounded = [&](float distance) { return distance >= most ? cap : clearance_of(distance, grid.cell_size); };

  for_cells_in(grid, tile, within, [&](Cell cell) {
    const int index = local_index(cell);
    float at_centre = solid[index] ? 0 : most;
    std::array<float, kSteps / 2> along{at_centre, at_centre, at_centre, at_centre};
    if (!solid[index]) {
      const Spot centre = heights.centre(cell);
      for (const WallRef& ref : walls_near(ground, cell, most + longest_step)) {
        const Wall& wall = ground.walls[ref.wall];
        if (!blocks(wall, {kAllLayers, centre.z})) continue;
        const Vec2 away = centre - nearest_on_segment(centre, wall.a, wall.b);
        const float too_far = most + longest_step + wall.thickness;
        if (length_squared(away) >= too_far * too_far) continue;
        const float span = length(away);
        const float distance = span - wall.thickness;
        at_centre = std::min(at_centre, distance);
        for (int step = 0; step < kSteps / 2; ++step) {
          const Vec2 next = grid.centre(cell + step_offset(step));
          // No wall comes nearer than the tangent at its nearest point does.
          const float closing = -dot(next - centre, away);
          if (closing <= 0 || along[step] <= 0 || (distance - along[step]) * span >= closing) continue;
          const float nearest = root(distance_squared_between_segments(centre, next, wall.a, wall.b));
          along[step] = std::min(along[step], nearest - wall.thickness);
        }
      }
    }
    clearance.centre[index] = rounded(at_centre);
    for (int step = 0; step < kSteps / 2; ++step) {
      clearance.steps[step][index] = std::min(clearance.centre[index], rounded(along[step]));
    }
  });
  for (const Seam& seam : heights.seams_from(tile)) {
    if (seam.step < kSteps / 2) clearance.steps[seam.step][local_index(seam.from)] = 0;
  }
}

}  // namespace droveway
