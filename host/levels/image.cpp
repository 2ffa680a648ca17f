#include "host/levels/image.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/levels/barriers.h"
#include "host/levels/extent.h"
#include "host/levels/png.h"
#include "host/levels/text_file.h"
#include "host/limits.h"

namespace droveway {
namespace {

// More than the fringe of a smoothed edge.
bool has_grey_patch(const GreyImage& image) {
  const auto is_grey = [&](int index) {
    const Pixel pixel = image.pixels[index];
    return !pixel.is_clear() && pixel.grey > Pixel::kWhite / 8 && pixel.grey < Pixel::kWhite / 8 * 7;
  };
  int greys = 0;
  for (int index = 0; index < std::ssize(image.pixels); ++index) {
    if (!is_grey(index)) continue;
    ++greys;
    const int above = index - image.columns;
    if (above > 0 && index + image.columns < std::ssize(image.pixels) && is_grey(index - 1) && is_grey(index + 1) &&
        is_grey(above) && is_grey(index + image.columns)) {
      return true;
    }
  }
  return greys > std::ssize(image.pixels) / 4;
}

ImageKind kind_of(const GreyImage& image, const LevelOptions& options) {
  if (options.image) return *options.image;
  if (options.height || options.max_slope_degrees) return ImageKind::kHeights;
  const auto is_between = [](Pixel pixel) { return pixel.grey != 0 && pixel.grey != Pixel::kWhite; };
  // A low heightmap is nearly all black.
  if (!has_grey_patch(image) && (image.bits < 16 || std::ranges::none_of(image.pixels, is_between))) {
    return ImageKind::kMask;
  }
  throw InputError(Refusal::kInvalidValue,
                   fmt::format("the image has greys, so it may be a mask, costs or heights; say which with {}",
                               option_name("image")));
}

void block(Map& map, const GreyImage& image, std::size_t cell) {
  if (map.cells.blocked.empty())
    map.cells = {image.columns, image.rows, std::vector<std::uint8_t>(image.pixels.size())};
  map.cells.blocked[cell] = 1;
}

void add_mask(Map& map, const GreyImage& image) {
  // Where only walls are painted, the rest is ground.
  const bool clear_is_open =
      std::ranges::all_of(image.pixels, [](Pixel pixel) { return pixel.is_clear() || pixel.is_dark(); });
  for (std::size_t cell = 0; cell < image.pixels.size(); ++cell) {
    const Pixel pixel = image.pixels[cell];
    if (pixel.is_clear() ? !clear_is_open : pixel.is_dark()) block(map, image, cell);
  }
}

void add_costs(Map& map, const GreyImage& image) {
  map.costs = {image.columns, image.rows, std::vector<std::uint8_t>(image.pixels.size(), 16)};
  for (std::size_t cell = 0; cell < image.pixels.size(); ++cell) {
    if (image.pixels[cell].is_clear()) continue;
    if (image.value_at(cell) == 0) {
      block(map, image, cell);
    } else {
      const float cost =
          std::min(static_cast<float>(Pixel::kWhite) / static_cast<float>(image.value_at(cell)), limits::kAreaCost);
      map.costs.sixteenths[cell] = static_cast<std::uint8_t>(std::lround(16 * cost));
    }
  }
}

// In grey levels a pixel. It takes the gentler side along each axis, so that the rim of a cliff is not steep.
double gradient_at(const GreyImage& image, int x, int y) {
  const auto rise = [&](int dx, int dy) {
    int least = -1;
    for (const int side : {-1, 1}) {
      const int column = x + side * dx;
      const int row = y + side * dy;
      if (column < 0 || row < 0 || column >= image.columns || row >= image.rows) continue;
      const int beside = row * image.columns + column;
      const int difference = std::abs(image.value_at(beside) - image.value_at(y * image.columns + x));
      if (!image.pixels[beside].is_clear() && (least < 0 || difference < least)) least = difference;
    }
    return static_cast<double>(std::max(least, 0));
  };
  return std::sqrt(rise(1, 0) * rise(1, 0) + rise(0, 1) * rise(0, 1));
}

void explain_terraces(Level& level, const GreyImage& image, float slope) {
  const Map& map = level.map;
  std::vector<bool> is_ground;
  is_ground.reserve(map.floors.levels.size());
  for (const std::uint16_t height : map.floors.levels) is_ground.push_back(height != Floors::kNoSurface);
  DisjointSets islands(is_ground.size());
  std::vector<Barrier> barriers;
  const auto between = [&](std::uint32_t a, std::uint32_t b) {
    if (image.pixels[a].is_clear() || image.pixels[b].is_clear()) return;
    const float rise = static_cast<float>(std::abs(image.value_at(a) - image.value_at(b))) * map.floors.unit;
    if (is_ground[a] && is_ground[b] && rise <= map.floors.step_height) {
      islands.join(a, b);
    } else {
      const auto own_rise = [&](int cell) {
        return static_cast<float>(gradient_at(image, cell % image.columns, cell / image.columns)) * map.floors.unit;
      };
      barriers.push_back({std::max({rise, own_rise(static_cast<int>(a)), own_rise(static_cast<int>(b))}), a, b});
    }
  };
  for (int cell = 0; cell < std::ssize(is_ground); ++cell) {
    if (cell % image.columns > 0) between(cell - 1, cell);
    if (cell >= image.columns) between(cell - image.columns, cell);
  }
  for (const Barrier& barrier : lowest_barriers(std::move(islands), is_ground, std::move(barriers), map.cell_size)) {
    const auto [row, column] = std::div(static_cast<int>(barrier.b), image.columns);
    const Vec2 where = Vec2{static_cast<float>(column), static_cast<float>(row)} * map.cell_size;
    level.notes.remarks.push_back(
        slope_remark(where, std::atan(barrier.rise / map.cell_size) * 180 / std::numbers::pi, slope));
  }
}

void add_heights(Level& level, const GreyImage& image, const LevelOptions& options) {
  if (!options.height) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("a heightmap needs {}: the metres from black up to white", option_name("height")));
  }
  const float slope = options.max_slope_degrees.value_or(MeshOptions{}.max_slope_degrees);
  check_option("height", *options.height, 0.01F, limits::kCoordinate);
  check_option("max_slope_degrees", slope, 1, 85);
  const float unit = *options.height / Pixel::kWhite;
  const auto step = static_cast<float>(level.map.cell_size * std::tan(slope * std::numbers::pi / 180));
  if (const float shade = *options.height / static_cast<float>((1 << image.bits) - 1); shade > step / 2) {
    level.notes.warnings.push_back(
        fmt::format("one shade of this {}-bit image is {:.3g} m, and a step only {:.3g} m, so slopes "
                    "may break into terraces",
                    image.bits, shade, step));
  }
  if (image.has_colour && image.lit_channels.count() > 1)
    level.notes.warnings.emplace_back("the heightmap is in colour, and its brightness is taken as the height");
  Floors& floors = level.map.floors;
  floors = {.columns = image.columns,
            .rows = image.rows,
            .count = 1,
            .step_height = step,
            .head_room = std::max(MeshOptions{}.head_room, 3 * step),
            .base = -unit,
            .unit = unit};
  floors.levels.reserve(image.pixels.size());
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.columns; ++x) {
      const int cell = y * image.columns + x;
      const bool is_ground = !image.pixels[cell].is_clear() && gradient_at(image, x, y) * unit <= step;
      floors.levels.push_back(is_ground ? std::min<int>(image.value_at(cell) + 1, Pixel::kWhite) : Floors::kNoSurface);
    }
  }
  if (options.explains_islands) explain_terraces(level, image, slope);
}

GreyImage read_overlay(const std::filesystem::path& file, const GreyImage& under, Level& level) {
  GreyImage image = parse_png(file, read_file(file));
  if (image.columns != under.columns || image.rows != under.rows) {
    refuse_file(file, 0,
                fmt::format("is {} by {} pixels, but {} is {} by {}", image.columns, image.rows,
                            level.files.front().string(), under.columns, under.rows));
  }
  level.files.push_back(file);
  return image;
}

}  // namespace

void import_image(const std::filesystem::path& file, std::string_view bytes, const LevelOptions& options,
                  Level& level) {
  const GreyImage image = parse_png(file, bytes);
  blaming(file, 0, [&] {
    level.map = open_map({}, image.columns, image.rows, options.grid_scale());
    switch (kind_of(image, options)) {
      case ImageKind::kMask:
        add_mask(level.map, image);
        break;
      case ImageKind::kCosts:
        add_costs(level.map, image);
        break;
      case ImageKind::kHeights:
        add_heights(level, image, options);
        break;
    }
  });
  if (!options.mask_file.empty()) add_mask(level.map, read_overlay(options.mask_file, image, level));
  if (!options.cost_file.empty()) add_costs(level.map, read_overlay(options.cost_file, image, level));
}

}  // namespace droveway
