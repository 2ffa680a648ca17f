#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <string_view>

#include "kernels/core/vec.h"

namespace droveway {

// Writes the values of a replay, for Reader in page/reader.js. A replay is read only by the page that
// carries it, so the two change together and there is no version.
class Writer {
 public:
  // Lengths are rounded to a whole number of `quantum` metres.
  explicit Writer(double quantum) : quantum_(quantum) {}

  void byte(std::uint8_t value) { bytes_.push_back(static_cast<char>(value)); }
  // Seven bits a byte, lowest first.
  void number(std::uint64_t value) {
    for (; value >= 128; value >>= 7U) byte(static_cast<std::uint8_t>(value | 128U));
    byte(static_cast<std::uint8_t>(value));
  }
  void signed_number(std::int64_t value) {
    number(static_cast<std::uint64_t>(value < 0 ? (-2 * value) - 1 : 2 * value));
  }
  // To a millionth.
  void real(double value) { signed_number(std::llround(value * 1e6)); }
  void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }
  // As a step from the last point, which is short and compresses well.
  void point(Vec2 value) {
    const std::int64_t x = quanta(value.x);
    const std::int64_t y = quanta(value.y);
    signed_number(x - last_x_);
    signed_number(y - last_y_);
    last_x_ = x;
    last_y_ = y;
  }

  [[nodiscard]] std::int64_t quanta(float metres) const { return std::llround(metres / quantum_); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  double quantum_;
  std::int64_t last_x_ = 0;
  std::int64_t last_y_ = 0;
  std::string bytes_;
};

// In 256ths of a turn, anticlockwise from the x axis.
inline std::uint8_t angle_of(Vec2 direction) {
  return static_cast<std::uint8_t>(std::lround(std::atan2(direction.y, direction.x) * 128 / std::numbers::pi));
}

}  // namespace droveway
