#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "host/ground/tile_set.h"
#include "host/row_pool.h"
#include "kernels/backend.h"
#include "kernels/stages/walls.h"

namespace droveway {

// The walls that stopped the last few lines. The next line most often meets one of them. An edit spoils it.
struct LastHits {
  void add(const Wall* wall) {
    if (count == 0) walls.fill(wall);
    walls[count++ % walls.size()] = wall;
  }

  std::array<const Wall*, 4> walls{};
  std::size_t count = 0;
};

// Keeps the tables of walls, and for each bucket of cells the list of walls within `reach` of it.
class WallIndex {
 public:
  WallIndex(const Grid& grid, Tables& tables);

  Range add(std::span<const Wall> walls);
  void remove(Range walls);

  // Growing the reach relists every bucket.
  void extend_reach(float reach);
  // The lists shrink over the next calls of `trim`, a few tiles in each.
  void shorten_reach(float reach);
  void trim();
  [[nodiscard]] float reach() const { return reach_; }

  // Relists the buckets that edits have touched. The queries below need it.
  void update();

  [[nodiscard]] WallsView view() const;
  // True if a disc can slide from one point to the other. `radius` must be within the reach.
  [[nodiscard]] bool is_clear(Vec2 from, Vec2 to, float radius, Heeds heeds, LastHits* last = nullptr) const;

  // Visits every wall within `radius` of a point, and some others, some more than once, until `visit` returns false.
  // Returns false if it did. Beyond the reach it is slower, and has no set order.
  template <class Visit>
  bool for_walls_round(Vec2 point, float radius, const Visit& visit) const {
    if (radius <= reach_) {
      return std::ranges::all_of(walls_near(view(), point, radius),
                                 [&](const WallRef& ref) { return visit(tables_.walls[ref.wall]); });
    }
    bool goes_on = true;
    for_tiles_in(grid_, {point - Vec2{radius, radius}, point + Vec2{radius, radius}}, [&](int tile) {
      goes_on = goes_on &&
                std::ranges::all_of(tile_walls_[tile], [&](std::uint32_t row) { return visit(tables_.walls[row]); });
    });
    return goes_on;
  }

 private:
  static constexpr std::uint8_t kNoWall = 255;  // as a nearness

  template <class Visit>
  void for_tiles_near(const Wall& wall, float reach, const Visit& visit) const;
  void list_wall(std::uint32_t row);
  void list_buckets(int tile);
  // A distance in sixteenths of a cell, rounded down.
  [[nodiscard]] std::uint8_t nearness_of(float distance) const {
    return static_cast<std::uint8_t>(std::clamp(distance * (16 / grid_.cell_size), 0.0F, kNoWall - 1.0F));
  }

  struct Entry {
    int bucket;
    WallRef ref;
  };

  Grid whole_grid_;
  Grid grid_;  // of one floor, since all share the buckets
  Tables& tables_;
  float reach_;
  RowPool wall_rows_;
  RowPool ref_rows_;
  std::vector<float> listed_within_;                    // by wall: the reach when it was listed, or 0 for a spare row
  std::vector<std::vector<std::uint32_t>> tile_walls_;  // by tile
  std::vector<Range> tile_refs_;                        // by tile
  int bucket_columns_;
  std::vector<std::uint8_t> nearness_;  // of each bucket's nearest wall, row by row across the map
  TileSet stale_;
  int untrimmed_ = 0;  // the tiles before this one may list walls beyond the reach
  std::vector<Entry> entries_;
};

}  // namespace droveway
