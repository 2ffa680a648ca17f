#pragma once

#include <cstdint>

#include "kernels/core/lanes.h"

namespace droveway {

inline constexpr int kTileShift = 5;
inline constexpr int kTileSide = 1 << kTileShift;
inline constexpr int kTileCells = kTileSide * kTileSide;

// I is int, or a lane type that holds one int per agent.
template <class I>
struct CellOf {
  I x{};
  I y{};
  I floor{};

  DW_SHARED friend CellOf operator+(CellOf a, CellOf b) { return {a.x + b.x, a.y + b.y, a.floor + b.floor}; }
};

using Cell = CellOf<int>;

DW_SHARED bool operator==(Cell a, Cell b) { return a.x == b.x && a.y == b.y && a.floor == b.floor; }
DW_SHARED Vec2 as_vector(Cell offset) { return {static_cast<float>(offset.x), static_cast<float>(offset.y)}; }
DW_SHARED Cell on_floor(Cell cell, int floor) { return {cell.x, cell.y, floor}; }

// The eight steps out of a cell. A step's opposite is four further on, and the odd ones are diagonal.
enum Step : std::uint8_t { kEast, kNorthEast, kNorth, kNorthWest, kWest, kSouthWest, kSouth, kSouthEast };
inline constexpr int kSteps = 8;

DW_SHARED constexpr unsigned step_bit(int step) { return 1U << step; }
DW_SHARED constexpr bool has_step(unsigned steps, int step) { return (steps & step_bit(step)) != 0; }
DW_SHARED constexpr int opposite(int step) { return step ^ 4; }

inline constexpr unsigned kEastward = step_bit(kSouthEast) | step_bit(kEast) | step_bit(kNorthEast);
inline constexpr unsigned kNorthward = step_bit(kNorthEast) | step_bit(kNorth) | step_bit(kNorthWest);

DW_SHARED constexpr Cell step_offset(int step) {
  return {static_cast<int>(has_step(kEastward, step)) - static_cast<int>(has_step(kEastward, opposite(step))),
          static_cast<int>(has_step(kNorthward, step)) - static_cast<int>(has_step(kNorthward, opposite(step)))};
}

// The inverse of step_offset.
DW_SHARED int step_along(Cell offset) {
  if (offset.y == 0) return offset.x > 0 ? kEast : kWest;
  return offset.y > 0 ? kNorth - offset.x : kSouth + offset.x;
}

// A cell's place within its tile.
template <class I = int>
DW_SHARED I local_index(CellOf<I> cell) {
  return (cell.y & (kTileSide - 1)) * kTileSide + (cell.x & (kTileSide - 1));
}
DW_SHARED Cell local_cell(int index) { return {index & (kTileSide - 1), index >> kTileShift}; }
// What a step within a tile adds to that place.
DW_SHARED constexpr int local_offset(int step) { return step_offset(step).y * kTileSide + step_offset(step).x; }

DW_SHARED bool is_in_tile(Cell local) { return ((local.x | local.y) >> kTileShift) == 0; }

// The planning grid: square cells, grouped in square tiles, once for each floor.
struct Grid {
  Vec2 origin;
  float cell_size = 1;
  int columns = 0;
  int rows = 0;
  int tile_columns = 0;
  int tile_rows = 0;
  int floors = 1;
  float step_height = 0;  // see Floors for these two
  float head_room = 0;

  [[nodiscard]] DW_SHARED bool is_stacked() const { return floors > 1; }
  [[nodiscard]] DW_SHARED int tiles_per_floor() const { return tile_columns * tile_rows; }
  [[nodiscard]] DW_SHARED int tile_count() const { return tiles_per_floor() * floors; }
  [[nodiscard]] DW_SHARED int cell_count() const { return columns * rows * floors; }
  // Floor by floor, then row by row.
  template <class I = int>
  [[nodiscard]] DW_SHARED I index_of(CellOf<I> cell) const {
    return (cell.floor * rows + cell.y) * columns + cell.x;
  }
  template <class I = int>
  [[nodiscard]] DW_SHARED auto contains(CellOf<I> cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < columns && cell.y < rows;
  }
  template <class F = float>
  [[nodiscard]] DW_SHARED Vec<F> in_cells(Vec<F> point) const {
    return (point - splat<F>(origin)) * splat<F>(1 / cell_size);
  }
  // On floor 0. The nearest cell, for a point off the grid.
  template <class F = float>
  [[nodiscard]] DW_SHARED CellOf<Int<F>> cell_at(Vec<F> point) const {
    const Vec<F> at = in_cells(point);
    return {index_in(at.x, columns), index_in(at.y, rows)};
  }
  [[nodiscard]] DW_SHARED Vec2 centre(Cell cell) const {
    return origin + Vec2{static_cast<float>(cell.x) + 0.5F, static_cast<float>(cell.y) + 0.5F} * cell_size;
  }
  template <class I = int>
  [[nodiscard]] DW_SHARED I tile_of(CellOf<I> cell) const {
    return (cell.floor * tile_rows + (cell.y >> kTileShift)) * tile_columns + (cell.x >> kTileShift);
  }
  [[nodiscard]] DW_SHARED Cell first_cell(int tile) const {
    const int row = tile / tile_columns;
    const int floor = is_stacked() ? row / tile_rows : 0;
    return {tile % tile_columns * kTileSide, (row - floor * tile_rows) * kTileSide, floor};
  }
  // The tile one step away on the same floor, or -1.
  [[nodiscard]] DW_SHARED int tile_beside(int tile, int step) const {
    const Cell cell = first_cell(tile) + Cell{step_offset(step).x * kTileSide, step_offset(step).y * kTileSide};
    return contains(cell) ? tile_of(cell) : -1;
  }

  bool operator==(const Grid&) const = default;
};

// Goes through the squares of kSide x kSide cells that a line crosses, from side to side and never by a corner.
template <int kSide>
class SquaresOnLine {
 public:
  DW_SHARED SquaresOnLine(const Grid& grid, Vec2 from, Vec2 to)
      : square_{grid.cell_at(from).x / kSide, grid.cell_at(from).y / kSide},
        last_{grid.cell_at(to).x / kSide, grid.cell_at(to).y / kSide},
        origin_(grid.in_cells(from)),
        line_(grid.in_cells(to) - origin_) {}

  // The first cell of the one that it is in.
  [[nodiscard]] DW_SHARED Cell square() const { return {square_.x * kSide, square_.y * kSide}; }

  // Returns false if it is already in the last.
  DW_SHARED bool advance() {
    if (square_ == last_) return false;
    const int east = last_.x > square_.x ? 1 : 0;
    const int north = last_.y > square_.y ? 1 : 0;
    const Vec2 corner =
        Vec2{static_cast<float>((square_.x + east) * kSide), static_cast<float>((square_.y + north) * kSide)} - origin_;
    const bool sideways_first = magnitude(corner.x * line_.y) < magnitude(corner.y * line_.x);
    if (square_.y == last_.y || (square_.x != last_.x && sideways_first)) {
      square_.x += 2 * east - 1;
    } else {
      square_.y += 2 * north - 1;
    }
    return true;
  }

 private:
  Cell square_;
  Cell last_;
  Vec2 origin_;
  Vec2 line_;
};

}  // namespace droveway
