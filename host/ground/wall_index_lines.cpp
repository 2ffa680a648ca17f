// The host's is_line_clear. Smoothing a route is mostly this, so it does what suits a CPU: it skips empty buckets by a
// map of bytes, and looks at four walls at a time.

#include "host/four.h"
#include "host/ground/wall_index.h"

namespace droveway {
namespace {

class Sweep {
 public:
  Sweep(Vec2 from, Vec2 to, float radius, Heeds heeds) : from_(from), to_(to), radius_(radius), heeds_(heeds) {}

  // The first of these that it hits, or null.
  [[gnu::always_inline]] const Wall* hit_among(const std::array<const Wall*, 4>& walls) {
    for (unsigned near = bits_of(may_hit(walls)); near != 0; near &= near - 1) {
      const Wall* wall = walls[std::countr_zero(near)];
      if (wall == cleared_ || !blocks(*wall, heeds_)) continue;
      if (sweep_hits(*wall, from_, to_, radius_)) return wall;
      cleared_ = wall;
    }
    return nullptr;
  }

 private:
  [[nodiscard, gnu::always_inline]] Marks may_hit(const std::array<const Wall*, 4>& walls) const {
    const auto ends_of = [](const Wall* wall) { return Four{wall->a.x, wall->a.y, wall->b.x, wall->b.y}; };
    const auto [ax, ay, bx, by] =
        transposed({ends_of(walls[0]), ends_of(walls[1]), ends_of(walls[2]), ends_of(walls[3])});
    const Four thickness{walls[0]->thickness, walls[1]->thickness, walls[2]->thickness, walls[3]->thickness};
    const Four margin = (thickness + radius_) * 1.001F;
    const Four a = line_.x * (ay - from_.y) - line_.y * (ax - from_.x);
    const Four b = line_.x * (by - from_.y) - line_.y * (bx - from_.x);
    const Four aside = greater(lesser(a, b), -greater(a, b)) - margin * slack_span_;
    const Four apart_x = greater(lesser(ax, bx) - high_.x, low_.x - greater(ax, bx));
    const Four apart_y = greater(lesser(ay, by) - high_.y, low_.y - greater(ay, by));
    return greater(aside, greater(apart_x, apart_y) - margin) <= 0;
  }

  Vec2 from_;
  Vec2 to_;
  float radius_;
  Heeds heeds_;
  Vec2 line_ = to_ - from_;
  float slack_span_ = 1.01F * length(line_);
  Vec2 low_{lesser(from_.x, to_.x), lesser(from_.y, to_.y)};
  Vec2 high_{greater(from_.x, to_.x), greater(from_.y, to_.y)};
  const Wall* cleared_ = nullptr;  // a long wall is in one bucket after another
};

}  // namespace

// It starts from the far end, where a line that is being stretched round a corner is most often stopped.
bool WallIndex::is_clear(Vec2 from, Vec2 to, float radius, Heeds heeds, LastHits* last) const {
  Sweep sweep(from, to, radius, heeds);
  if (last != nullptr && last->count > 0 && sweep.hit_among(last->walls) != nullptr) return false;

  const WallsView ground = view();
  const Cell start = grid_.cell_at(to);
  const Cell end = grid_.cell_at(from);
  int x = start.x >> kBucketShift;
  int y = start.y >> kBucketShift;
  const int end_x = end.x >> kBucketShift;
  const int end_y = end.y >> kBucketShift;
  const int east = end_x > x ? 1 : -1;
  const int north = end_y > y ? 1 : -1;
  // In fixed point: `lead` is below 0 if the line meets the bucket's side before its top or bottom.
  const Vec2 origin = grid_.in_cells(from);
  const Vec2 line = grid_.in_cells(to) - origin;
  constexpr float kScale = 1 << 14;
  const float across = std::abs(line.x) * kScale;
  const float up = std::abs(line.y) * kScale;
  const float to_side =
      static_cast<float>(east) * (static_cast<float>((x + std::max(east, 0)) * kBucketSide) - origin.x);
  const float to_top =
      static_cast<float>(north) * (static_cast<float>((y + std::max(north, 0)) * kBucketSide) - origin.y);
  auto lead = static_cast<std::int64_t>(std::clamp(double{to_side} * up - double{to_top} * across, -0x1p61, 0x1p61));
  const auto per_column = static_cast<std::int64_t>(kBucketSide * up);
  const auto per_row = static_cast<std::int64_t>(kBucketSide * across);

  const std::uint8_t within = nearness_of(radius);
  for (int left = std::abs(end_x - x) + std::abs(end_y - y); left >= 0; --left) {
    if (nearness_[y * bucket_columns_ + x] <= within) {
      const Range refs = ground.buckets[bucket_of(grid_, Cell{x * kBucketSide, y * kBucketSide})];
      const std::uint32_t past = refs.first + refs.count;
      const auto ref = [&](std::uint32_t at) { return ground.refs[std::min(at, past - 1)]; };
      const auto wall = [&](std::uint32_t at) { return &ground.walls[ref(at).wall]; };
      std::uint32_t row = refs.first;
      do {
        if (const Wall* hit = sweep.hit_among({wall(row), wall(row + 1), wall(row + 2), wall(row + 3)})) {
          if (last != nullptr) last->add(hit);
          return false;
        }
        row += 4;
      } while ((static_cast<int>(row < past) & static_cast<int>(ref(row).distance <= radius)) != 0);
    }
    // All ones for a step sideways. A branch here would be a toss of a coin.
    const int sideways = -(static_cast<int>(y == end_y) | (static_cast<int>(x != end_x) & static_cast<int>(lead < 0)));
    x += east & sideways;
    y += north & ~sideways;
    lead += ((per_column + per_row) & sideways) - per_row;
  }
  return true;
}

}  // namespace droveway
