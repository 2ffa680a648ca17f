#include <Recast.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "host/input_error.h"
#include "host/levels/surfaces.h"
#include "host/limits.h"
#include "kernels/check_in.h"
#include "kernels/core/grid.h"

namespace droveway::meshes {
namespace {

// One ring of cells shows where the drops are. Recast heaps all that lies before a heightfield into its first.
constexpr int kBorder = 2;
constexpr int kSide = Surfaces::kSide;
constexpr int kPaddedSide = kSide + 2 * kBorder;
constexpr int kBand = 8000;  // levels; Recast's spans have 13 bits
constexpr unsigned char kSteepArea = 1;
constexpr unsigned char kDownArea = 2;  // the greater is kept where spans merge

// Both ends are included.
struct Reach {
  int first;
  int last;
  [[nodiscard]] int count() const { return std::max(0, last - first + 1); }
};

// The blocks of `size` that a face comes within `margin` of, along one axis.
Reach reach_of(const Face& face, int axis, float margin, int size, int blocks) {
  const auto [low, high] = std::minmax({face.corners[0][axis], face.corners[1][axis], face.corners[2][axis]});
  const auto block = [&](float at) {
    return static_cast<int>(std::clamp(std::floor(at / static_cast<float>(size)), -1.0F, static_cast<float>(blocks)));
  };
  return {std::max(block(low - margin), 0), std::min(block(high + margin), blocks - 1)};
}

Reach bands_of(const Face& face, const Space& space) { return reach_of(face, 2, 0, kBand, space.top / kBand + 1); }

Vec2 flat(const std::array<float, 3>& corner) { return {corner[0], corner[1]}; }

// Roughly how many cells Recast will clip the face to.
double work_of(const Face& face, const Surfaces& surfaces) {
  const Space& space = surfaces.space;
  const double wide = reach_of(face, 0, 1, 1, space.columns).count();
  const double deep = reach_of(face, 1, 1, 1, space.rows).count();
  const double tiles = reach_of(face, 0, 1, kSide, surfaces.tile_columns()).count() *
                       reach_of(face, 1, 1, kSide, surfaces.tile_rows()).count();
  const Vec2 first = flat(face.corners[0]);
  const double area = std::abs(cross(flat(face.corners[1]) - first, flat(face.corners[2]) - first)) / 2;
  return (std::min(wide * deep, area) + tiles * std::min<double>(wide + deep, kSide)) * bands_of(face, space).count();
}

std::vector<std::vector<std::uint32_t>> faces_by_tile(std::span<const Face> faces, const Surfaces& surfaces) {
  double work = 0;
  for (const Face& face : faces) work += work_of(face, surfaces);
  if (work > limits::kMeshCoverage) {
    throw InputError(Refusal::kOverLimit,
                     fmt::format("the triangles cover about {:.0f} cells between them, and the limit is {}; use a "
                                 "larger cell_size or a simpler mesh",
                                 work, limits::kMeshCoverage));
  }
  std::vector<std::vector<std::uint32_t>> tiles(surfaces.tile_columns() * surfaces.tile_rows());
  for (std::uint32_t index = 0; index < faces.size(); ++index) {
    if (bands_of(faces[index], surfaces.space).count() == 0) continue;
    const Reach across = reach_of(faces[index], 0, 1, kSide, surfaces.tile_columns());
    const Reach along = reach_of(faces[index], 1, 1, kSide, surfaces.tile_rows());
    for (int y = along.first; y <= along.last; ++y) {
      for (int x = across.first; x <= across.last; ++x) tiles[y * surfaces.tile_columns() + x].push_back(index);
    }
  }
  return tiles;
}

// The levels that some faces fill in a cell. Both ends are included.
struct Span {
  int low;
  int high;
  bool faces_down;
};

// Ground is rasterised apart from all else, because Recast's own merging depends on the order of the triangles.
struct Column {
  std::vector<Span> ground;  // each from the lowest
  std::vector<Span> solid;
};

class TileRasteriser {
 public:
  TileRasteriser(std::span<const Face> faces, const Space& space) : faces_(faces), space_(space) {}

