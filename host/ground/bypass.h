#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/ground/clearance.h"
#include "host/ground/tile_set.h"

namespace droveway {

class Ground;

// Tells whether a jam has a way round it. Keeps its memory between searches.
class BypassSearch {
 public:
  explicit BypassSearch(const Grid& grid) : tiles_(grid) {}

  // True if all the open ground beside the jam is joined by walks that avoid it and stay within `reach` steps of it.
  // Pockets much smaller than the jam do not count. Takes the cells that it visits off `budget`.
  bool has_bypass(const Ground& ground, Size size, std::span<const Cell> jam, int reach, std::int64_t& budget);

 private:
  // Ground reached from one cell beside the jam. Floods merge where they meet.
  struct Flood {
    int parent;
    int cells = 0;
    int waiting = 0;
  };

  struct Visit {
    Cell cell;
    int steps;
  };

  int& flood_at(const Grid& grid, Cell cell);
  Flood& root_of(int flood);
  void reach_cell(const Grid& grid, const Visit& visit, Flood& flood);

  TileSet tiles_;
  std::vector<int> flood_of_;  // by the tile's place in tiles_, then by cell
  std::vector<Flood> floods_;
  std::vector<Visit> queue_;
  int sides_ = 0;
};

}  // namespace droveway
