#pragma once

#include <span>
#include <vector>

#include "host/ground/tile_set.h"
#include "host/row_pool.h"
#include "kernels/backend.h"
#include "kernels/stages/tick_view.h"

namespace droveway {

// Keeps the tables of walls, and for each bucket of cells the list of walls within `reach` of it.
class WallIndex {
 public:
  WallIndex(const Grid& grid, Tables& tables);

  Range add(std::span<const Wall> walls);
  void remove(Range walls);

  // The reach only grows. Growing it relists every bucket.
  void extend_reach(float reach);

  // Relists the buckets that edits have touched. The queries below need it.
  void update();

  [[nodiscard]] WallsView view() const;
  // True if a disc can slide from one point to the other. `radius` must be within the reach.
  [[nodiscard]] bool is_clear(Vec2 from, Vec2 to, float radius, Heeds heeds) const;

 private:
  template <class Visit>
  void for_tiles_near(const Wall& wall, const Visit& visit) const;
  void list_buckets(int tile);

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
  std::vector<bool> in_use_;                            // by wall
  std::vector<std::vector<std::uint32_t>> tile_walls_;  // by tile
  std::vector<Range> tile_refs_;                        // by tile
  TileSet stale_;
  std::vector<Entry> entries_;
};

}  // namespace droveway
