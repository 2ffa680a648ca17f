#pragma once

#include "kernels/records.h"

// The Eikonal equation in integers. The update only ever lowers a cost, and never gives more for cheaper
// neighbours, so relaxing cells in any order ends in the same field.
namespace droveway {

// The cost of the cell beyond each step; kUnreached where the step is closed.
template <class F>
struct Surroundings {
  Word<F> costs[kSteps];
};

DW_SHARED std::uint32_t crossing_cost(std::uint8_t weight) { return weight * (kCellCost / kPlainWeight); }

// round(cost * sqrt 2), exactly, for every crossing cost.
template <class W>
DW_SHARED W diagonal_cost(W cost) {
  return (cost * 741455U + (1U << 18U)) >> 19U;
}

// For values under 2 to the 25th, where the root of the nearest float is never too low.
template <class F>
DW_SHARED Word<F> integer_root(Word<F> value) {
  using L = Lanes<F>;
  const Word<F> guess = L::as_word(L::to_int(root(L::to_float(L::as_int(value)))));
  return guess * guess > value ? guess - 1 : guess;
}

template <class F>
DW_SHARED Word<F> cost_along_axes(const Surroundings<F>& around, Word<F> cost) {
  const Word<F> across = lesser(around.costs[kEast], around.costs[kWest]);
  const Word<F> up = lesser(around.costs[kNorth], around.costs[kSouth]);
  const Word<F> low = lesser(across, up);
  const Word<F> gap = lesser(greater(across, up) - low, cost);  // from a gap of `cost` on, the result is low + cost
  return low + (gap + integer_root<F>(2 * cost * cost - gap * gap)) / 2;
}

// What a cell's surroundings offer it, given its crossing cost. kUnreached or more if they offer nothing.
template <class F>
DW_SHARED Word<F> offered_cost(const Surroundings<F>& around, Word<F> cost) {
  const Word<F> corner = lesser(lesser(around.costs[kNorthEast], around.costs[kNorthWest]),
                                lesser(around.costs[kSouthEast], around.costs[kSouthWest]));
  return lesser(cost_along_axes(around, cost), corner + diagonal_cost(cost));
}

// How steeply the cost falls along one axis, toward the cheaper side.
template <class F>
DW_SHARED F descent(Word<F> here, Word<F> behind, Word<F> ahead) {
  const F fall = Lanes<F>::to_float(Lanes<F>::as_int(here - lesser(here, lesser(behind, ahead))));
  return ahead < behind ? fall : -fall;
}

// The way downhill from a solved cell, as FieldCell stores it.
template <class F>
DW_SHARED CellOf<Int<F>> heading_from(Word<F> here, const Surroundings<F>& around, Word<F> cost) {
  Vec<F> heading{descent<F>(here, around.costs[kWest], around.costs[kEast]),
                 descent<F>(here, around.costs[kSouth], around.costs[kNorth])};
  const Mask<F> by_diagonal_gap = cost_along_axes(around, cost) > here + cost / 4;
  if (any<F>(by_diagonal_gap)) {
    Word<F> lowest = Word<F>{} + kUnreached;
    DW_UNROLL
    for (int step = kNorthEast; step < kSteps; step += 2) {
      const Vec2 way = as_vector(step_offset(step));
      heading = choose<F>(by_diagonal_gap && around.costs[step] < lowest, splat<F>(way), heading);
      lowest = lesser(lowest, around.costs[step]);
    }
  }
  heading = unit(heading) * splat<F>(127);
  const F half = splat<F>(0.49F);
  return {Lanes<F>::to_int(heading.x + (heading.x < 0.0F ? -half : half)),
          Lanes<F>::to_int(heading.y + (heading.y < 0.0F ? -half : half))};
}

// Goal cells and unreached ones get no heading.
DW_SHARED void set_heading(FieldCell& cell, const Surroundings<float>& around) {
  if (cell.weight == kGoalWeight || cell.cost >= kUnreached) return;
  const Cell heading = heading_from(cell.cost, around, crossing_cost(cell.weight));
  cell.heading_x = static_cast<std::int8_t>(heading.x);
  cell.heading_y = static_cast<std::int8_t>(heading.y);
}

// Once a field is solved: makes a cell lead along a link that offers just its cost. Of several, the last call wins.
DW_SHARED void head_along_link(FieldCell& cell, const FieldLink& link, std::uint32_t offer) {
  if (cell.weight == kGoalWeight || offer >= kUnreached || offer != cell.cost) return;
  cell.heading_x = link.heading_x;
  cell.heading_y = link.heading_y;
}

// A tile's costs with a rim of its neighbours' all round.
inline constexpr int kRimmedSide = kTileSide + 2;
inline constexpr int kRimmedCells = kRimmedSide * kRimmedSide;

DW_SHARED int rimmed_index(Cell local) { return (local.y + 1) * kRimmedSide + local.x + 1; }

template <class F>
DW_SHARED Word<F> load_words(const std::uint32_t* from) {
  Word<F> words;
  __builtin_memcpy(&words, from, sizeof words);
  return words;
}

// For the cells whose costs are the consecutive words from `cost` on. A step of (x, y) moves by x and y strides.
template <class F>
DW_SHARED Surroundings<F> surroundings_at(const std::uint32_t* cost, Cell strides, Word<F> steps) {
  Surroundings<F> around;
  DW_UNROLL
  for (int step = 0; step < kSteps; ++step) {
    const Word<F> beyond = load_words<F>(cost + step_offset(step).x * strides.x + step_offset(step).y * strides.y);
    around.costs[step] = (steps & step_bit(step)) != 0 ? beyond : Word<F>{} + kUnreached;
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
