#pragma once

#include "kernels/records.h"

// The Eikonal equation in integers. The update only ever lowers a cost, and never gives more for cheaper
// neighbours, so relaxing cells in any order ends in the same field.
namespace droveway {

// The cost of the cell beyond each step; kUnreached where the step is closed.
struct Surroundings {
  std::uint32_t costs[kSteps];
};

DW_SHARED std::uint32_t crossing_cost(std::uint8_t weight) { return weight * (kCellCost / kPlainWeight); }

// round(cost * sqrt 2), exactly, for every crossing cost.
DW_SHARED std::uint32_t diagonal_cost(std::uint32_t cost) { return (cost * 741455U + (1U << 18U)) >> 19U; }

DW_SHARED std::uint32_t integer_root(std::uint32_t value) {
  auto guess = static_cast<std::uint32_t>(root(static_cast<float>(value)));
  if (guess * guess > value) --guess;
  return (guess + 1) * (guess + 1) <= value ? guess + 1 : guess;
}

DW_SHARED std::uint32_t cost_along_axes(const Surroundings& around, std::uint32_t cost) {
  const std::uint32_t across = lesser(around.costs[kEast], around.costs[kWest]);
  const std::uint32_t up = lesser(around.costs[kNorth], around.costs[kSouth]);
  const std::uint32_t low = lesser(across, up);
  const std::uint32_t gap = greater(across, up) - low;
  return low + (gap >= cost ? cost : (gap + integer_root(2 * cost * cost - gap * gap)) / 2);
}

// The cost that a cell's surroundings offer it. kUnreached or more if they offer none.
DW_SHARED std::uint32_t offered_cost(const Surroundings& around, std::uint8_t weight) {
  const std::uint32_t cost = crossing_cost(weight);
  const std::uint32_t corner = lesser(lesser(around.costs[kNorthEast], around.costs[kNorthWest]),
                                      lesser(around.costs[kSouthEast], around.costs[kSouthWest]));
  return lesser(cost_along_axes(around, cost), corner + diagonal_cost(cost));
}

// How steeply the cost falls along one axis, toward the cheaper side.
DW_SHARED float descent(std::uint32_t here, std::uint32_t behind, std::uint32_t ahead) {
  const std::uint32_t lowest = lesser(behind, ahead);
  if (lowest >= here) return 0;
  return ahead < behind ? static_cast<float>(here - lowest) : -static_cast<float>(here - lowest);
}

// Points a solved cell downhill. Goal cells and unreached ones get no heading.
DW_SHARED void set_heading(FieldCell& cell, const Surroundings& around) {
  if (cell.weight == kGoalWeight || cell.cost >= kUnreached) return;
  Vec2 heading{descent(cell.cost, around.costs[kWest], around.costs[kEast]),
               descent(cell.cost, around.costs[kSouth], around.costs[kNorth])};
  const std::uint32_t cost = crossing_cost(cell.weight);
  if (cost_along_axes(around, cost) > cell.cost + cost / 4) {  // the way on is a diagonal gap
    std::uint32_t lowest = kUnreached;
    DW_UNROLL
    for (int step = kNorthEast; step < kSteps; step += 2) {
      if (around.costs[step] >= lowest) continue;
      lowest = around.costs[step];
      heading = {static_cast<float>(step_offset(step).x), static_cast<float>(step_offset(step).y)};
    }
  }
  heading = unit(heading) * 127;
  cell.heading_x = static_cast<std::int8_t>(heading.x + (heading.x < 0 ? -0.49F : 0.49F));
  cell.heading_y = static_cast<std::int8_t>(heading.y + (heading.y < 0 ? -0.49F : 0.49F));
}

// Once a field is solved: makes a cell lead along a link that offers just its cost. Of several, the last call wins.
DW_SHARED void head_along_link(FieldCell& cell, const FieldLink& link, std::uint32_t offer) {
  if (cell.weight == kGoalWeight || offer >= kUnreached || offer != cell.cost) return;
  cell.heading_x = kByLink;
  cell.heading_y = link.choice;
}

// A tile's costs with a rim of its neighbours' all round.
inline constexpr int kRimmedSide = kTileSide + 2;
inline constexpr int kRimmedCells = kRimmedSide * kRimmedSide;

DW_SHARED int rimmed_index(Cell local) { return (local.y + 1) * kRimmedSide + local.x + 1; }

DW_SHARED Surroundings surroundings_at(const std::uint32_t* cost, int row_stride, unsigned steps) {
  Surroundings around;
  DW_UNROLL
  for (int step = 0; step < kSteps; ++step) {
    const Cell offset = step_offset(step);
    around.costs[step] = has_step(steps, step) ? cost[offset.y * row_stride + offset.x] : kUnreached;
  }
  return around;
}

// The step to the tile that holds a cell just outside this one, given in this tile's coordinates.
DW_SHARED int step_to_tile_of(Cell outside) { return step_along({outside.x >> kTileShift, outside.y >> kTileShift}); }

inline constexpr int kRimCells = 4 * (kTileSide + 1);

// The cells just outside a tile, once round.
DW_SHARED Cell rim_cell(int index) {
  const int along = index % (kTileSide + 1);
  switch (index / (kTileSide + 1)) {
    case 0:
      return {along, -1};
    case 1:
      return {kTileSide, along};
    case 2:
      return {along - 1, kTileSide};
    default:
      return {-1, along - 1};
  }
}

}  // namespace droveway
