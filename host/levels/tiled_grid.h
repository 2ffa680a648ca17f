#pragma once

#include "host/levels/tiled_shapes.h"
#include "kernels/core/grid.h"

namespace droveway::tiled {

// From the coordinates of objects to the screen's, for a grid of diamonds of that size. The top of the first is at 0.
Transform isometric_projection(Point tile_size);

// Where a map's tiles are on the editor's screen, in pixels, and where that is on the ground.
class TileGrid {
 public:
  enum class Kind : std::uint8_t { kOrthogonal, kIsometric, kStaggered, kHexagonal };

  TileGrid() = default;
  // Throws InputError, naming the file and line.
  explicit TileGrid(const Node& map);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] Point tile_size() const { return tile_size_; }
  // Its rows or columns are staggered, so they leave notches along the map's edges.
  [[nodiscard]] bool is_ragged() const { return kind_ == Kind::kStaggered || kind_ == Kind::kHexagonal; }
  // The top left of the box round a tile.
  [[nodiscard]] Point corner_of(Cell place) const;
  // From that corner.
  [[nodiscard]] const Outline& tile_outline() const { return outline_; }
  [[nodiscard]] Transform objects_to_screen() const;
  // Diamonds become squares again, so that a speed is the same in every direction. The unit is the side of a square, or
  // else a tile's width.
  [[nodiscard]] Transform screen_to_ground() const;

 private:
  void read_stagger(const Node& map);

  Kind kind_ = Kind::kOrthogonal;
  Point tile_size_;
  Outline outline_;
  Point pitch_;  // from one staggered row or column to the next, and half of that along it
  bool staggers_columns_ = false;
  bool staggers_even_ = false;
};

// Of an image or a tile. Throws InputError.
Point pixel_size_of(const Node& node, std::string_view width, std::string_view height);

}  // namespace droveway::tiled