  // Appends the tile's cells, and returns the most surfaces in one.
  int add_tile(Cell corner, std::span<const std::uint32_t> listed, Surfaces& surfaces) {
    corner_ = corner;
    for (Column& column : columns_) {
      column.ground.clear();
      column.solid.clear();
    }
    for (int band = 0; band <= space_.top / kBand; ++band) {
      add_band(listed, band, true);
      add_band(listed, band, false);
    }
    for (int cell = 0; cell < kSide * kSide; ++cell) find_surfaces({cell % kSide, cell / kSide});
    for (const std::uint32_t index : listed) {
      if (faces_[index].facing == Facing::kGround) find_centres(faces_[index]);
    }

    std::uint32_t most = 0;
    for (const std::vector<Found>& cell : found_) {
      for (const Found& found : cell) {
        if (!found.overhangs) surfaces.all.push_back(found.surface);
      }
      const auto end = static_cast<std::uint32_t>(surfaces.all.size());
      most = std::max(most, end - surfaces.starts.back());
      surfaces.starts.push_back(end);
    }
    return static_cast<int>(most);
  }

 private:
  struct Found {
    Surface surface;
    bool overhangs;  // it is at a drop, and no ground is known to be under its centre
  };

  Column& column_at(Cell cell) { return columns_[(cell.y + kBorder) * kPaddedSide + cell.x + kBorder]; }

  void add_band(std::span<const std::uint32_t> listed, int band, bool is_ground) {
    // Recast's y is up.
    const std::array origin{static_cast<float>(corner_.x - kBorder), static_cast<float>(band * kBand),
                            static_cast<float>(corner_.y - kBorder)};
    corners_.clear();
    areas_.clear();
    for (const std::uint32_t index : listed) {
      const Face& face = faces_[index];
      const Reach bands = bands_of(face, space_);
      if ((face.facing == Facing::kGround) != is_ground || band < bands.first || band > bands.last) continue;
      for (const auto& [x, y, z] : face.corners) {
        corners_.insert(corners_.end(), {x - origin[0], z - origin[1], y - origin[2]});
      }
      areas_.push_back(face.facing == Facing::kDown ? kDownArea : kSteepArea);
    }
    if (areas_.empty()) return;

    const std::array<float, 3> low{};
    const std::array<float, 3> high{kPaddedSide, kBand, kPaddedSide};
    rcContext context(false);
    rcHeightfield field;
    if (!rcCreateHeightfield(&context, field, kPaddedSide, kPaddedSide, low.data(), high.data(), 1, 1) ||
        !rcRasterizeTriangles(&context, corners_.data(), areas_.data(), static_cast<int>(areas_.size()), field,
                              kBand)) {
      throw std::bad_alloc();
    }
    for (int cell = 0; cell < kPaddedSide * kPaddedSide; ++cell) {
      std::vector<Span>& spans = is_ground ? columns_[cell].ground : columns_[cell].solid;
      for (const rcSpan* given = field.spans[cell]; given != nullptr; given = given->next) {
        const Span span{band * kBand + given->smin, band * kBand + given->smax - 1, given->area == kDownArea};
        if (!spans.empty() && span.low <= spans.back().high + 1) {
          spans.back().high = std::max(spans.back().high, span.high);  // it was cut between two bands
        } else {
          spans.push_back(span);
        }
      }
    }
  }

  // The first that reaches above `level`, or null.
  static const Span* first_above(const std::vector<Span>& spans, int level) {
    const auto found = std::ranges::upper_bound(spans, level, {}, &Span::high);
    return found == spans.end() ? nullptr : &*found;
  }

  bool is_at_drop(Cell cell, int level) {
    const auto is_empty = [&](const std::vector<Span>& spans) {
      const Span* const span = first_above(spans, level - space_.step - 1);
      return span == nullptr || span->low >= level + space_.head_room;
    };
    for (const int step : {kEast, kNorth, kWest, kSouth}) {
      const Column& beside = column_at(cell + step_offset(step));
      if (is_empty(beside.ground) && is_empty(beside.solid)) return true;
    }
    return false;
  }

