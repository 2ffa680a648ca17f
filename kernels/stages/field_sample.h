#pragma once

#include "kernels/stages/floor_heights.h"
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
  const Tread* treads = nullptr;  // for level_with

  // The cell over or under this one that is nearest to a height. Across a seam it is on another floor.
  [[nodiscard]] DW_SHARED Cell level_with(Cell cell, float height) const {
    if (!grid.is_stacked() || !grid.contains(cell)) return cell;
    const int floor = FloorHeightsView{grid, treads}.nearest(cell, height, kHuge).floor;
    return on_floor(cell, greater(floor, 0));
  }

  [[nodiscard]] DW_SHARED FieldCell at(Cell cell) const {
    if (!grid.contains(cell)) return {};
    const std::int32_t row = directory[grid.tile_of(cell)];
    return row < 0 ? FieldCell{} : tiles[row].cells[local_index(cell)];
  }

  // See AgentState::connection.
  [[nodiscard]] DW_SHARED std::uint8_t connection_at(Cell cell, bool has_breaches) const {
    const FieldCell own = at(cell);
    if (own.heading_x == kByLink) return static_cast<std::uint8_t>(1 + own.heading_y);
    for (int step = 0; step < kSteps && has_breaches && own.cost >= kUnreached; ++step) {
      if (at(cell + step_offset(step)).heading_x == kByLink) return kBesideConnection;
    }
    return 0;
  }
};

// What steering needs of a FieldCell.
template <class F>
struct FieldCorner {
  Mask<F> solved;
  F cost;
  Vec<F> heading;
  Int<F> steps;
  Mask<F> is_goal;
  Mask<F> by_link;
};

// The four cells round a point.
template <class F>
struct Corners {
  CellOf<Int<F>> first;
  Vec<F> fraction;  // of the way from the first centre to the last
  Int<F> words[4][2];
};

template <class F>
DW_SHARED FieldCorner<F> corner_from(Int<F> first_word, Int<F> second_word) {
  using L = Lanes<F>;
  const Rows<F, FieldCell> cell{{L::from_bits(first_word), L::from_bits(second_word)}};
  const Mask<F> by_link = DW_READ(cell, heading_x) == kByLink;
  constexpr auto kUnreachedBits = static_cast<std::int32_t>(kUnreached);
  return {(DW_READ(cell, cost) & kUnreachedBits) != kUnreachedBits,
          L::unsigned_to_float(DW_READ(cell, cost)),
          choose<F>(by_link, {}, {L::to_float(DW_READ(cell, heading_x)), L::to_float(DW_READ(cell, heading_y))}),
          DW_READ(cell, steps),
          DW_READ(cell, weight) == kGoalWeight,
          by_link};
}

template <class F>
DW_SHARED FieldCorner<F> corner_at(const Corners<F>& corners, int corner) {
  return corner_from<F>(corners.words[corner][0], corners.words[corner][1]);
}

// `directory_start` is where the floor of each lane's field starts in the directory. Lanes that are not wanted find no
// cell solved.
template <class F>
DW_SHARED Corners<F> corners_round(const FieldView& field, Int<F> directory_start, Vec<F> position, Mask<F> wanted) {
  using L = Lanes<F>;
  const Grid& grid = field.grid;
  const Vec<F> at = grid.in_cells(position) + splat<F>(Vec2{0.5F, 0.5F});
  Corners<F> corners;
  corners.first = {index_in(at.x, grid.columns + 1) - 1, index_in(at.y, grid.rows + 1) - 1};
  corners.fraction = at - Vec<F>{L::to_float(corners.first.x + 1), L::to_float(corners.first.y + 1)};
  DW_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    corners.words[corner][0] = Int<F>{} + static_cast<std::int32_t>(kUnreached);
    corners.words[corner][1] = Int<F>{};
    const CellOf<Int<F>> cell{corners.first.x + (corner & 1), corners.first.y + (corner >> 1)};
    const Mask<F> on_grid = wanted && grid.contains(cell);
    if (!any<F>(on_grid)) continue;
    const Int<F> row = load_integers(field.directory, slots_where<F>(on_grid, directory_start + grid.tile_of(cell)));
    const Mask<F> covered = on_grid && row >= 0;
    if (!any<F>(covered)) continue;
    const Slots<F> rows = slots_where<F>(covered, row);
    const Slots<F> places = slots_at<F>(local_index(cell));
    const FieldCell* cells[kWidth<F>];
    DW_UNROLL
    for (int lane = 0; lane < kWidth<F>; ++lane) cells[lane] = field.tiles[rows.at[lane]].cells + places.at[lane];
    const Rows<F, FieldCell> found = load_rows<F>(cells);
    corners.words[corner][0] = covered ? L::bits(found.words[0]) : corners.words[corner][0];
    corners.words[corner][1] = covered ? L::bits(found.words[1]) : corners.words[corner][1];
  }
  return corners;
}

