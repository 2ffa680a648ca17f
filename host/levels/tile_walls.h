#pragma once

#include <functional>

#include "host/levels/level.h"
#include "host/levels/map_painter.h"

// What the importers of Tiled and LDtk share.
namespace droveway {

// Which names of layers, classes and values mean a wall.
class WallNames {
 public:
  // The options must outlive this.
  WallNames(const std::filesystem::path& file, const LevelOptions& options);

  [[nodiscard]] bool means_wall(std::string_view name) const;
  // Call it for each layer that has something in it, before asking about any.
  void note_layer(std::string_view name);
  // Beside a layer that is named for collision, a tile layer that is named for walls only draws them.
  [[nodiscard]] bool is_art(std::string_view tile_layer) const;
  [[nodiscard]] std::string art_warning(std::string_view tile_layer) const;

 private:
  const LevelOptions& options_;
  std::string collision_layer_;
};

// Makes a map between two corners, in metres, and has it painted. Unless the options give a cell size, a cell is a
// tile, or a third of one if there turn out to be exact shapes; then it is painted twice. Throws InputError, naming the
// file.
Map paint_tile_map(const std::filesystem::path& file, Vec<double> low, Vec<double> high, float tile,
                   const LevelOptions& options, const std::function<void(MapPainter&)>& paint);

}  // namespace droveway
