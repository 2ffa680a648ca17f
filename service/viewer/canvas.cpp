#include "service/viewer/canvas.h"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "host/shape_math.h"

namespace droveway {
namespace {

constexpr int kLinesPerRow = 4;

// Clamped to 0..most.
int whole(float value, int most) { return static_cast<int>(std::clamp(value, 0.0F, static_cast<float>(most))); }

std::vector<Vec2> corners_round(const Circle& circle, float pixel_size) {
  const int count = 8 + whole(2 * circle.radius / pixel_size, 256);
  std::vector<Vec2> corners(count);
  for (int i = 0; i < count; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(count);
    corners[i] = circle.center + Vec2{std::cos(angle), std::sin(angle)} * circle.radius;
  }
  return corners;
}

// Adds the share of each pixel that the line at `y` runs inside the polygon for. cover[0] is column `first`.
void cover_line(std::span<const Vec2> corners, float y, int first, std::span<float> cover) {
  std::vector<float> crossings;
  Vec2 a = corners.back();
  for (const Vec2 b : corners) {
    if ((a.y > y) != (b.y > y))
      crossings.push_back(a.x + ((y - a.y) / (b.y - a.y) * (b.x - a.x)) - static_cast<float>(first));
    a = b;
  }
  std::ranges::sort(crossings);
  const int count = static_cast<int>(cover.size());
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    for (int column = whole(crossings[i], count); column < whole(std::ceil(crossings[i + 1]), count); ++column) {
      const auto left = static_cast<float>(column);
      cover[column] += std::min(crossings[i + 1], left + 1) - std::max(crossings[i], left);
    }
  }
}

}  // namespace

Canvas::Canvas(const Box& ground, int longer_side, Colour background)
    : top_left_{ground.min.x, ground.max.y},
      pixel_size_(std::max(ground.max.x - ground.min.x, ground.max.y - ground.min.y) / static_cast<float>(longer_side)),
      columns_(std::max(1, whole(std::round((ground.max.x - ground.min.x) / pixel_size_), longer_side))),
      rows_(std::max(1, whole(std::round((ground.max.y - ground.min.y) / pixel_size_), longer_side))),
      rgb_(std::size_t{3} * columns_ * rows_) {
  for (int pixel = 0; pixel < columns_ * rows_; ++pixel) blend(pixel % columns_, pixel / columns_, background, 1);
}

void Canvas::fill(const Shape& shape, Colour colour, float opacity) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    fill_polygon({box->min, {box->max.x, box->min.y}, box->max, {box->min.x, box->max.y}}, colour, opacity);
  } else if (const auto* circle = std::get_if<Circle>(&shape)) {
    fill_polygon(corners_round(*circle, pixel_size_), colour, opacity);
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    fill_polygon(polygon->points, colour, opacity);
  }
}

void Canvas::fill_polygon(std::vector<Vec2> corners, Colour colour, float opacity) {
  for (Vec2& corner : corners) corner = Vec2{corner.x - top_left_.x, top_left_.y - corner.y} * (1 / pixel_size_);
  const Box box = bounds_of(Polygon{corners});
  const int first = whole(box.min.x, columns_);
  std::vector<float> cover(whole(std::ceil(box.max.x), columns_) - first);
  for (int row = whole(box.min.y, rows_); row < whole(std::ceil(box.max.y), rows_); ++row) {
    std::ranges::fill(cover, 0.0F);
    for (int line = 0; line < kLinesPerRow; ++line) {
      cover_line(corners, static_cast<float>(row) + ((static_cast<float>(line) + 0.5F) / kLinesPerRow), first, cover);
    }
    int column = first;
    for (const float share : cover) blend(column++, row, colour, opacity * share / kLinesPerRow);
  }
}

void Canvas::blend(int column, int row, Colour colour, float opacity) {
  for (unsigned channel = 0; channel < 3; ++channel) {
    std::uint8_t& value = rgb_[(std::size_t{3} * ((row * columns_) + column)) + channel];
    const auto wanted = static_cast<float>((colour >> (16 - (8 * channel))) & 255U);
    value =
        static_cast<std::uint8_t>(std::lround(std::lerp(static_cast<float>(value), wanted, std::min(opacity, 1.0F))));
  }
}

Vec2 Canvas::center_of(int column, int row) const {
  return top_left_ + Vec2{static_cast<float>(column) + 0.5F, -static_cast<float>(row) - 0.5F} * pixel_size_;
}

std::string Canvas::png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = columns_;
  image.height = rows_;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb_.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("the picture cannot be made: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace droveway
