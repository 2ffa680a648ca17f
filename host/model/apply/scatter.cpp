#include "host/model/apply/scatter.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "host/air/air_goal.h"
#include "host/input_error.h"
#include "host/model/agent_rows.h"
#include "host/shape_math.h"
#include "kernels/check_in.h"
#include "kernels/core/hash.h"

namespace droveway {
namespace {

constexpr int kMissesInARow = 2000;

// The standard library's distributions differ between implementations, and a scene must not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(mix(seed, std::uint64_t{0})) {}
  std::uint64_t next() { return mix(seed_, ++draws_); }
  float between(float low, float high) { return low + (high - low) * (static_cast<float>(next() >> 40U) * 0x1p-24F); }

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
};

// Discs that a new centre must stay out of, hashed by the squares that they cover.
class TakenGround {
 public:
  TakenGround(std::span<const Circle> discs, std::size_t room, float least_square)
      : heads_(std::bit_ceil(2 * (discs.size() + room)), kNone) {
    float square = least_square;
    for (const Circle& disc : discs) square = std::max(square, disc.radius);
    per_metre_ = 1 / square;
    for (const Circle& disc : discs) add(disc);
  }

  void add(const Circle& disc) {
    const auto [low, high] = bounds_of(disc);
    for (std::int64_t y = square_of(low.y); y <= square_of(high.y); ++y) {
      for (std::int64_t x = square_of(low.x); x <= square_of(high.x); ++x) {
        std::uint32_t& head = heads_[bucket_of(x, y)];
        links_.push_back({static_cast<std::uint32_t>(discs_.size()), head});
        head = static_cast<std::uint32_t>(links_.size() - 1);
      }
    }
    discs_.push_back(disc);
  }

  [[nodiscard]] bool covers(Vec2 point) const {
    for (auto link = heads_[bucket_of(square_of(point.x), square_of(point.y))]; link != kNone;
         link = links_[link].next) {
      const Circle& disc = discs_[links_[link].disc];
      if (length_squared(point - disc.center) < disc.radius * disc.radius) return true;
    }
    return false;
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;

  struct Link {
    std::uint32_t disc;
    std::uint32_t next;
  };

  [[nodiscard]] std::int64_t square_of(float value) const {
    return static_cast<std::int64_t>(std::floor(value * per_metre_));
  }
  [[nodiscard]] std::size_t bucket_of(std::int64_t x, std::int64_t y) const {
    return (mix(0, static_cast<std::uint64_t>(y)) + static_cast<std::uint64_t>(x)) & (heads_.size() - 1);
  }

  std::vector<std::uint32_t> heads_;
  std::vector<Link> links_;
  std::vector<Circle> discs_;
  float per_metre_ = 1;
};

struct Placer {
  const Scatter& scatter;
  float radius;
  std::uint32_t heeds;
  const Ground& ground;
  Box box;
  Band band;
  std::vector<Circle> agents;  // widened by `radius`

  [[nodiscard]] Spot land(Vec2 point) const { return ground.heights().land_in(point, band); }

  [[nodiscard]] bool is_free(Spot point, const TakenGround& taken) const {
    return contains(scatter.area, point) &&
           band.holds(ground.heights().tread(ground.heights().cell_at(point)).height) && !taken.covers(point) &&
           ground.fits(point, radius, heeds);
  }

  // Looks natural, but fills little more than two fifths of the ground.
  [[nodiscard]] std::vector<Spot> throw_darts() const {
    Random random(scatter.seed);
    TakenGround taken(agents, scatter.count, 4 * radius);
    std::vector<Spot> places;
    for (int misses = 0; places.size() < scatter.count && misses < kMissesInARow; ++misses) {
      const Spot point = land({random.between(box.min.x, box.max.x), random.between(box.min.y, box.max.y)});
      check_in();
      if (!is_free(point, taken)) continue;
      taken.add({point, 2 * radius});
      places.push_back(point);
      misses = 0;
    }
    return places;
  }

  // The stretches of a row of cells, from x to x, that are not wholly in a solid or outside the area.
  [[nodiscard]] std::vector<std::pair<float, float>> stretches_in(int row) const {
    const Grid& grid = ground.grid();
    const float half = grid.cell_size / 2;
    const float to_corner = 1.42F * half;
    std::vector<std::pair<float, float>> stretches;
    for (int column = grid.cell_at(box.min).x, last = -2; column <= grid.cell_at(box.max).x; ++column) {
      const Spot centre = land(grid.centre({column, row}));
      const bool is_buried =
          ground.is_solid(centre, heeds) && ground.walls().is_clear(centre, centre, to_corner, {heeds, centre.z});
      if (is_buried || length(nearest_in(scatter.area, centre) - centre) > to_corner) continue;
      if (std::exchange(last, column) != column - 1) stretches.emplace_back(centre.x - half, 0);
      stretches.back().second = centre.x + half;
    }
    return stretches;
  }

