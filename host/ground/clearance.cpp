#include "host/ground/clearance.h"

#include <algorithm>
#include <cmath>

#include "host/ground/tile_set.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

// Keeps float rounding from closing a gap that fits exactly.
constexpr float kExactFit = 0.02F;

// A step may have less room than is given for it, but then so has the centre.
struct Room {
  float at_centre = 0;
  std::array<float, kSteps / 2> along{};
};

Room room_at(const WallsView& ground, Cell cell, Spot centre, float most) {
  const float reach = most + 1.42F * ground.grid.cell_size;
  Room room{most, {most, most, most, most}};
  for (const WallRef& ref : walls_near(ground, cell, reach)) {
    const Wall& wall = ground.walls[ref.wall];
    if (!blocks(wall, {kAllLayers, centre.z})) continue;
    const Vec2 away = centre - nearest_on_segment(centre, wall.a, wall.b);
    if (length_squared(away) >= (reach + wall.thickness) * (reach + wall.thickness)) continue;
    const float span = length(away);
    const float distance = span - wall.thickness;
    room.at_centre = std::min(room.at_centre, distance);
    for (int step = 0; step < kSteps / 2; ++step) {
      float& along = room.along[step];
      const Vec2 next = ground.grid.centre(cell + step_offset(step));
      // No wall comes nearer than the tangent at its nearest point does.
      const float closing = -dot(next - centre, away);
      if (closing <= 0 || along <= 0 || (distance - along) * span >= closing) continue;
      along = std::min(along, root(distance_squared_between_segments(centre, next, wall.a, wall.b)) - wall.thickness);
    }
  }
  return room;
}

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
  const float cell_size = ground.grid.cell_size;
  const float most = radius_of(cap, cell_size);
  const auto rounded = [&](float distance) { return distance >= most ? cap : clearance_of(distance, cell_size); };
  for_cells_in(ground.grid, tile, within, [&](Cell cell) {
    const int index = local_index(cell);
    const Room room = solid[index] ? Room{} : room_at(ground, cell, heights.centre(cell), most);
    clearance.centre[index] = rounded(room.at_centre);
    for (int step = 0; step < kSteps / 2; ++step)
      clearance.steps[step][index] = std::min(clearance.centre[index], rounded(room.along[step]));
  });
  for (const Seam& seam : heights.seams_from(tile)) {
    if (seam.step < kSteps / 2) clearance.steps[seam.step][local_index(seam.from)] = 0;
  }
}

}  // namespace droveway
