#pragma once

#include "kernels/stages/walls.h"

// Reads a flow field at an agent's position.
namespace droveway {

// How many cells away an agent may look for one that it can walk to. Walls must be indexed this far.
inline constexpr float kFieldSightCells = 3;

struct FieldSample {
  Vec2 heading;    // not normalised
  float cost = 0;  // in metres of plain ground
  bool found = false;
  bool at_goal = false;  // nothing stands between the anchor and the goal
  bool at_link = false;  // a link starts at the anchor, and `heading` leads to its centre
  Cell anchor{-1, -1};   // the cell that it leans on, if a wall is near enough to close a step
};

struct FieldView {
  const Grid& grid;
  const std::int32_t* directory;
  const FieldTile* tiles;

  [[nodiscard]] DW_SHARED FieldCell at(Cell cell) const {
    if (!grid.contains(cell)) return {};
    const std::int32_t row = directory[grid.tile_of(cell)];
    return row < 0 ? FieldCell{} : tiles[row].cells[local_index(cell)];
  }
};

DW_SHARED Vec2 heading_of(const FieldCell& cell) {
  if (cell.heading_x == kByLink) return {};
  return {static_cast<float>(cell.heading_x), static_cast<float>(cell.heading_y)};
}

// The four cells round a point are numbered x + 2y. Returns the step between two of them.
DW_SHARED int step_between_corners(int from, int to) {
  return step_along({(to & 1) - (from & 1), (to >> 1) - (from >> 1)});
}

DW_SHARED bool can_walk(const WallsView& ground, WallRefs near, Vec2 from, Vec2 to, float radius) {
  bool clear = true;
  for (const WallRef* ref = near.first; clear && ref != near.last; ++ref) {
    const Wall& wall = ground.walls[ref->wall];
    clear = !blocks(wall, ground.planned_for) || !sweep_hits(wall, from, to, radius - 2 * kWallSlop);
  }
  return clear;
}

// The nearest solved cell of a square block that the agent can walk straight to; x is -1 if there is none.
DW_SHARED Cell find_anchor(const WallsView& ground, const FieldView& field, Vec2 position, float radius, Cell first,
                           int side) {
  const float block_reach = static_cast<float>(side) * (kFieldSightCells / 4) * ground.grid.cell_size;
  const WallRefs near = walls_near(ground, position, radius + block_reach);
  Cell anchor{-1, -1};
  float nearest = kHuge;
  for (int index = 0; index < side * side; ++index) {
    const Cell cell = first + Cell{index % side, index / side};
    const Vec2 centre = ground.grid.centre(cell);
    const float span = length_squared(centre - position);
    if (span >= nearest || field.at(cell).cost >= kUnreached || !can_walk(ground, near, position, centre, radius)) {
      continue;
    }
    nearest = span;
    anchor = cell;
  }
  return anchor;
}

// Blends the cells round the agent that its anchor has a step to, and that lead the same way: a blend across a
// thin wall, a pinch or a watershed would point into the obstacle.
DW_SHARED FieldSample blend_corners(const FieldCell (&corners)[4], int anchor, Vec2 fraction, float cell_size) {
  FieldCell own = corners[0];
  DW_UNROLL
  for (int corner = 1; corner < 4; ++corner) own = corner == anchor ? corners[corner] : own;
  FieldSample sample{{}, 0, true, own.weight == kGoalWeight, own.heading_x == kByLink};
  float total = 0;
  DW_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const FieldCell cell = corners[corner];
    const bool joined = corner == anchor || has_step(own.steps, step_between_corners(anchor, corner));
    if (!joined || cell.cost >= kUnreached || dot(heading_of(cell), heading_of(own)) < 0) continue;
    const float weight =
        ((corner & 1) != 0 ? fraction.x : 1 - fraction.x) * ((corner & 2) != 0 ? fraction.y : 1 - fraction.y) + 1e-4F;
    sample.heading = sample.heading + heading_of(cell) * weight;
    sample.cost += static_cast<float>(cell.cost) * weight;
    total += weight;
  }
  sample.cost *= cell_size / (kCellCost * total);
  return sample;
}

