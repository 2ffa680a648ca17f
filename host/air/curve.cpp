#include "host/air/curve.h"

#include <algorithm>
#include <array>

#include "host/routes/farthest_cut.h"

namespace droveway {
namespace {

using Bezier = std::array<Vec3, 4>;

void drop_corners(const Octree& tree, std::vector<Vec3>& corners) {
  std::size_t kept = 1;
  for (std::size_t index = 0; index + 1 < corners.size();) {
    const Vec3 from = corners[index];
    index = farthest_cut(index, corners.size() - 1, [&](std::size_t to) { return tree.is_clear(from, corners[to]); });
    corners[kept++] = corners[index];
  }
  corners.resize(kept);
}

// Moves a corner toward a point, in ever shorter strides, while both its legs stay clear.
void draw_in(const Octree& tree, Vec3 before, Vec3& corner, Vec3 after, Vec3 toward) {
  const float least_gain = 0.25F * tree.grain();
  const auto span = [&](Vec3 by) { return length(by - before) + length(after - by); };
  for (Vec3 stride = (toward - corner) * 0.5F; span(corner) - span(corner + stride) > least_gain;
       stride = stride * 0.5F) {
    if (tree.is_clear(before, corner + stride) && tree.is_clear(corner + stride, after)) corner = corner + stride;
  }
}

std::array<Bezier, 2> halves_of(const Bezier& curve) {
  const auto between = [](Vec3 a, Vec3 b) { return (a + b) * 0.5F; };
  const Vec3 first = between(curve[0], curve[1]);
  const Vec3 second = between(curve[1], curve[2]);
  const Vec3 third = between(curve[2], curve[3]);
  const Vec3 middle = between(between(first, second), between(second, third));
  return {{{curve[0], first, between(first, second), middle}, {middle, between(second, third), third, curve[3]}}};
}

// A curve lies within the hull of its control points, and so within their distance of its chord. If a flyer that much
// larger can slide along the chord, the whole curve is clear.
bool is_hull_clear(const Octree& tree, const Bezier& curve) {
  const auto off_chord = [&](Vec3 point) { return length(nearest_on_segment(point, curve[0], curve[3]) - point); };
  return tree.is_clear(curve[0], curve[3], std::max(off_chord(curve[1]), off_chord(curve[2])));
}

// Where a hull is not clear, those of its halves may yet be.
bool are_halves_clear(const Octree& tree, const Bezier& curve, int halvings) {
  return halvings > 0 && std::ranges::all_of(halves_of(curve), [&](const Bezier& half) {
           return is_hull_clear(tree, half) || are_halves_clear(tree, half, halvings - 1);
         });
}

// Adds the ends of its pieces. Each chord is clear too, which the flyer steers by.
bool add_points(const Octree& tree, const Bezier& curve, int halvings, std::vector<Vec3>& points) {
  constexpr int kMostHalvingsToProve = 4;
  if (halvings == 0) {
    points.push_back(curve[3]);
    return is_hull_clear(tree, curve) ||
           (tree.is_clear(curve[0], curve[3]) && are_halves_clear(tree, curve, kMostHalvingsToProve));
  }
  const auto [first, second] = halves_of(curve);
  return add_points(tree, first, halvings - 1, points) && add_points(tree, second, halvings - 1, points);
}

// The curve swings outward, away from what the corner was drawn in against.
bool add_turn(const Octree& tree, Vec3 corner, Vec3 in, Vec3 out, float reach, std::vector<Vec3>& points) {
  constexpr int kHalvings = 2;
  const Vec3 through = unit(in + out) * (reach / 3);
  const std::size_t count = points.size();
  points.push_back(corner - in * reach);
  if (add_points(tree, {corner - in * reach, corner - in * (2 * reach / 3), corner - through, corner}, kHalvings,
                 points) &&
      add_points(tree, {corner, corner + through, corner + out * (2 * reach / 3), corner + out * reach}, kHalvings,
                 points))
    return true;
  points.resize(count);
  return false;
}

}  // namespace

void pull_taut(const Octree& tree, std::vector<Vec3>& corners) {
  drop_corners(tree, corners);
  for (std::size_t index = 1; index + 1 < corners.size(); ++index) {
    const Vec3 before = corners[index - 1];
    const Vec3 after = corners[index + 1];
    Vec3& corner = corners[index];
    for (const Vec3 toward : {before, after}) draw_in(tree, before, corner, after, toward);
    draw_in(tree, before, corner, after, nearest_on_segment(corner, before, after));
  }
  drop_corners(tree, corners);
}

void round_corners(const Octree& tree, float reach, std::vector<Vec3>& corners) {
  constexpr int kTries = 4;
  if (corners.size() < 3) return;
  std::vector<Vec3> points{corners.front()};
  for (std::size_t index = 1; index + 1 < corners.size(); ++index) {
    const Vec3 in = corners[index] - corners[index - 1];
    const Vec3 out = corners[index + 1] - corners[index];
    float size = std::min({reach, 0.49F * length(in), 0.49F * length(out)});
    bool is_curved = false;
    for (int attempt = 0; attempt < kTries && !is_curved; ++attempt, size /= 2)
      is_curved = add_turn(tree, corners[index], unit(in), unit(out), size, points);
    if (!is_curved) points.push_back(corners[index]);
  }
  points.push_back(corners.back());
  corners = std::move(points);
}

}  // namespace droveway
