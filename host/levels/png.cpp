#include "host/levels/png.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <span>

#include "host/levels/extent.h"
#include "host/levels/text_file.h"

namespace droveway {
namespace {

constexpr std::size_t kMostDeflation = 1032;

// It unwinds through libpng's frames, which own nothing that png_destroy_read_struct does not free.
[[noreturn]] void on_error(png_structp /*png*/, png_const_charp message) {
  throw InputError(Refusal::kInvalidValue, fmt::format("the PNG is damaged: {}", message));
}

void on_read(png_structp png, png_bytep into, std::size_t count) {
  std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > rest.size()) on_error(png, "it ends too soon");
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), count));
}

using Rgba = std::array<std::uint16_t, 4>;

void add_row(std::span<const Rgba> row, GreyImage& image) {
  for (const auto [red, green, blue, alpha] : row) {
    const auto luma = static_cast<std::uint16_t>((2126 * red + 7152 * green + 722 * blue) / 10000);  // Rec. 709
    const Pixel pixel = image.pixels.emplace_back(Pixel{luma, alpha, std::max({red, green, blue})});
    if (pixel.is_clear()) continue;
    image.lit_channels |= (red != 0 ? 1U : 0U) | (green != 0 ? 2U : 0U) | (blue != 0 ? 4U : 0U);
    image.has_colour = image.has_colour || red != green || green != blue;
  }
}

class Decoder {
 public:
  Decoder() = default;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  GreyImage decode(std::string_view rest) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, &rest, on_read);
    // All but the pixels, the palette and transparency.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    const std::size_t columns = png_get_image_width(png_, info_);
    const std::size_t rows = png_get_image_height(png_, info_);
    check_extent(static_cast<double>(columns), static_cast<double>(rows));
    if (png_get_rowbytes(png_, info_) * rows > rest.size() * kMostDeflation) on_error(png_, "it ends too soon");
    GreyImage image{static_cast<int>(columns), static_cast<int>(rows), png_get_bit_depth(png_, info_)};

    png_set_expand_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, Pixel::kWhite, PNG_FILLER_AFTER);
    if (std::endian::native == std::endian::little) png_set_swap(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    if (png_get_rowbytes(png_, info_) != columns * sizeof(Rgba)) on_error(png_, "its pixels are of no known kind");
    std::vector<Rgba> held;  // one row, or all if each pass adds to them
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t start = passes > 1 ? row * columns : 0;
        if (pass == 0) held.resize(start + columns);
        png_read_row(png_, reinterpret_cast<png_bytep>(&held[start]), nullptr);
        if (pass + 1 == passes) add_row(std::span(held).subspan(start, columns), image);
      }
    }
    return image;
  }

 private:
  png_structp png_ =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

GreyImage parse_png(const std::filesystem::path& file, std::string_view bytes) {
  if (!bytes.starts_with("\x89PNG")) refuse_file(file, 0, "this is not a PNG; save the image as one");
  return blaming(file, 0, [&] { return Decoder().decode(bytes); });
}

}  // namespace droveway
