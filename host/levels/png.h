#pragma once

#include <bitset>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace droveway {

struct Pixel {
  static constexpr std::uint16_t kWhite = 65535;

  std::uint16_t grey;
  std::uint16_t alpha;
  std::uint16_t peak;  // the greatest of red, green and blue

  [[nodiscard]] bool is_clear() const { return alpha <= kWhite / 2; }
  [[nodiscard]] bool is_dark() const { return grey <= kWhite / 2; }
};

struct GreyImage {
  int columns = 0;
  int rows = 0;
  int bits = 0;                 // of a sample in the file
  std::vector<Pixel> pixels;    // row by row, from the top
  std::bitset<3> lit_channels;  // those of red, green and blue that are not 0 everywhere
  bool has_colour = false;

  // Where a pixel is a number. Tools that hold such data in one channel leave the others black.
  [[nodiscard]] int value_at(std::size_t index) const {
    return lit_channels.count() == 1 ? pixels[index].peak : pixels[index].grey;
  }
};

// Any kind of PNG, by its stored values: no gamma is applied. Throws InputError, naming the file.
GreyImage parse_png(const std::filesystem::path& file, std::string_view bytes);

}  // namespace droveway
