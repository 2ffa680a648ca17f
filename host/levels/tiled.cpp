#include "host/levels/tiled.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <span>

#include "host/levels/lines.h"
#include "host/levels/text_file.h"
#include "host/levels/tile_walls.h"
#include "host/levels/tiled_map.h"

namespace droveway {
namespace {

using namespace tiled;

// Calls visit(place, gid) for each tile that is not empty.
template <class Visit>
void for_each_tile(const Layer& layer, Visit visit) {
  for (const Chunk& chunk : layer.chunks) {
    for (int index = 0; index < std::ssize(chunk.gids); ++index) {
      const Cell place = chunk.first + Cell{index % chunk.columns, index / chunk.columns};
      if ((chunk.gids[index] & kTileBits) == 0) continue;
      visit(place, chunk.gids[index]);
    }
  }
}

// Its tiles or its objects.
std::size_t count_of(const Layer& layer) {
  std::size_t count = layer.objects.size();
  for_each_tile(layer, [&](Cell /*place*/, std::uint32_t /*gid*/) { ++count; });
  return count;
}

// Layers and classes of object, as a user would pass them.
std::string contents_of(const TileMap& map) {
  std::vector<std::string> layers;
  for (const Layer& layer : map.layers) {
    if (layer.is_ignored) continue;
    std::set<std::string> kinds;
    for (const Object& object : layer.objects) {
      if (!object.kind.empty()) kinds.insert(excerpt(object.kind));
    }
    const std::string classes = kinds.empty() ? "" : fmt::format(", of the classes {}", fmt::join(kinds, ", "));
    layers.push_back(fmt::format("\n  {}: {} {}{}", excerpt(layer.names.back()), count_of(layer),
                                 layer.objects.empty() ? "tiles" : "objects", classes));
  }
  return layers.empty() ? "It has no layers" : fmt::format("Its layers are:{}", fmt::join(layers, ""));
}

bool has_class(const TileMap& map, std::string_view name) {
  const auto is_of_class = [&](const auto& thing) { return is_word(thing.kind, name); };
  const auto in_layer = [&](const Layer& layer) { return std::ranges::any_of(layer.objects, is_of_class); };
  const auto in_tileset = [&](const Tileset& tileset) {
    return is_of_class(tileset.plain) || std::ranges::any_of(std::views::values(tileset.tiles), is_of_class);
  };
  return std::ranges::any_of(map.layers, in_layer) || std::ranges::any_of(map.tilesets, in_tileset);
}

void check_names(const std::filesystem::path& file, const TileMap& map, const LevelOptions& options) {
  const auto check = [&](const std::string& name, bool may_be_any_class) {
    const auto has_name = [&](const Layer& layer) {
      return is_one_of(name, layer.names) || is_one_of(name, layer.classes);
    };
    if (std::ranges::any_of(map.layers, has_name) || (may_be_any_class && has_class(map, name))) return;
    refuse_file(file, 0, fmt::format("the map has nothing called {}. {}", excerpt(name), contents_of(map)));
  };
  for (const std::string& name : options.walls) check(name, true);
  for (const std::string& name : options.ignore) check(name, false);
}

// Calls visit(place) for the tiles along the edges of a block of them.
template <class Visit>
void for_each_on_rim(Cell first, Cell last, Visit visit) {
  for (int y = first.y; y <= last.y; ++y) {
    const int stride = y == first.y || y == last.y ? 1 : std::max(last.x - first.x, 1);
    for (int x = first.x; x <= last.x; x += stride) visit(Cell{x, y});
  }
}

// On the ground, in tiles. An infinite map ends where its tiles do, wherever their layers have been moved to.
std::pair<Point, Point> bounds_in_tiles(const std::filesystem::path& file, const TileMap& map) {
  const Transform to_ground = map.grid.screen_to_ground();
  Point low{HUGE_VAL, HUGE_VAL};
  Point high = -low;
  const auto take_in = [&](Cell place, Point offset) {
    for (const Point corner : map.grid.tile_outline().points) {
      const Point at = to_ground(map.grid.corner_of(place) + corner + offset);
      low = {std::min(low.x, at.x), std::min(low.y, at.y)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y)};
    }
  };
  if (map.size) for_each_on_rim({}, *map.size + Cell{-1, -1}, [&](Cell place) { take_in(place, {}); });
  std::optional<Point> first_offset;
  for (const Layer& layer : map.size ? std::span<const Layer>() : map.layers) {
    for_each_tile(layer, [&](Cell place, std::uint32_t /*gid*/) {
      take_in(place, layer.offset);
      first_offset = first_offset.value_or(to_ground(layer.offset));
    });
  }
  if (low.x > high.x) refuse_file(file, 0, "the map is infinite and has no tiles, so it has no size");
  if (map.grid.is_ragged()) return {low, high};
  // A layer that is nudged by a few pixels must not take the cells off the first one's tiles.
  const Point origin = first_offset.value_or(Point{});
  const Point size = map.grid.kind() == TileGrid::Kind::kIsometric ? Point{1, 1} : to_ground(map.grid.tile_size());
  const auto tiles_to = [](double at, double side) { return std::floor(at / side + 1e-6) * side; };
  return {origin + Point{tiles_to(low.x - origin.x, size.x), tiles_to(low.y - origin.y, size.y)}, high};
}

// Where a tile's image goes in a box of that size, from the box's top left.
Transform image_in_box(const TileUse& use, std::uint32_t gid, Point box, const TileGrid& grid) {
  const Point size = use.tile->size;
  Point scale{box.x / size.x, box.y / size.y};
  if (use.tileset->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
  Point middle = box * 0.5 + stretch(scale)(use.tileset->offset);
  Transform turned = stretch({(gid & kFlipsAcross) != 0 ? -1.0 : 1.0, (gid & kFlipsDown) != 0 ? -1.0 : 1.0});
  if (grid.kind() == TileGrid::Kind::kHexagonal) {
    turned = turn(((gid & kSwapsAxes) != 0 ? 60 : 0) + ((gid & kTurns120) != 0 ? 120 : 0)) * turned;
  } else if ((gid & kSwapsAxes) != 0) {
    turned = turned * Transform{{0, 1}, {1, 0}, {}};
    middle = middle + Point{1, 1} * ((box.y - box.x) / 2);  // it still stands on the bottom left corner
  }
  return shift(middle) * turned * stretch(scale) * shift(size * -0.5);
}

struct Findings {
  std::vector<std::string> sources;  // of walls, by layer
  std::set<std::string> warnings;
  bool has_named_walls = false;  // which a missing tileset cannot hide
};

class LayerPainter {
 public:
  LayerPainter(const std::filesystem::path& file, const TileMap& map, const LevelOptions& options, MapPainter& painter)
      : file_(file), map_(map), grid_(map.grid), options_(options), names_(file, options), painter_(painter) {
    for (const Layer& layer : map.layers) {
      if (layer.is_ignored || layer.traits.blocks == false || count_of(layer) == 0) continue;
      for (const std::string& name : layer.names) names_.note_layer(name);
      for (const std::string& name : layer.classes) names_.note_layer(name);
    }
  }

  Findings paint() && {
    if (map_.size && grid_.is_ragged()) {
      start_layer({});
      blaming(file_, 0, [&] { for_each_on_rim({-1, -1}, *map_.size, [&](Cell place) { fill_tile(place); }); });
    }
    for (const Layer& layer : map_.layers) {
      if (layer.is_ignored) continue;
      const bool is_named = is_named_as_walls(layer);
      start_layer(layer.offset);
      for_each_tile(layer, [&](Cell place, std::uint32_t gid) {
        const TileUse use = find_tile(map_.by_first_gid, gid);
        blaming(file_, layer.line, [&] { paint_tile(layer, is_named, place, gid, use); });
      });
      for (const Object& object : layer.objects) paint_object(layer, is_named, object);
      if (walls_ == 0) continue;
      found_.sources.push_back(
          fmt::format("{} {} of {}", walls_, layer.objects.empty() ? "tiles" : "objects", excerpt(layer.names.back())));
    }
    return std::move(found_);
  }

 private:
  void start_layer(Point offset) {
    const double scale = options_.grid_scale();
    to_metres_ = stretch({scale, scale}) * grid_.screen_to_ground() * shift(offset);
    walls_ = 0;
  }

  bool is_named_as_walls(const Layer& layer) {
    const auto means_wall = [&](const std::string& name) { return names_.means_wall(name); };
    if (std::ranges::any_of(layer.classes, means_wall)) return true;
    const auto is_art = [&](const std::string& name) { return !layer.chunks.empty() && names_.is_art(name); };
    if (std::ranges::any_of(layer.names, [&](const std::string& name) { return means_wall(name) && !is_art(name); }))
      return true;
    const auto art = std::ranges::find_if(layer.names, is_art);
    if (art != layer.names.end() && !layer.traits.blocks) found_.warnings.insert(names_.art_warning(*art));
    return false;
  }

  [[nodiscard]] std::vector<Shape> shapes(std::span<const Outline> outlines, const Transform& to_layer) const {
    const double line_width = std::max(options_.grid_scale() / grid_.tile_size().x, 0.02);
    std::vector<Shape> all;
    for (const Outline& outline : outlines)
      std::ranges::move(shapes_of(outline, to_metres_ * to_layer, line_width), std::back_inserter(all));
    return all;
  }

  [[nodiscard]] std::vector<Shape> whole_tile(const Transform& to_layer) const {
    return shapes({&grid_.tile_outline(), 1}, to_layer);
  }

  void fill_tile(Cell place) {
    for (const Shape& shape : whole_tile(shift(grid_.corner_of(place)))) painter_.add_wall(shape);
  }

  // A layer that is all walls, or has none, overrules its tiles. An object overrules both.
  bool blocks(const Layer& layer, bool is_named, std::optional<bool> own, const Tile* tile) {
    if (options_.no_walls || own == false) return false;
    const bool is_asked_for = is_named && !options_.walls.empty();
    if (own == true || is_asked_for || layer.traits.blocks.value_or(is_named)) {
      found_.has_named_walls = true;
      return true;
    }
    return !layer.traits.blocks && tile != nullptr &&
           tile->traits.blocks.value_or(!tile->outlines.empty() || names_.means_wall(tile->kind));
  }

  void paint_tile(const Layer& layer, bool is_named, Cell place, std::uint32_t gid, const TileUse& use) {
    const Tile* const tile = use.tile;
    if (tile == nullptr)
      throw InputError(Refusal::kInvalidValue, fmt::format("no tileset has tile {}", gid & kTileBits));
    if (const auto cost = tile->traits.or_else(layer.traits).cost) {
      for (const Shape& shape : whole_tile(shift(grid_.corner_of(place)))) painter_.set_cost(shape, *cost);
    }
    if (!blocks(layer, is_named, std::nullopt, tile)) return;
    ++walls_;
    if (tile->outlines.empty()) {
      fill_tile(place);
      return;
    }
    // An image stands on its cell's bottom left corner, whatever its size.
    const Point box = use.tileset->fills_grid ? grid_.tile_size() : tile->size;
    const Point corner = grid_.corner_of(place) + Point{0, grid_.tile_size().y - box.y};
    for (const Shape& shape : shapes(tile->outlines, shift(corner) * image_in_box(use, gid, box, grid_)))
      painter_.add_wall(shape);
  }

  [[nodiscard]] std::vector<Shape> shapes_of_object(const Object& object) const {
    if (object.tile == nullptr) return shapes(outlines_of(object.node, grid_.objects_to_screen()), {});
    const Tile& tile = *object.tile;
    const auto side = [&](std::string_view key, double usual) {
      return object.node.number(key) != 0 ? object.node.number(key) : usual;
    };
    const Point box{side("width", tile.size.x), side("height", tile.size.y)};
    const Transform image = placement_of(object.node, grid_.objects_to_screen()) *
                            shift(-stretch(box)(object.tileset->anchor)) *
                            image_in_box({object.tileset, &tile}, object.gid, box, grid_);
    if (!tile.outlines.empty()) return shapes(tile.outlines, image);
    if (grid_.kind() == TileGrid::Kind::kOrthogonal) return shapes(std::array{rectangle(tile.size)}, image);
    // Seen at a slant, most of an image is height. It stands on a tile of its own width.
    const double scale = tile.size.x / grid_.tile_size().x;
    return whole_tile(image * shift({0, tile.size.y - scale * grid_.tile_size().y}) * stretch({scale, scale}));
  }

  void paint_object(const Layer& layer, bool is_named, const Object& object) {
    const bool is_wall = blocks(layer, is_named || names_.means_wall(object.kind), object.traits.blocks, object.tile);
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
  const TileGrid& grid_;
  const LevelOptions& options_;
  WallNames names_;
  MapPainter& painter_;
  Findings found_;
  Transform to_metres_;  // from the layer in hand
  int walls_ = 0;        // in it
};

}  // namespace

void import_tiled(const std::filesystem::path& file, std::string_view text, const LevelOptions& options, Level& level) {
  const TileMap map = read_tile_map(parse_document(file, text), options);
  check_names(file, map, options);
  const auto [low, high] = bounds_in_tiles(file, map);
  const double scale = options.grid_scale();
  Findings found;
  level.map = paint_tile_map(file, low * scale, high * scale, options.grid_scale(), options,
                             [&](MapPainter& painter) { found = LayerPainter(file, map, options, painter).paint(); });
  if (!options.no_walls && !found.has_named_walls && !map.missing.empty()) {
    refuse_file(file, 0,
                fmt::format("{}, and may say what blocks. Put it there, or name a layer of walls with {}. {}",
                            map.missing.front(), option_name("walls"), contents_of(map)));
  }
  if (!options.no_walls && found.sources.empty()) {
    refuse_file(file, 0,
                fmt::format("nothing says what blocks. Name a layer or a class with {}, or a property with "
                            "--wall-property, or pass --no-walls. {}",
                            option_name("walls"), contents_of(map)));
  }
  if (!found.sources.empty())
    level.notes.remarks.push_back(fmt::format("walls come from {}", fmt::join(found.sources, ", ")));
  level.notes.warnings.assign(found.warnings.begin(), found.warnings.end());
  for (const std::string& missing : map.missing)
    level.notes.warnings.push_back(missing + ", so its tiles have no properties");
  level.files.insert(level.files.end(), map.other_files.begin(), map.other_files.end());
}

}  // namespace droveway
