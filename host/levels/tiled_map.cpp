#include "host/levels/tiled_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/levels/extent.h"
#include "host/levels/lines.h"
#include "host/levels/text_file.h"
#include "host/levels/tiled_data.h"
#include "host/limits.h"

namespace droveway::tiled {
namespace {

namespace fs = std::filesystem;

constexpr int kFarthestTile = 1 << 24;
constexpr std::uintmax_t kMostCopiedMebibytes = 64;

Point anchor_of(std::string_view alignment, const TileGrid& grid) {
  if (alignment.empty() || alignment == "unspecified") return {grid.kind() == TileGrid::Kind::kIsometric ? 0.5 : 0, 1};
  return {alignment.ends_with("left")    ? 0
          : alignment.ends_with("right") ? 1
                                         : 0.5,
          alignment.starts_with("top")      ? 0
          : alignment.starts_with("bottom") ? 1
                                            : 0.5};
}

class Reader {
 public:
  Reader(const fs::path& file, const LevelOptions& options)
      : ignored_(options.ignore), traits_(file, options, map_.other_files) {}

  TileMap read(const Node& root) && {
    if (root.name == "tileset" || root.text("type") == "tileset") root.refuse("this is a tileset, and not a map");
    if (!root.name.empty() && root.name != "map") root.refuse("expected a Tiled <map>, not " + excerpt(root.name));
    map_.grid = TileGrid(root);
    if (!root.flag("infinite")) map_.size = extent_of(root);
    map_.by_first_gid = read_tilesets(root);
    add_layers(root, {});
    return std::move(map_);
  }

 private:
  using Tilesets = std::map<std::uint32_t, const Tileset*>;

  struct Template {
    Node object;
    Tilesets tilesets;
    std::uintmax_t bytes = 0;
  };

  static Cell extent_of(const Node& node) {
    const auto columns = static_cast<int>(node.whole("width", 1, INT32_MAX));
    const auto rows = static_cast<int>(node.whole("height", 1, INT32_MAX));
    blaming(*node.file, node.line, [&] { check_extent(columns, rows); });
    return {columns, rows};
  }

  Node read_beside(const fs::path& file) {
    map_.other_files.push_back(file);
    return parse_document(file, read_text_file(file));
  }

  // A tileset with a grid of diamonds has its collision shapes drawn on one, at the bottom left of the image.
  static Transform shape_projection(const Node& tileset, const Tile& tile) {
    const Node* const grid = tileset.child("grid");
    if (grid == nullptr || !is_word(grid->text("orientation"), "isometric")) return {};
    const Point size = pixel_size_of(*grid, "width", "height");
    return shift({size.x / 2, tile.size.y - size.y}) * isometric_projection(size);
  }

  void read_tile(const Node& node, const Node& tileset, Tile& tile) {
    if (!class_of(node).empty()) tile.kind = class_of(node);
    tile.traits = traits_.traits_of(node).or_else(traits_.defaults_of(class_of(node))).or_else(tile.traits);
    const Node* const image = node.child("image");
    if (node.has("width")) {
      tile.size = pixel_size_of(node, "width", "height");
    } else if (node.has("imagewidth")) {
      tile.size = pixel_size_of(node, "imagewidth", "imageheight");
    } else if (image != nullptr && image->has("width")) {
      tile.size = pixel_size_of(*image, "width", "height");
    }
    const Node* const group = node.child("objectgroup");
    if (group == nullptr) return;
    for (const Node& object : group->children) {
      if ((object.name != "object" && object.name != "objects") ||
          traits_.traits_of(object).or_else(traits_.defaults_of(class_of(object))).blocks == false)
        continue;
      std::ranges::move(outlines_of(object, shape_projection(tileset, tile)), std::back_inserter(tile.outlines));
    }
  }