  void find_surfaces(Cell cell) {
    std::vector<Found>& found = found_[cell.y * kSide + cell.x];
    found.clear();
    if (corner_.x + cell.x >= space_.columns || corner_.y + cell.y >= space_.rows) return;
    const Column& column = column_at(cell);
    for (const Span& span : column.ground) {
      const int level = std::max((span.low + span.high + 1) / 2, span.high - space_.half_rise);
      const Span* const deck = first_above(column.ground, span.high);
      const Span* const solid = first_above(column.solid, span.high + space_.step);  // less is stepped over
      const Span* const roof = solid != nullptr && (deck == nullptr || solid->low < deck->low) ? solid : deck;
      if (roof != nullptr && roof->low < level + space_.head_room) continue;
      const bool at_drop = is_at_drop(cell, level);
      found.push_back({{static_cast<std::uint16_t>(level), at_drop, roof != nullptr && !roof->faces_down},
                       at_drop && !space_.keeps_every_touched_cell});
    }
  }

  // Recast fills every cell that a face touches, which would widen a ledge by up to a cell.
  void find_centres(const Face& face) {
    const Reach across = reach_of(face, 0, 0, 1, space_.columns);
    const Reach along = reach_of(face, 1, 0, 1, space_.rows);
    for (int y = std::max(along.first, corner_.y); y <= std::min(along.last, corner_.y + kSide - 1); ++y) {
      for (int x = std::max(across.first, corner_.x); x <= std::min(across.last, corner_.x + kSide - 1); ++x) {
        for (Found& found : found_[(y - corner_.y) * kSide + x - corner_.x]) {
          if (found.overhangs && is_under(face, {x, y}, found.surface.level)) found.overhangs = false;
        }
      }
    }
  }

  // The slack closes cracks between faces.
  [[nodiscard]] bool is_under(const Face& face, Cell cell, int level) const {
    constexpr float kSlack = 1.0F / 16;
    const Vec2 centre{static_cast<float>(cell.x) + 0.5F, static_cast<float>(cell.y) + 0.5F};
    float height = 0;
    float weights = 0;
    for (int i = 0; i < 3; ++i) {
      const Vec2 from = flat(face.corners[(i + 1) % 3]);
      const Vec2 edge = flat(face.corners[(i + 2) % 3]) - from;
      const float weight = cross(edge, centre - from);
      if (weight < -kSlack * std::sqrt(length_squared(edge))) return false;
      height += std::max(weight, 0.0F) * face.corners[i][2];
      weights += std::max(weight, 0.0F);
    }
    return std::abs(height - static_cast<float>(level) * weights) <= static_cast<float>(space_.step + 1) * weights;
  }

  std::span<const Face> faces_;
  Space space_;
  Cell corner_;
  std::vector<Column> columns_{kPaddedSide * kPaddedSide};
  std::vector<std::vector<Found>> found_{kSide * kSide};
  std::vector<float> corners_;
  std::vector<unsigned char> areas_;
};

}  // namespace

Surfaces rasterise(std::span<const Face> faces, const Space& space, const AdmitFloors& admit) {
  int floors = 1;
  admit(floors);
  Surfaces surfaces{.space = space, .starts = {0}};
  const auto tiles = faces_by_tile(faces, surfaces);
  surfaces.starts.reserve(tiles.size() * kSide * kSide + 1);
  TileRasteriser rasteriser(faces, space);
  for (int tile = 0; tile < std::ssize(tiles); ++tile) {
    check_in();
    const Cell corner{tile % surfaces.tile_columns() * kSide, tile / surfaces.tile_columns() * kSide};
    if (const int most = rasteriser.add_tile(corner, tiles[tile], surfaces); most > floors) {
      floors = most;
      admit(floors);
    }
  }
  return surfaces;
}

}  // namespace droveway::meshes
