#include "host/levels/tile_walls.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/levels/extent.h"
#include "host/levels/lines.h"
#include "host/levels/text_file.h"
#include "host/limits.h"

namespace droveway {
namespace {

constexpr std::string_view kCollisionNames[] = {"collision", "collisions", "collider", "colliders", "collides"};
constexpr std::string_view kOtherWallNames[] = {"wall", "walls", "obstacle", "obstacles", "blocked", "solid"};
// Odd, so that a cell's centre stays on the middle of a corridor one tile wide.
constexpr int kFineCellsPerTile = 3;

}  // namespace

WallNames::WallNames(const std::filesystem::path& file, const LevelOptions& options) : options_(options) {
  if (options.no_walls && !options.walls.empty()) refuse_file(file, 0, "give walls or no_walls, not both");
}

bool WallNames::means_wall(std::string_view name) const {
  if (!options_.walls.empty()) return is_one_of(name, options_.walls);
  return is_one_of(name, kCollisionNames) || is_one_of(name, kOtherWallNames);
}

void WallNames::note_layer(std::string_view name) {
  if (is_one_of(name, kCollisionNames)) collision_layer_ = name;
}

bool WallNames::is_art(std::string_view tile_layer) const {
  return options_.walls.empty() && !options_.no_walls && !collision_layer_.empty() &&
         is_one_of(tile_layer, {"wall", "walls"});
}

std::string WallNames::art_warning(std::string_view tile_layer) const {
  return fmt::format(
      "the tile layer {0} is taken for art, since {1} says what blocks. To count both, give --walls {0} "
      "--walls {1}",
      excerpt(tile_layer), excerpt(collision_layer_));
}

Map paint_tile_map(const std::filesystem::path& file, Vec<double> low, Vec<double> high, float tile,
                   const LevelOptions& options, const std::function<void(MapPainter&)>& paint) {
  const Vec<double> size = high - low;
  const auto paint_at = [&](float cell) {
    MapPainter painter(blaming(file, 0, [&] {
      check_option("cell_size", cell, limits::kMinCellSize, limits::kCoordinate);
      const auto cells = [&](double side) { return std::max(1.0, std::ceil(side / cell - 0.01)); };
      check_extent(cells(size.x), cells(size.y));
      return open_map({static_cast<float>(low.x), static_cast<float>(low.y)}, static_cast<int>(cells(size.x)),
                      static_cast<int>(cells(size.y)), cell);
    }));
    paint(painter);
    return std::move(painter).finish();
  };
  Map map = paint_at(options.cell_size.value_or(tile));
  const float fine = tile / kFineCellsPerTile;
  const double across = std::max(size.x, size.y) / fine;
  const bool fine_fits = fine >= limits::kMinCellSize && across * across <= limits::kCells / 4.0;
  return options.cell_size || map.obstacles.empty() || !fine_fits ? std::move(map) : paint_at(fine);
}

}  // namespace droveway
