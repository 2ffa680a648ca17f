#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/input_error.h"
#include "host/levels/barriers.h"
#include "host/levels/surfaces.h"

// The level is rasterised again, with all that could pass for a slope or a step allowed.
namespace droveway::meshes {
namespace {

constexpr double kSteepestSlopeDegrees = 75;  // more is a wall

double degrees_of(const Face& face, const Map& map) {
  const auto edge = [&](int corner) {
    const auto part = [&](int axis) { return static_cast<double>(face.corners[corner][axis] - face.corners[0][axis]); };
    return std::array{part(0) * map.cell_size, part(1) * map.cell_size, part(2) * map.floors.unit};
  };
  const auto [a, b] = std::pair{edge(1), edge(2)};
  const double level_part = std::hypot(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2]);
  return std::atan2(level_part, std::abs(a[0] * b[1] - a[1] * b[0])) * 180 / std::numbers::pi;
}

bool is_near(const Face& face, const std::array<float, 3>& place, const Space& space) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::minmax({face.corners[0][axis], face.corners[1][axis], face.corners[2][axis]});
    const float margin = axis < 2 ? 1.5F : static_cast<float>(space.step);
    if (place[axis] < low - margin || place[axis] > high + margin) return false;
  }
  return true;
}

struct Matched {
  std::vector<bool> is_ground;  // agents have it already
  std::vector<Vec2> centres;    // in cells
};

Matched match(const Surfaces& lenient, const Surfaces& walked) {
  Matched matched{std::vector<bool>(lenient.all.size()), std::vector<Vec2>(lenient.all.size())};
  for (int y = 0; y < walked.space.rows; ++y) {
    for (int x = 0; x < walked.space.columns; ++x) {
      for (const std::uint32_t surface : lenient.in(x, y)) {
        matched.centres[surface] = {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
        matched.is_ground[surface] = std::ranges::any_of(walked.in(x, y), [&](std::uint32_t other) {
          return walked.is_kept(other) &&
                 std::abs(walked.all[other].level - lenient.all[surface].level) <= walked.space.step;
        });
      }
    }
  }
  return matched;
}

}  // namespace

std::vector<std::string> explain_islands(const Surfaces& walked, std::vector<Face> faces, const Map& map,
                                         const MeshOptions& options) {
  std::vector<Face> slopes;
  for (Face& face : faces) {
    if (face.facing != Facing::kSteep || degrees_of(face, map) > kSteepestSlopeDegrees) continue;
    face.facing = Facing::kGround;
    slopes.push_back(face);
  }
  Space space = walked.space;
  space.step = (space.head_room - 1) / 2;
  const Surfaces lenient = rasterise(faces, space, [](int /*floors*/) {});
  const Matched matched = match(lenient, walked);

  DisjointSets islands(lenient.all.size());
  std::vector<Barrier> barriers;
  lenient.for_each_join([&](std::uint32_t a, std::uint32_t b) {
    const int rise = std::abs(lenient.all[a].level - lenient.all[b].level);
    if (matched.is_ground[a] && matched.is_ground[b] && rise <= walked.space.step) {
      islands.join(a, b);
    } else {
      barriers.push_back({static_cast<float>(rise) * map.floors.unit, a, b});
    }
  });

  std::vector<std::string> remarks;
  for (const Barrier& barrier :
       lowest_barriers(std::move(islands), matched.is_ground, std::move(barriers), map.cell_size)) {
    const Vec2 cells = (matched.centres[barrier.a] + matched.centres[barrier.b]) * 0.5F;
    const std::array place{cells.x, cells.y, static_cast<float>(lenient.all[barrier.a].level)};
    const auto slope = std::ranges::find_if(slopes, [&](const Face& face) { return is_near(face, place, space); });
    const Vec2 where = map.bounds.min + cells * map.cell_size;
    if (slope != slopes.end()) {
      remarks.push_back(slope_remark(where, degrees_of(*slope, map), options.max_slope_degrees));
    } else if (barrier.rise > map.floors.step_height) {
      remarks.push_back(step_remark(where, barrier.rise, options.step_height));
    }
  }
  return remarks;
}

}  // namespace droveway::meshes
