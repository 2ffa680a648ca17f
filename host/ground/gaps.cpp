#include "host/ground/gaps.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/ground/ground.h"
#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

// All in cells.
constexpr float kWidestGap = 4.01F;
constexpr float kSight = 3;              // no wall that is farther from a cell's centre counts
constexpr float kFarthestAside = 0.71F;  // the middle line then has a point in every cell that it crosses
constexpr float kFarthestAhead = 1.25F;  // of the gap itself, so that the points lead out of it
constexpr float kClearOfCorner = 0.35F;
constexpr float kLeastAside = 1.0F / 32;

using Offset = std::array<std::int8_t, 2>;

// True if part of `other` stands before the wall's open side.
bool looks_at(const Wall& wall, const Wall& other) {
  const Vec2 along = wall.b - wall.a;
  const float least = std::min(cross(along, other.a - wall.a), cross(along, other.b - wall.a));
  return along == Vec2{} || other.thickness > 0 || least < 0;
}

// False for the walls of one convex obstacle, which is what most buckets have.
bool may_have_gap(const WallsView& ground, WallRefs near) {
  for (const WallRef* first = near.first; first != near.last; ++first) {
    const Wall& wall = ground.walls[first->wall];
    for (const WallRef* second = first + 1; second != near.last && wall.layers == 0; ++second) {
      const Wall& other = ground.walls[second->wall];
      if (other.layers == 0 && looks_at(wall, other) && looks_at(other, wall)) return true;
    }
  }
  return false;
}

class GapFinder {
 public:
  explicit GapFinder(const Ground& ground) : ground_(ground) {}

  [[nodiscard]] WallRefs walls_round(Cell cell) const { return walls_near(walls_, cell, kSight * cell_size_); }

  // Of those between two corners, the ones whose bucket may have a gap.
  template <class Visit>
  void for_cells_near_gaps(Cell from, Cell to, const Visit& visit) const {
    for (int top = from.y & -kBucketSide; top <= to.y; top += kBucketSide) {
      for (int left = from.x & -kBucketSide; left <= to.x; left += kBucketSide) {
        if (!may_have_gap(walls_, walls_round({left, top}))) continue;
        for (int y = std::max(top, from.y); y <= std::min(top + kBucketSide - 1, to.y); ++y) {
          for (int x = std::max(left, from.x); x <= std::min(left + kBucketSide - 1, to.x); ++x) visit(Cell{x, y});
        }
      }
    }
  }

  [[nodiscard]] Vec2 point_of(Cell cell, Offset offset) const {
    const Vec2 steps{static_cast<float>(offset[0]), static_cast<float>(offset[1])};
    return ground_.grid().centre(cell) + steps * (1 / GapTile::kStepsPerCell) * cell_size_;
  }

  // Of a walk near a cell, as far as half the widest gap.
  [[nodiscard]] float room_along(Cell cell, Vec2 from, Vec2 to) const {
    const float height = ground_.heights().tread(cell).height;
    float room = kWidestGap / 2 * cell_size_;
    for (const WallRef& ref : walls_round(cell)) {
      const Wall& wall = walls_.walls[ref.wall];
      if (ref.distance >= room + cell_size_ || !blocks(wall, {kAllLayers, height})) continue;
      room = std::min(room, root(distance_squared_between_segments(from, to, wall.a, wall.b)) - wall.thickness);
    }
    return room;
  }

  // The clearance from one cell's gap point to the next's, or 0 if their centres do as well.
  [[nodiscard]] Size squeeze_between(Cell a, Offset in_a, Cell b, Offset in_b) const {
    const Vec2 start = point_of(a, in_a);
    const Vec2 end = point_of(b, in_b);
    const float room = std::min(room_along(a, start, end), room_along(b, start, end));
    const float by_centres = room_along(a, ground_.grid().centre(a), ground_.grid().centre(b));
    return room > by_centres || ground_.is_solid(ground_.heights().centre(a)) ? clearance_of(room, cell_size_) : 0;
  }

  [[nodiscard]] Offset find(Cell cell) {
    const Spot centre = ground_.heights().centre(cell);
    find_nearest_walls(cell, centre);
    Vec2 best;
    Vec2 outward;
    float narrowest = kWidestGap * cell_size_;
    for (int first = 0; first < count_; ++first) {
      for (int second = first + 1; second < count_; ++second) {
        const Near& a = nearest_[first];
        const Near& b = nearest_[second];
        const Vec2 between = b.foot - a.foot;
        if (b.distance - a.distance > 2 * kFarthestAside * cell_size_) break;
        if (!faces(*a.wall, b.foot) || !faces(*b.wall, a.foot)) continue;
        const float span = length(between);
        const float width = span - a.wall->thickness - b.wall->thickness;
        if (width <= kWallSlop || width >= narrowest) continue;
        const Vec2 across = between * (1 / span);
        const Vec2 middle = a.foot + across * (a.wall->thickness + width / 2);
        const float aside = dot(middle - centre, across) / cell_size_;
        if (std::abs(aside) > kFarthestAside ||
            std::abs(cross(across, middle - centre)) > kFarthestAhead * cell_size_ || !is_gap(middle, width))
          continue;
        narrowest = width;
        best = std::abs(aside) < kLeastAside ? Vec2{} : across * aside;
        outward = left_of(across) * (cross(across, centre - middle) < 0 ? -1.0F : 1.0F);
      }
    }
    if (best == Vec2{}) return {};
    // The walk to the nearest point of the middle line may graze a corner, where one a little farther out does not.
    for (const Vec2 offset : {best, best + outward * kClearOfCorner}) {
      const Offset rounded{static_cast<std::int8_t>(std::lround(offset.x * GapTile::kStepsPerCell)),
                           static_cast<std::int8_t>(std::lround(offset.y * GapTile::kStepsPerCell))};
      if (is_joined(cell, centre, point_of(cell, rounded))) return rounded;
    }
    return {};
  }