DW_SHARED FieldSample sample_field(const WallsView& ground, const FieldView& field, Vec2 position, float radius) {
  const Grid& grid = ground.grid;
  const Vec2 at = grid.in_cells(position) + Vec2{0.5F, 0.5F};
  const Cell first{index_in(at.x, grid.columns + 1) - 1, index_in(at.y, grid.rows + 1) - 1};
  const Vec2 fraction = at - Vec2{static_cast<float>(first.x + 1), static_cast<float>(first.y + 1)};
  const FieldCell corners[4]{field.at(first), field.at(first + Cell{1, 0}), field.at(first + Cell{0, 1}),
                             field.at(first + Cell{1, 1})};

  constexpr unsigned kUpAndRight = step_bit(kEast) | step_bit(kNorthEast) | step_bit(kNorth);
  constexpr unsigned kDownAndLeft = step_bit(kWest) | step_bit(kSouth);
  const bool open = (corners[0].steps & kUpAndRight) == kUpAndRight &&
                    (corners[3].steps & kDownAndLeft) == kDownAndLeft &&
                    (corners[0].cost < kUnreached && corners[1].cost < kUnreached && corners[2].cost < kUnreached &&
                     corners[3].cost < kUnreached);
  Cell anchor = first + Cell{fraction.x < 0.5F ? 0 : 1, fraction.y < 0.5F ? 0 : 1};
  if (!open) anchor = find_anchor(ground, field, position, radius, first, 2);
  if (anchor.x >= 0) {
    FieldSample sample =
        blend_corners(corners, (anchor.x - first.x) + 2 * (anchor.y - first.y), fraction, grid.cell_size);
    if (!open) sample.anchor = anchor;
    if (sample.at_link) sample.heading = grid.centre(anchor) - position;
    return sample;
  }

  // In a nook between cells: walk out to one.
  anchor = find_anchor(ground, field, position, radius, first + Cell{-1, -1}, 4);
  if (anchor.x < 0) return {};
  const Vec2 out = grid.centre(anchor) - position;
  const FieldCell cell = field.at(anchor);
  return {out, static_cast<float>(cell.cost) * (grid.cell_size / kCellCost) + length(out), true, false};
}

// True if a wall just ahead lies square across `heading`, so that the agent would not slide along it.
// It looks a whole cell ahead, or an agent that backs off to its anchor would turn round before it got there.
DW_SHARED bool is_head_on(const WallsView& ground, Vec2 position, float radius, Vec2 heading) {
  constexpr float kSquareCosine = 0.9F;
  const float ahead = ground.grid.cell_size;
  bool head_on = false;
  for (const WallRef& ref : walls_near(ground, position, radius + ahead)) {
    if (!blocks(ground.walls[ref.wall], ground.planned_for)) continue;
    const WallContact contact = wall_contact(ground.walls[ref.wall], position, radius);
    head_on = head_on || (contact.gap < ahead && -dot(contact.normal, heading) > kSquareCosine * length(heading));
  }
  return head_on;
}

// The way that is sure to be open: the centre of the anchor's cheapest neighbour, or until that is in view, its own.
DW_SHARED Vec2 next_centre(const WallsView& ground, const FieldView& field, Cell anchor, Vec2 position, float radius) {
  const FieldCell own = field.at(anchor);
  Cell best = anchor;
  std::uint32_t lowest = own.cost;
  for (int step = 0; step < kSteps; ++step) {
    const Cell next = anchor + step_offset(step);
    if (!has_step(own.steps, step) || field.at(next).cost >= lowest) continue;
    lowest = field.at(next).cost;
    best = next;
  }
  const WallRefs near = walls_near(ground, position, radius + kFieldSightCells * ground.grid.cell_size);
  return ground.grid.centre(can_walk(ground, near, position, ground.grid.centre(best), radius) ? best : anchor);
}

}  // namespace droveway
