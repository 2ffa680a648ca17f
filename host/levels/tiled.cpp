#include "host/levels/tiled.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "host/levels/extent.h"
#include "host/levels/lines.h"
#include "host/levels/map_painter.h"
#include "host/levels/text_file.h"
#include "host/levels/tiled_map.h"
#include "host/limits.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

using namespace tiled;

constexpr std::string_view kWallNames[] = {"collision", "collisions", "collider",  "colliders", "collides", "wall",
                                           "walls",     "obstacle",   "obstacles", "blocked",   "solid"};
// Odd, so that a cell's centre stays on the middle of a corridor one tile wide.
constexpr int kFineCellsPerTile = 3;

// Calls visit(place, gid) for each tile that is not empty.
template <class Visit>
void for_each_tile(const Layer& layer, Visit visit) {
  for (const Chunk& chunk : layer.chunks) {
    for (int index = 0; index < std::ssize(chunk.gids); ++index) {
      const Cell place = chunk.first + Cell{index % chunk.columns, index / chunk.columns};
      if ((chunk.gids[index] & kTileBits) == 0) continue;
      visit(Point{static_cast<double>(place.x), static_cast<double>(place.y)}, chunk.gids[index]);
    }
  }
}

// Layers and classes of object, as a user would pass them.
std::string contents_of(const TileMap& map) {
  std::vector<std::string> layers;
  for (const Layer& layer : map.layers) {
    std::size_t tiles = 0;
    for_each_tile(layer, [&](Point, std::uint32_t) { ++tiles; });
    std::set<std::string> kinds;
    for (const Object& object : layer.objects) {
      if (!object.kind.empty()) kinds.insert(excerpt(object.kind));
    }
    const std::string classes = kinds.empty() ? "" : fmt::format(", of the classes {}", fmt::join(kinds, ", "));
    layers.push_back(fmt::format("\n  {}: {} {}{}", excerpt(layer.names.back()), tiles + layer.objects.size(),
                                 layer.objects.empty() ? "tiles" : "objects", classes));
  }
  return layers.empty() ? "It has no layers" : fmt::format("Its layers are:{}", fmt::join(layers, ""));
}

void check_names(const std::filesystem::path& file, const TileMap& map, const LevelOptions& options) {
  const auto check = [&](const std::string& name, bool may_be_a_class) {
    for (const Layer& layer : map.layers) {
      const auto is_of_class = [&](const Object& object) { return is_word(object.kind, name); };
      if (is_one_of(name, layer.names) || (may_be_a_class && std::ranges::any_of(layer.objects, is_of_class))) return;
    }
    refuse_file(file, 0, fmt::format("the map has nothing called {}. {}", excerpt(name), contents_of(map)));
  };
  for (const std::string& name : options.walls) check(name, true);
  for (const std::string& name : options.ignore) check(name, false);
  if (options.no_walls && !options.walls.empty()) refuse_file(file, 0, "give walls or no_walls, not both");
}

// In pixels. An infinite map ends where its tiles do.
std::pair<Point, Point> bounds_in_pixels(const std::filesystem::path& file, const TileMap& map) {
  Point low{HUGE_VAL, HUGE_VAL};
  Point high = -low;
  if (map.size) {
    low = {};
    high = {static_cast<double>(map.size->x), static_cast<double>(map.size->y)};
  } else {
    for (const Layer& layer : map.layers) {
      for_each_tile(layer, [&](Point place, std::uint32_t) {
        low = {std::min(low.x, place.x), std::min(low.y, place.y)};
        high = {std::max(high.x, place.x + 1), std::max(high.y, place.y + 1)};
      });
    }
    if (low.x > high.x) refuse_file(file, 0, "the map is infinite and has no tiles, so it has no size");
  }
  return {stretch(map.tile_size)(low), stretch(map.tile_size)(high)};
}

struct Painted {
  Map map;
  std::vector<std::string> sources;  // of walls, by layer
  bool has_named_walls = false;      // which a missing tileset cannot hide
};

