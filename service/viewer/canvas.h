#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/shape.h"
#include "service/viewer/palette.h"

namespace droveway {

// An image of a box of ground, with y upward. Shapes are given in metres, and drawn with smooth edges.
class Canvas {
 public:
  Canvas(const Box& ground, int longer_side, Colour background);

  // A point draws nothing.
  void fill(const Shape& shape, Colour colour, float opacity = 1);
  void blend(int column, int row, Colour colour, float opacity);

  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] float pixel_size() const { return pixel_size_; }
  // Where on the ground a pixel's centre is. Row 0 is the top.
  [[nodiscard]] Vec2 center_of(int column, int row) const;
  // The bytes of a PNG file.
  [[nodiscard]] std::string png() const;

 private:
  void fill_polygon(std::vector<Vec2> corners, Colour colour, float opacity);

  Vec2 top_left_;
  float pixel_size_;
  int columns_;
  int rows_;
  std::vector<std::uint8_t> rgb_;
};

}  // namespace droveway
