#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "host/shape.h"
#include "kernels/core/grid.h"

namespace droveway {

// A set of a map's tiles. Clearing it costs its size, not the map's.
class TileSet {
 public:
  explicit TileSet(const Grid& grid) : places_(grid.tile_count(), -1) {}

  void add(int tile) {
    if (contains(tile)) return;
    places_[tile] = static_cast<int>(tiles_.size());
    tiles_.push_back(tile);
  }

  void add_all() {
    for (int tile = 0; tile < static_cast<int>(places_.size()); ++tile) add(tile);
  }

  // Adds the tiles round those already in the set, or round the first `count` of them.
  void add_margin(const Grid& grid) { add_margin(grid, size()); }
  void add_margin(const Grid& grid, int count) {
    for (int index = 0; index < count; ++index) {
      for (int step = 0; step < kSteps; ++step) {
        if (const int tile = grid.tile_beside(tiles_[index], step); tile >= 0) add(tile);
      }
    }
  }

  void clear() {
    for (const int tile : tiles_) places_[tile] = -1;
    tiles_.clear();
  }

  [[nodiscard]] bool contains(int tile) const { return places_[tile] >= 0; }
  // The tile's place in tiles(), or -1.
  [[nodiscard]] int place_of(int tile) const { return places_[tile]; }
  // In the order that they were added.
  [[nodiscard]] const std::vector<int>& tiles() const { return tiles_; }
  [[nodiscard]] int size() const { return static_cast<int>(tiles_.size()); }
  [[nodiscard]] bool empty() const { return tiles_.empty(); }

 private:
  std::vector<int> places_;
  std::vector<int> tiles_;
};

inline Box box_of_cells(const Grid& grid, Cell first, int side) {
  const Vec2 low = grid.origin + as_vector(first) * grid.cell_size;
  return {low, low + Vec2{1, 1} * (static_cast<float>(side) * grid.cell_size)};
}

inline Box box_of_tile(const Grid& grid, int tile) { return box_of_cells(grid, grid.first_cell(tile), kTileSide); }

// Visits the tiles that a box meets, on every floor, in ascending order. A box off the map meets those at its edge.
template <class Visit>
void for_tiles_in(const Grid& grid, const Box& box, const Visit& visit) {
  const Cell low = grid.cell_at(box.min);
  const Cell high = grid.cell_at(box.max);
  for (int first = 0; first < grid.tile_count(); first += grid.tiles_per_floor()) {
    for (int y = low.y >> kTileShift; y <= high.y >> kTileShift; ++y) {
      for (int x = low.x >> kTileShift; x <= high.x >> kTileShift; ++x) visit(first + y * grid.tile_columns + x);
    }
  }
}

// Visits the cells of one tile that a box meets.
template <class Visit>
void for_cells_in(const Grid& grid, int tile, const Box& box, const Visit& visit) {
  const Cell first = grid.first_cell(tile);
  const Cell low = grid.cell_at(box.min);
  const Cell high = grid.cell_at(box.max);
  for (int y = std::max(low.y, first.y); y <= std::min(high.y, first.y + kTileSide - 1); ++y) {
    for (int x = std::max(low.x, first.x); x <= std::min(high.x, first.x + kTileSide - 1); ++x)
      visit(Cell{x, y, first.floor});
  }
}

// Visits the places whose distance from `centre` along the farther axis is `ring`.
template <class Visit>
void for_ring(Cell centre, int ring, const Visit& visit) {
  for (int y = -ring; y <= ring; ++y) {
    for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) visit(centre + Cell{x, y});
  }
}

}  // namespace droveway
