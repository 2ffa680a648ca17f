#pragma once

#include <deque>
#include <optional>

#include "host/levels/level.h"
#include "host/levels/tiled_shapes.h"
#include "kernels/core/grid.h"

// What a Tiled map says of walls and costs, whether it was saved as XML or as JSON.
namespace droveway::tiled {

inline constexpr std::uint32_t kTileBits = 0x0FFFFFFF;  // the rest of a gid flips it

// The two properties that matter.
struct Traits {
  std::optional<bool> blocks;
  std::optional<float> cost;

  [[nodiscard]] Traits or_else(const Traits& other) const {
    return {blocks ? blocks : other.blocks, cost ? cost : other.cost};
  }
};

struct Tile {
  Traits traits;
  Point size;                     // of its image
  std::vector<Outline> outlines;  // its collision shapes
};

struct Tileset {
  Tile plain;  // any that it does not list
  std::map<std::uint32_t, Tile> tiles;
  Point offset;
  Point anchor{0, 1};  // of a tile object, as a share of its size
  bool fills_grid = false;
};

struct Chunk {
  Cell first;
  int columns = 0;
  std::vector<std::uint32_t> gids;
};

struct Object {
  Node node;  // with what its template gives
  std::string kind;
  Traits traits;
  std::uint32_t gid = 0;
  const Tileset* tileset = nullptr;  // of a tile object
  const Tile* tile = nullptr;
};

struct Layer {
  std::vector<std::string> names;  // of the groups round it, and then its own
  int line = 0;
  Point offset;
  Traits traits;
  std::vector<Chunk> chunks;
  std::vector<Object> objects;
};

struct TileMap {
  Point tile_size;
  std::optional<Cell> size;  // none if it is infinite
  std::vector<Layer> layers;
  std::deque<Tileset> tilesets;
  std::map<std::uint32_t, const Tileset*> by_first_gid;
  std::vector<std::string> missing;  // an error for each tileset that is not there
  std::vector<std::filesystem::path> other_files;
};

struct TileUse {
  const Tileset* tileset;  // null if no tileset has it
  const Tile* tile;
};

TileUse find_tile(const std::map<std::uint32_t, const Tileset*>& by_first_gid, std::uint32_t gid);

// Throws InputError, naming the file and line.
TileMap read_tile_map(const Node& root, const LevelOptions& options);

}  // namespace droveway::tiled