 private:
  struct Near {
    float distance = 0;
    Vec2 foot;  // its nearest point
    const Wall* wall = nullptr;
  };

  // Enough for the three sides of a wall's end, on both hands.
  static constexpr int kMostWalls = 6;

  void find_nearest_walls(Cell cell, Spot centre) {
    count_ = 0;
    const float farthest = (kWidestGap / 2 + kFarthestAside) * cell_size_;
    for (const WallRef& ref : walls_round(cell)) {
      if (count_ == kMostWalls && ref.distance > nearest_.back().distance) break;
      const Wall& wall = walls_.walls[ref.wall];
      if (!blocks(wall, {0, centre.z})) continue;
      const Vec2 foot = nearest_on_segment(centre, wall.a, wall.b);
      const float distance = length(foot - centre) - wall.thickness;
      if (distance > farthest || (count_ == kMostWalls && distance >= nearest_.back().distance)) continue;
      int place = count_ < kMostWalls ? count_++ : count_ - 1;
      for (; place > 0 && nearest_[place - 1].distance > distance; --place) nearest_[place] = nearest_[place - 1];
      nearest_[place] = {distance, foot, &wall};
    }
  }

  // False across a corner, or where something else stands between the two walls.
  [[nodiscard]] bool is_gap(Vec2 middle, float width) const {
    return std::all_of(nearest_.begin(), nearest_.begin() + count_,
                       [&](const Near& near) { return distance_to_wall(*near.wall, middle) >= 0.45F * width; });
  }

  // True if the point is on open ground, and whoever fits at both it and the centre can walk between them.
  [[nodiscard]] bool is_joined(Cell cell, Spot centre, Vec2 point) const {
    if (!ground_.heights().tread(cell).is_there || ground_.is_solid({point, centre.z})) return false;
    if (ground_.is_solid(centre)) return true;
    const float least = std::min(room_along(cell, centre, centre), room_along(cell, point, point));
    return room_along(cell, centre, point) >= least - kWallSlop / 2;
  }

  const Ground& ground_;
  WallsView walls_ = ground_.walls().view();
  float cell_size_ = ground_.grid().cell_size;
  std::array<Near, kMostWalls> nearest_;
  int count_ = 0;
};

}  // namespace

void measure_gaps(const Ground& ground, int tile, const Box& within, TileClearance& clearance) {
  const Grid& grid = ground.grid();
  const Cell first = grid.first_cell(tile);
  const Cell low{std::max(grid.cell_at(within.min).x, first.x), std::max(grid.cell_at(within.min).y, first.y)};
  const Cell high{std::min(grid.cell_at(within.max).x, first.x + kTileSide - 1),
                  std::min(grid.cell_at(within.max).y, first.y + kTileSide - 1)};
  std::erase_if(clearance.squeezes, [&](const Squeeze& squeeze) {
    const Cell cell = first + local_cell(squeeze.cell);
    return cell.x >= low.x && cell.x <= high.x && cell.y >= low.y && cell.y <= high.y;
  });

  // A step out of these cells needs the point beyond it too.
  GapFinder finder(ground);
  std::array<Offset, kRimmedCells> offsets{};
  const auto offset_at = [&](Cell cell) -> Offset& {
    return offsets[rimmed_index({cell.x - first.x, cell.y - first.y})];
  };
  const Cell from{std::max(low.x - 1, 0), std::max(low.y - 1, 0)};
  const Cell to{std::min(high.x + 1, grid.columns - 1), std::min(high.y + 1, grid.rows - 1)};
  bool has_any = false;
  finder.for_cells_near_gaps(from, to, [&](Cell cell) {
    offset_at(cell) = finder.find(on_floor(cell, first.floor));
    has_any = has_any || offset_at(cell) != Offset{};
  });
  if (!has_any && !clearance.gaps) return;

  if (!clearance.gaps) clearance.gaps = std::make_unique<GapTile>();
  for_cells_in(grid, tile, within, [&](Cell cell) {
    std::ranges::copy(offset_at(cell), clearance.gaps->offsets[local_index(cell)]);
    for (int step = 0; step < kSteps; step += 2) {
      const Cell next = cell + step_offset(step);
      if (!grid.contains(next) || (offset_at(cell) == Offset{} && offset_at(next) == Offset{}) ||
          ground.heights().beyond(cell, step) != next)
        continue;
      // Both ends must come to the same verdict, to the last bit.
      const auto [a, b] = step < kSteps / 2 ? std::pair(cell, next) : std::pair(next, cell);
      if (const Size size = finder.squeeze_between(a, offset_at(a), b, offset_at(b)); size > 0)
        clearance.squeezes.push_back(
            {static_cast<std::uint16_t>(local_index(cell)), static_cast<std::uint8_t>(step), size});
    }
  });
}

}  // namespace droveway