class LayerPainter {
 public:
  LayerPainter(const std::filesystem::path& file, const TileMap& map, const LevelOptions& options, Map open)
      : file_(file),
        map_(map),
        options_(options),
        pixel_(options.grid_scale() / map.tile_size.x),
        painter_(std::move(open)) {}

  Painted paint() && {
    for (const Layer& layer : map_.layers) {
      if (std::ranges::any_of(layer.names, [&](const auto& name) { return is_one_of(name, options_.ignore); }))
        continue;
      const bool is_named = std::ranges::any_of(layer.names, [&](const auto& name) { return means_wall(name); });
      to_metres_ = stretch({pixel_, pixel_}) * shift(layer.offset);
      walls_ = 0;
      blaming(file_, layer.line, [&] {
        for_each_tile(layer, [&](Point place, std::uint32_t gid) { paint_tile(layer, is_named, place, gid); });
      });
      for (const Object& object : layer.objects) paint_object(layer, is_named, object);
      if (walls_ == 0) continue;
      painted_.sources.push_back(
          fmt::format("{} {} of {}", walls_, layer.objects.empty() ? "tiles" : "objects", excerpt(layer.names.back())));
    }
    painted_.map = std::move(painter_).finish();
    return std::move(painted_);
  }

 private:
  [[nodiscard]] bool means_wall(std::string_view name) const {
    return options_.walls.empty() ? is_one_of(name, kWallNames) : is_one_of(name, options_.walls);
  }

  [[nodiscard]] std::vector<Shape> shapes(std::span<const Outline> outlines, const Transform& to_layer) const {
    std::vector<Shape> all;
    for (const Outline& outline : outlines) {
      std::ranges::move(shapes_of(outline, to_metres_ * to_layer, std::max(pixel_, 0.02)), std::back_inserter(all));
    }
    return all;
  }

  // A layer that is all walls, or has none, overrules its tiles. An object overrules both.
  bool blocks(const Layer& layer, bool is_named, std::optional<bool> own, const Tile* tile) {
    if (options_.no_walls || own == false) return false;
    const bool is_asked_for = is_named && !options_.walls.empty();
    if (own == true || is_asked_for || layer.traits.blocks.value_or(is_named)) {
      painted_.has_named_walls = true;
      return true;
    }
    return !layer.traits.blocks && tile != nullptr && tile->traits.blocks.value_or(!tile->outlines.empty());
  }

  void paint_tile(const Layer& layer, bool is_named, Point place, std::uint32_t gid) {
    const auto [tileset, tile] = find_tile(map_.by_first_gid, gid);
    if (tile == nullptr)
      throw InputError(Refusal::kInvalidValue, fmt::format("no tileset has tile {}", gid & kTileBits));
    const Transform square = stretch(map_.tile_size) * shift(place);
    if (const auto cost = tile->traits.or_else(layer.traits).cost) {
      for (const Shape& shape : shapes(unit_square_, square)) painter_.set_cost(shape, *cost);
    }
    if (!blocks(layer, is_named, std::nullopt, tile)) return;
    ++walls_;
    if (tile->outlines.empty()) {
      for (const Shape& shape : shapes(unit_square_, square)) painter_.add_wall(shape);
      return;
    }
    // An image stands on its cell's bottom left corner, whatever its size.
    const bool is_turned = (gid & kSwapsAxes) != 0;
    const Point size = tileset->fills_grid ? map_.tile_size
                       : is_turned         ? Point{tile->size.y, tile->size.x}
                                           : tile->size;
    const Transform image =
        shift(square({0, 1}) + tileset->offset - Point{0, size.y}) * stretch(size) * flips_of(gid, tile->size);
    for (const Shape& shape : shapes(tile->outlines, image)) painter_.add_wall(shape);
  }

