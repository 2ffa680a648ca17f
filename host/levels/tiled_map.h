#pragma once

#include <deque>
#include <exception>
#include <optional>

#include "host/levels/level.h"
#include "host/levels/tiled_grid.h"
#include "host/levels/tiled_traits.h"

// What a Tiled map says of walls and costs, whether it was saved as XML or as JSON.
namespace droveway::tiled {

// A gid's high bits say how its tile is turned.
inline constexpr std::uint32_t kFlipsAcross = 0x80000000;
inline constexpr std::uint32_t kFlipsDown = 0x40000000;
inline constexpr std::uint32_t kSwapsAxes = 0x20000000;  // or on a hexagonal map, turns it by 60 degrees
inline constexpr std::uint32_t kTurns120 = 0x10000000;
inline constexpr std::uint32_t kTileBits = 0x0FFFFFFF;

struct Tile {
  Traits traits;
  std::string kind;               // its class
  Point size;                     // of its image
  std::vector<Outline> outlines;  // its collision shapes, on that
  std::exception_ptr fault;       // which matters only if it is used
};

struct Tileset {
  Tile plain;  // any that it does not list
  std::map<std::uint32_t, Tile> tiles;
  Point offset;
  Point anchor;  // of a tile object, as a share of its size
  bool fills_grid = false;
  bool keeps_aspect = false;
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
  std::vector<std::string> names;    // of the groups round it, and then its own
  std::vector<std::string> classes;  // likewise, where they have one
  bool is_ignored = false;           // then only its tiles are read, for an infinite map's size
  int line = 0;
  Point offset;
  Traits traits;
  std::vector<Chunk> chunks;
  std::vector<Object> objects;
};

struct TileMap {
  TileGrid grid;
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

// Throws InputError if the tile has a fault.
TileUse find_tile(const std::map<std::uint32_t, const Tileset*>& by_first_gid, std::uint32_t gid);

// Throws InputError, naming the file and line.
TileMap read_tile_map(const Node& root, const LevelOptions& options);

}  // namespace droveway::tiled
