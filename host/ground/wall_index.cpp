#include "host/ground/wall_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "host/shape_math.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

constexpr float kLeastReachCells = 4;
constexpr float kReachGrowth = 1.5F;  // so that ever larger agents relist only a few times

Box bounds_of_wall(const Wall& wall) {
  return widened(Box{{std::min(wall.a.x, wall.b.x), std::min(wall.a.y, wall.b.y)},
                     {std::max(wall.a.x, wall.b.x), std::max(wall.a.y, wall.b.y)}},
                 wall.thickness);
}

// Never more than the true distance, rounding included, and all but exact for a wall along an axis.
float least_distance(const Wall& wall, const Box& bounds, const Box& box) {
  constexpr float kRounding = 0.01F;
  const float by_centre = distance_to_wall(wall, (box.min + box.max) * 0.5F) - length(box.max - box.min) / 2;
  return std::max(by_centre, distance_between(bounds, box)) - kRounding;
}

float least_distance(const Wall& wall, const Box& box) { return least_distance(wall, bounds_of_wall(wall), box); }

Grid one_floor_of(Grid grid) {
  grid.floors = 1;
  return grid;
}

}  // namespace

WallIndex::WallIndex(const Grid& grid, Tables& tables)
    : whole_grid_(grid),
      grid_(one_floor_of(grid)),
      tables_(tables),
      reach_(kLeastReachCells * grid.cell_size),
      tile_walls_(grid_.tile_count()),
      tile_refs_(grid_.tile_count()),
      bucket_columns_(grid_.tile_columns * kBucketsPerSide),
      nearness_(static_cast<std::size_t>(grid_.tile_count()) * kTileBuckets, kNoWall),
      stale_(grid_) {
  stale_.add_all();
}

template <class Visit>
void WallIndex::for_tiles_near(const Wall& wall, float reach, const Visit& visit) const {
  for_tiles_in(grid_, widened(bounds_of_wall(wall), reach), [&](int tile) {
    if (least_distance(wall, box_of_tile(grid_, tile)) <= reach) visit(tile);
  });
}

void WallIndex::list_wall(std::uint32_t row) {
  listed_within_[row] = reach_;
  for_tiles_near(tables_.walls[row], reach_, [&](int tile) {
    tile_walls_[tile].push_back(row);
    stale_.add(tile);
  });
}

Range WallIndex::add(std::span<const Wall> walls) {
  const Range rows = wall_rows_.take(static_cast<std::uint32_t>(walls.size()));
  std::ranges::copy(walls, tables_.walls.edit(rows).begin());
  listed_within_.resize(tables_.walls.size());
  for (std::uint32_t row = rows.first; row < rows.first + rows.count; ++row) list_wall(row);
  return rows;
}

void WallIndex::remove(Range walls) {
  for (std::uint32_t row = walls.first; row < walls.first + walls.count; ++row) {
    for_tiles_near(tables_.walls[row], std::exchange(listed_within_[row], 0), [&](int tile) {
      if (std::erase(tile_walls_[tile], row) > 0) stale_.add(tile);
    });
  }
  wall_rows_.give_back(walls);
}

void WallIndex::extend_reach(float reach) {
  if (reach <= reach_) return;
  reach_ = std::max(reach, reach_ * kReachGrowth);
  untrimmed_ = 0;
  for (std::vector<std::uint32_t>& walls : tile_walls_) walls.clear();
  for (std::uint32_t row = 0; row < listed_within_.size(); ++row) {
    if (listed_within_[row] > 0) list_wall(row);
  }
}

void WallIndex::shorten_reach(float reach) {
  reach = std::max(reach, kLeastReachCells * grid_.cell_size);
  if (reach * kReachGrowth >= reach_) return;
  reach_ = reach;
  untrimmed_ = grid_.tile_count();
}

void WallIndex::trim() {
  constexpr std::size_t kWallsPerCall = 256;
  for (std::size_t looked = 0; untrimmed_ > 0 && looked < kWallsPerCall;) {
    const int tile = --untrimmed_;
    looked += tile_walls_[tile].size() + 1;
    const auto is_far = [&](std::uint32_t row) {
      return least_distance(tables_.walls[row], box_of_tile(grid_, tile)) > reach_;
    };
    if (!tile_walls_[tile].empty()) stale_.add(tile);
    std::erase_if(tile_walls_[tile], is_far);
    tile_walls_[tile].shrink_to_fit();
  }
}

void WallIndex::update() {
  for (const int tile : stale_.tiles()) {
    check_in();
    const Uninterrupted whole;
    list_buckets(tile);
  }
  stale_.clear();
}

void WallIndex::list_buckets(int tile) {
  const Cell first = grid_.first_cell(tile);
  const auto bucket_at = [&](Vec2 point) {
    const Cell cell = grid_.cell_at(point);
    return Cell{std::clamp(cell.x - first.x, 0, kTileSide - 1) / kBucketSide,
                std::clamp(cell.y - first.y, 0, kTileSide - 1) / kBucketSide};
  };
  entries_.clear();
  for (const std::uint32_t row : tile_walls_[tile]) {
    const Wall& wall = tables_.walls[row];
    const Box bounds = bounds_of_wall(wall);
    const Box around = widened(bounds, reach_);
    const Cell low = bucket_at(around.min);
    const Cell high = bucket_at(around.max);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const Box bucket = box_of_cells(grid_, first + Cell{x * kBucketSide, y * kBucketSide}, kBucketSide);
        const float distance = least_distance(wall, bounds, bucket);
        if (distance <= reach_) entries_.push_back({y * kBucketsPerSide + x, {distance, row}});
      }
    }
  }
  // Ties go by what a wall is, not by its row, so that the order of past edits leaves no trace.
  std::ranges::sort(entries_, [&](const Entry& a, const Entry& b) {
    if (a.bucket != b.bucket) return a.bucket < b.bucket;
    if (a.ref.distance != b.ref.distance) return a.ref.distance < b.ref.distance;
    using Words = std::array<std::uint32_t, sizeof(Wall) / 4>;
    return std::bit_cast<Words>(tables_.walls[a.ref.wall]) < std::bit_cast<Words>(tables_.walls[b.ref.wall]);
  });

  ref_rows_.give_back(tile_refs_[tile]);
  const Range rows = tile_refs_[tile] = ref_rows_.take(static_cast<std::uint32_t>(entries_.size()));
  const std::span<WallRef> refs = tables_.wall_refs.edit(rows);
  const std::span<Range> buckets =
      tables_.wall_buckets.edit({static_cast<std::uint32_t>(tile) * kTileBuckets, kTileBuckets});
  std::ranges::fill(buckets, Range{});
  for (std::uint32_t index = 0; index < rows.count; ++index) {
    refs[index] = entries_[index].ref;
    Range& bucket = buckets[entries_[index].bucket];
    if (bucket.count++ == 0) bucket.first = rows.first + index;
  }
  for (int place = 0; place < kTileBuckets; ++place) {
    const int x = first.x / kBucketSide + place % kBucketsPerSide;
    const int y = first.y / kBucketSide + place / kBucketsPerSide;
    nearness_[y * bucket_columns_ + x] =
        buckets[place].count > 0 ? nearness_of(tables_.wall_refs[buckets[place].first].distance) : kNoWall;
  }
}

WallsView WallIndex::view() const {
  return {whole_grid_, tables_.walls.data(), tables_.wall_refs.data(), tables_.wall_buckets.data()};
}

}  // namespace droveway