  // A seeded choice among the points of the tightest packing.
  [[nodiscard]] std::vector<Spot> pack() const {
    constexpr std::int64_t kMostPoints = 1 << 26;
    const float spacing = 2.01F * radius;
    const float row_spacing = spacing * 0.8661F;
    const auto columns = static_cast<std::int64_t>((box.max.x - box.min.x) / spacing) + 1;
    const auto rows = static_cast<std::int64_t>((box.max.y - box.min.y) / row_spacing) + 1;
    const TakenGround taken(agents, 1, 4 * radius);
    std::vector<Spot> places;
    std::vector<std::pair<float, float>> stretches;
    for (std::int64_t row = 0, row_of_cells = -1; row < rows && row * columns < kMostPoints; ++row) {
      check_in();
      const Vec2 first = box.min + Vec2{row % 2 == 1 ? spacing / 2 : 0, static_cast<float>(row) * row_spacing};
      if (const int under = ground.grid().cell_at(first).y; std::exchange(row_of_cells, under) != under)
        stretches = stretches_in(under);
      for (const auto& [low, high] : stretches) {
        const auto column_at = [&](float x) {
          return std::clamp(static_cast<std::int64_t>(std::ceil((x - first.x) / spacing)), std::int64_t{0}, columns);
        };
        for (std::int64_t column = column_at(low); column < column_at(high); ++column) {
          const Spot point = land(first + Vec2{static_cast<float>(column) * spacing, 0});
          if (is_free(point, taken)) places.push_back(point);
        }
      }
    }
    Random random(scatter.seed);
    const std::size_t count = std::min<std::size_t>(scatter.count, places.size());
    for (std::size_t i = 0; i < count; ++i) std::swap(places[i], places[i + random.next() % (places.size() - i)]);
    places.resize(count);
    return places;
  }
};

// Balls that a new centre must stay out of, hashed by the cubes that hold their middles.
class TakenAir {
 public:
  explicit TakenAir(float largest) : per_metre_(1 / largest) {}

  void add(Vec3 centre, float radius) { balls_.emplace(key_of(centre, 13), std::pair(centre, radius)); }

  [[nodiscard]] bool covers(Vec3 point) const {
    for (int around = 0; around < 27; ++around) {
      for (auto [ball, end] = balls_.equal_range(key_of(point, around)); ball != end; ++ball) {
        if (length(ball->second.first - point) < ball->second.second) return true;
      }
    }
    return false;
  }

 private:
  // Of one of the 27 cubes round a point; 13 is its own.
  [[nodiscard]] std::uint64_t key_of(Vec3 point, int around) const {
    const auto along = [&](float value, int offset) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(value * per_metre_)) + offset);
    };
    return mix(mix(mix(0, along(point.x, around % 3)), along(point.y, around / 3 % 3)), along(point.z, around / 9));
  }

  float per_metre_;
  std::unordered_multimap<std::uint64_t, std::pair<Vec3, float>> balls_;
};

void check_count(std::size_t found, const Scatter& scatter, float radius) {
  if (found >= scatter.count) return;
  throw InputError(Refusal::kNoRoom, fmt::format("spawn.scatter.area has room for {} agents of radius {}, not {}",
                                                 found, radius, scatter.count));
}

}  // namespace

std::vector<Vec3> scatter_in_air(const Scatter& scatter, const Octree& tree, const Tables& tables,
                                 std::span<const Flyer> flyers) {
  const Zone area = air_zone(scatter.area, scatter.z);
  const float bulge = area.is_sphere ? std::get<Circle>(scatter.area).radius : 0;
  const auto [low, high] = bounds_of(scatter.area);
  const Box3 box =
      intersection({raised(low, area.band.low - bulge), raised(high, area.band.high + bulge)}, tree.bounds());
  float largest = tree.radius();
  for (const Flyer& flyer : flyers) largest = std::max(largest, tables.traits[flyer.agent].radius);
  TakenAir taken(largest + tree.radius());
  for (const Flyer& flyer : flyers)
    taken.add(place_in_air(tables, flyer.agent), tables.traits[flyer.agent].radius + tree.radius());

  Random random(scatter.seed);
  std::vector<Vec3> places;
  for (int misses = 0; places.size() < scatter.count && misses < kMissesInARow && !is_empty(box); ++misses) {
    const Vec3 point{random.between(box.min.x, box.max.x), random.between(box.min.y, box.max.y),
                     random.between(box.min.z, box.max.z)};
    if (!(nearest_in(area, point) == point) || taken.covers(point) || !tree.is_clear(point, point)) continue;
    taken.add(places.emplace_back(point), 2 * tree.radius());
    misses = 0;
  }
  check_count(places.size(), scatter, tree.radius());
  return places;
}

std::vector<Spot> scatter_places(const Scatter& scatter, float radius, std::uint32_t heeds, const Ground& ground,
                                 const Tables& tables, std::span<const Handle> nearby) {
  Placer placer{scatter,
                radius,
                heeds,
                ground,
                intersection(bounds_of(scatter.area), widened(ground.bounds(), -radius)),
                ground.heights().zone_of(scatter.area, scatter.z.base).band,
                {}};
  std::vector<Spot> places;
  if (placer.box.min.x <= placer.box.max.x && placer.box.min.y <= placer.box.max.y) {
    for (const Handle handle : nearby) {
      const Circle disc{tables.states[handle].position, tables.traits[handle].radius + radius};
      if (tables.traits[handle].flies || distance_between(bounds_of(disc), placer.box) > 0) continue;
      const Spot spot = ground.heights().spot_of(tables.states[handle]);
      if (ground.heights().is_same_floor(spot.z, placer.land(spot).z)) placer.agents.push_back(disc);
    }
    places = placer.throw_darts();
    if (places.size() < scatter.count) places = placer.pack();
  }
  check_count(places.size(), scatter, radius);
  return places;
}

}  // namespace droveway