// True where all four are solved and no wall stands among them.
template <class F>
DW_SHARED Mask<F> are_open(const Corners<F>& corners) {
  constexpr int kUpAndRight = step_bit(kEast) | step_bit(kNorthEast) | step_bit(kNorth);
  constexpr int kDownAndLeft = step_bit(kWest) | step_bit(kSouth);
  constexpr int kAcross = step_bit(kNorthWest);
  return (corner_at(corners, 0).steps & kUpAndRight) == kUpAndRight && (corner_at(corners, 1).steps & kAcross) != 0 &&
         (corner_at(corners, 3).steps & kDownAndLeft) == kDownAndLeft && corner_at(corners, 0).solved &&
         corner_at(corners, 1).solved && corner_at(corners, 2).solved && corner_at(corners, 3).solved;
}

template <class F>
DW_SHARED Int<F> nearest_corner(const Corners<F>& corners) {
  return bits_if<F>(corners.fraction.x >= 0.5F, 1) | bits_if<F>(corners.fraction.y >= 0.5F, 2);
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
  DW_KEEP_LOOP
  for (int index = 0; index < side * side; ++index) {
    const Cell cell = field.level_with(first + Cell{index % side, index / side}, ground.planned_for.height);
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

template <class F>
struct Blend {
  Vec<F> heading;  // not normalised
  F cost;          // in metres of plain ground
  FieldCorner<F> anchor;
};

// Blends the cells round the agent that its anchor has a step to, and that lead the same way: a blend across a
// thin wall, a pinch or a watershed would point into the obstacle.
template <class F>
DW_SHARED Blend<F> blend_corners(const Corners<F>& corners, Int<F> anchor, float cell_size) {
  Int<F> words[2]{corners.words[0][0], corners.words[0][1]};
  DW_UNROLL
  for (int corner = 1; corner < 4; ++corner) {
    words[0] = anchor == corner ? corners.words[corner][0] : words[0];
    words[1] = anchor == corner ? corners.words[corner][1] : words[1];
  }
  Blend<F> blend{{}, F{}, corner_from<F>(words[0], words[1])};
  const Vec<F> fraction = corners.fraction;
  F total{};
  DW_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const FieldCorner<F> cell = corner_at(corners, corner);
    Int<F> step{};
    DW_UNROLL
    for (int from = 0; from < 4; ++from) {
      if (from != corner) step |= bits_if<F>(anchor == from, 1 << step_between_corners(from, corner));
    }
    const Mask<F> counts =
        (blend.anchor.steps & step) == step && cell.solved && dot(cell.heading, blend.anchor.heading) >= 0.0F;
    const F share =
        ((corner & 1) != 0 ? fraction.x : 1 - fraction.x) * ((corner & 2) != 0 ? fraction.y : 1 - fraction.y) + 1e-4F;
    const F weight = counts ? share : F{};
    blend.heading = blend.heading + cell.heading * weight;
    blend.cost += cell.cost * weight;
    total += weight;
  }
  blend.cost *= cell_size / (static_cast<float>(kCellCost) * greater(total, splat<F>(kTiny)));
  return blend;
}

DW_SHARED FieldSample sample_field(const WallsView& ground, const FieldView& field, Vec2 position, int floor,
                                   float radius) {
  const Grid& grid = ground.grid;
  Corners<float> corners = corners_round(field, floor * grid.tiles_per_floor(), position, true);
  const Cell first = on_floor(corners.first, floor);
  const bool open = are_open(corners);
  const int nearest = nearest_corner(corners);
  Cell anchor = open ? first + Cell{nearest & 1, nearest >> 1} : find_anchor(ground, field, position, radius, first, 2);
  if (anchor.x >= 0) {
    if (anchor.floor != floor) corners = corners_round(field, anchor.floor * grid.tiles_per_floor(), position, true);
    const Blend<float> blend = blend_corners(corners, (anchor.x - first.x) + 2 * (anchor.y - first.y), grid.cell_size);
    return {.heading = blend.anchor.by_link ? grid.centre(anchor) - position : blend.heading,
            .cost = blend.cost,
            .found = true,
            .at_goal = blend.anchor.is_goal,
            .at_link = blend.anchor.by_link,
            .anchor = open ? Cell{-1, -1} : anchor};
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

// The cell itself, if no step leads to a cheaper one.
DW_SHARED Cell cheapest_neighbour(const FieldView& field, Cell cell) {
  const FieldCell own = field.at(cell);
  Cell best = cell;
  std::uint32_t lowest = own.cost;
  DW_KEEP_LOOP
  for (int step = 0; step < kSteps; ++step) {
    const Cell next = cell + step_offset(step);
    if (!has_step(own.steps, step) || field.at(next).cost >= lowest) continue;
    lowest = field.at(next).cost;
    best = next;
  }
  return best;
}

// The way that is sure to be open: the centre of the anchor's cheapest neighbour, or until that is in view, its own.
DW_SHARED Vec2 next_centre(const WallsView& ground, const FieldView& field, Cell anchor, Vec2 position, float radius) {
  const FieldCell own = field.at(anchor);
  Cell best = cheapest_neighbour(field, anchor);
  if (best == anchor) best = anchor + Cell{own.heading_x / 64, own.heading_y / 64};  // over a seam
  const WallRefs near = walls_near(ground, position, radius + kFieldSightCells * ground.grid.cell_size);
  return ground.grid.centre(can_walk(ground, near, position, ground.grid.centre(best), radius) ? best : anchor);
}

}  // namespace droveway