  Tileset read_tileset(const Node& node) {
    Tileset tileset{.plain = {.traits = traits_.traits_of(node).or_else(traits_.defaults_of(node.text("class"))),
                              .kind = std::string(node.text("class")),
                              .size = pixel_size_of(node, "tilewidth", "tileheight")},
                    .anchor = anchor_of(node.text("objectalignment"), map_.grid),
                    .fills_grid = node.text("tilerendersize") == "grid",
                    .keeps_aspect = node.text("fillmode") == "preserve-aspect-fit"};
    const auto read = [&](std::int64_t id, const Node& entry, bool has_only_properties) {
      Tile& tile = tileset.tiles.try_emplace(id, tileset.plain).first->second;
      try {
        has_only_properties ? traits_.add_traits(entry, tile.traits) : read_tile(entry, node, tile);
      } catch (const InputError&) {
        tile.fault = std::current_exception();
      }
    };
    for (const Node& part : node.children) {
      if (part.name == "tileoffset") tileset.offset = {part.number("x"), part.number("y")};
      if (part.name == "tile" || (part.name == "tiles" && part.has("id"))) {
        read(part.whole("id", 0, kTileBits), part, false);
      } else if (part.name == "tiles" || part.name == "tileproperties") {  // keyed by id, before Tiled 1.2
        for (const Node& entry : part.children) {
          const auto id = number_in<std::uint32_t>(entry.name);
          if (!id) entry.refuse("expected a tile's id, not " + excerpt(entry.name));
          read(*id, entry, part.name == "tileproperties");
        }
      }
    }
    return tileset;
  }

  const Tileset* external_tileset(const Node& entry) {
    const fs::path file = entry.file_named_by("source");
    const Tileset*& known = external_[file.lexically_normal()];
    if (known != nullptr) return known;
    if (is_there(file)) {
      known = &map_.tilesets.emplace_back(read_tileset(read_beside(file)));
    } else {
      map_.missing.push_back(fmt::format("line {}: the tileset {} is missing", entry.line, file.string()));
      known = &map_.tilesets.emplace_back(
          Tileset{.plain = {.size = map_.grid.tile_size()}, .anchor = anchor_of("", map_.grid)});
    }
    return known;
  }

  Tilesets read_tilesets(const Node& root) {
    Tilesets tilesets;
    for (const Node& entry : root.children) {
      if (entry.name != "tileset" && entry.name != "tilesets") continue;
      tilesets[entry.whole("firstgid", 1, kTileBits)] =
          entry.has("source") ? external_tileset(entry) : &map_.tilesets.emplace_back(read_tileset(entry));
    }
    return tilesets;
  }

  const Template& template_of(const Node& object) {
    const fs::path file = object.file_named_by("template");
    if (const auto known = templates_.find(file.lexically_normal()); known != templates_.end()) return known->second;
    if (!is_there(file)) object.refuse(fmt::format("the template {} is missing", file.string()));
    const Node root = read_beside(file);
    if (root.child("object") == nullptr) root.refuse("the template has no object");
    return templates_[file.lexically_normal()] = {*root.child("object"), read_tilesets(root), fs::file_size(file)};
  }

  Object read_object(const Node& given) {
    Object object{.node = given, .traits = traits_.traits_of(given)};
    const Tilesets* tilesets = &map_.by_first_gid;
    if (given.has("template")) {
      const Template& base = template_of(given);
      copied_bytes_ += base.bytes;
      if (copied_bytes_ > kMostCopiedMebibytes << 20U) {
        given.refuse(fmt::format("the copies of templates come to over {} MiB", kMostCopiedMebibytes),
                     Refusal::kOverLimit);
      }
      object.node.values.insert(base.object.values.begin(), base.object.values.end());
      for (const Node& part : base.object.children) {
        if (given.child(part.name) == nullptr) object.node.children.push_back(part);
      }
      object.traits = object.traits.or_else(traits_.traits_of(base.object));
      if (!given.has("gid")) tilesets = &base.tilesets;
    }
    const Node& node = object.node;
    object.kind = class_of(node);
    if (node.has("gid")) object.gid = node.whole("gid", 0, UINT32_MAX);
    if ((object.gid & kTileBits) != 0) {
      const TileUse use = find_tile(*tilesets, object.gid);
      if (use.tileset == nullptr) node.refuse(fmt::format("no tileset has tile {}", object.gid & kTileBits));
      object.tileset = use.tileset;
      object.tile = use.tile;
    }
    // Its tile's properties come before its class's.
    const Traits usual = traits_.defaults_of(object.kind);
    const Traits of_tile = object.tile != nullptr ? object.tile->traits : Traits{};
    object.traits =
        object.traits.or_else({of_tile.blocks ? std::nullopt : usual.blocks, of_tile.cost ? std::nullopt : usual.cost});
    return object;
  }