  [[nodiscard]] std::vector<Shape> shapes_of_object(const Object& object) const {
    if (object.tile == nullptr) return shapes(std::array{outline_of(object.node)}, {});
    const Tile& tile = *object.tile;
    const auto side = [&](std::string_view key, double usual) {
      return object.node.number(key) != 0 ? object.node.number(key) : usual;
    };
    const Transform image = placement_of(object.node) * shift(object.tileset->offset) *
                            stretch({side("width", tile.size.x), side("height", tile.size.y)}) *
                            shift(-object.tileset->anchor);
    if (tile.outlines.empty()) return shapes(unit_square_, image);
    return shapes(tile.outlines, image * flips_of(object.gid, tile.size));
  }

  void paint_object(const Layer& layer, bool is_named, const Object& object) {
    const bool is_wall = blocks(layer, is_named || means_wall(object.kind), object.traits.blocks, object.tile);
    const auto cost = object.traits.or_else(object.tile ? object.tile->traits : Traits{}).or_else(layer.traits).cost;
    if (!is_wall && !cost) return;
    const std::vector<Shape> parts = shapes_of_object(object);
    walls_ += is_wall && !parts.empty() ? 1 : 0;
    blaming(file_, object.node.line, [&] {
      for (const Shape& shape : parts) is_wall ? painter_.add_obstacle(shape) : painter_.set_cost(shape, *cost);
    });
  }

  const std::filesystem::path& file_;
  const TileMap& map_;
  const LevelOptions& options_;
  double pixel_;  // in metres
  std::array<Outline, 1> unit_square_{rectangle({1, 1})};
  MapPainter painter_;
  Painted painted_;
  Transform to_metres_;  // from the layer in hand
  int walls_ = 0;        // in it
};

Painted paint(const std::filesystem::path& file, const TileMap& map, const LevelOptions& options) {
  const double pixel = options.grid_scale() / map.tile_size.x;
  const std::pair<Point, Point> bounds = bounds_in_pixels(file, map);
  const Point low = bounds.first * pixel;
  const Point size = bounds.second * pixel - low;
  const auto paint_at = [&](float cell) {
    Map open = blaming(file, 0, [&] {
      check_option("cell_size", cell, limits::kMinCellSize, limits::kCoordinate);
      const Point cells{std::max(1.0, std::ceil(size.x / cell - 0.01)), std::max(1.0, std::ceil(size.y / cell - 0.01))};
      check_extent(cells.x, cells.y);
      return open_map({static_cast<float>(low.x), static_cast<float>(low.y)}, static_cast<int>(cells.x),
                      static_cast<int>(cells.y), cell);
    });
    return LayerPainter(file, map, options, std::move(open)).paint();
  };
  Painted painted = paint_at(options.cell_size.value_or(options.grid_scale()));
  const float fine = options.grid_scale() / kFineCellsPerTile;
  const double across = std::max(size.x, size.y) / fine;
  const bool fine_fits = fine >= limits::kMinCellSize && across * across <= limits::kCells / 4.0;
  return options.cell_size || painted.map.obstacles.empty() || !fine_fits ? std::move(painted) : paint_at(fine);
}

}  // namespace

void import_tiled(const std::filesystem::path& file, std::string_view text, const LevelOptions& options, Level& level) {
  const TileMap map = read_tile_map(parse_document(file, text), options);
  check_names(file, map, options);
  Painted painted = paint(file, map, options);
  if (!options.no_walls && !painted.has_named_walls && !map.missing.empty()) {
    refuse_file(file, 0,
                fmt::format("{}, and may say what blocks. Put it there, or name a layer of walls with {}. {}",
                            map.missing.front(), option_name("walls"), contents_of(map)));
  }
  if (!options.no_walls && painted.sources.empty()) {
    refuse_file(file, 0,
                fmt::format("nothing says what blocks. Name a layer or a class with {}, or a property with "
                            "--wall-property, or pass --no-walls. {}",
                            option_name("walls"), contents_of(map)));
  }
  if (!painted.sources.empty())
    level.notes.remarks.push_back(fmt::format("walls come from {}", fmt::join(painted.sources, ", ")));
  for (const std::string& missing : map.missing)
    level.notes.warnings.push_back(missing + ", so its tiles have no properties");
  level.files.insert(level.files.end(), map.other_files.begin(), map.other_files.end());
  level.map = std::move(painted.map);
}

}  // namespace droveway