  Chunk read_chunk(const Node& coding, const Node& holder, const Node& sized, Cell first) {
    const Cell size = extent_of(sized);
    tiles_ += std::int64_t{size.x} * size.y;
    if (tiles_ > limits::kCells) {
      sized.refuse(fmt::format("the layers have over {} tiles between them", limits::kCells), Refusal::kOverLimit);
    }
    return {first, size.x, read_tiles(coding, holder, static_cast<std::size_t>(size.x) * size.y)};
  }

  std::vector<Chunk> read_chunks(const Node& layer) {
    const Node& data = layer.child("data") != nullptr ? *layer.child("data") : layer;
    std::vector<Chunk> chunks;
    for (const Node& chunk : data.children) {
      if (chunk.name != "chunk" && chunk.name != "chunks") continue;
      const auto place = [&](std::string_view key) {
        return static_cast<int>(chunk.whole(key, -kFarthestTile, kFarthestTile));
      };
      chunks.push_back(read_chunk(data, chunk, chunk, {place("x"), place("y")}));
    }
    if (chunks.empty() && (map_.size || data.has("data") || data.has("text"))) {
      chunks.push_back(read_chunk(data, data, layer, {}));
    }
    return chunks;
  }

  Layer layer_within(const Layer& group, const Node& node) {
    Layer layer{.names = group.names,
                .classes = group.classes,
                .is_ignored = group.is_ignored || is_one_of(node.text("name"), ignored_) ||
                              is_one_of(node.text("class"), ignored_),
                .line = node.line,
                .offset = group.offset + Point{node.number("offsetx"), node.number("offsety")}};
    layer.names.emplace_back(node.text("name"));
    if (node.has("class")) layer.classes.emplace_back(node.text("class"));
    if (!layer.is_ignored)
      layer.traits = traits_.traits_of(node).or_else(traits_.defaults_of(node.text("class"))).or_else(group.traits);
    return layer;
  }

  void add_layers(const Node& parent, const Layer& group) {
    for (const Node& node : parent.children) {
      const std::string kind = node.name == "layers" ? plain_key(node.text("type")) : node.name;
      const bool has_tiles = kind == "layer" || kind == "tilelayer";
      if (!has_tiles && kind != "objectgroup" && kind != "group") {
        if (node.name == "layers" && kind != "imagelayer") node.refuse("a layer has the unknown type " + excerpt(kind));
        continue;
      }
      Layer layer = layer_within(group, node);
      if (kind == "group") {
        add_layers(node, layer);
        continue;
      }
      if (has_tiles && !(layer.is_ignored && map_.size)) layer.chunks = read_chunks(node);
      for (const Node& object : node.children) {
        if (!layer.is_ignored && (object.name == "object" || object.name == "objects"))
          layer.objects.push_back(read_object(object));
      }
      map_.layers.push_back(std::move(layer));
    }
  }

  const std::vector<std::string>& ignored_;
  TileMap map_;
  TraitReader traits_;
  std::map<fs::path, const Tileset*> external_;
  std::map<fs::path, Template> templates_;
  std::int64_t tiles_ = 0;
  std::uintmax_t copied_bytes_ = 0;
};

}  // namespace

TileUse find_tile(const std::map<std::uint32_t, const Tileset*>& by_first_gid, std::uint32_t gid) {
  const auto after = by_first_gid.upper_bound(gid & kTileBits);
  if (after == by_first_gid.begin()) return {};
  const auto& [first, tileset] = *std::prev(after);
  const auto listed = tileset->tiles.find((gid & kTileBits) - first);
  const Tile& tile = listed != tileset->tiles.end() ? listed->second : tileset->plain;
  if (tile.fault) std::rethrow_exception(tile.fault);
  return {tileset, &tile};
}

TileMap read_tile_map(const Node& root, const LevelOptions& options) { return Reader(*root.file, options).read(root); }

}  // namespace droveway::tiled
