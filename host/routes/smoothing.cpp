#include "host/routes/smoothing.h"

#include <algorithm>
#include <array>

#include "host/routes/farthest_cut.h"
#include "host/shape_math.h"

namespace droveway {
namespace {

bool can_cut_between(const Mover& mover, const std::vector<Corner>& corners, std::size_t first, std::size_t last) {
  float cost = 0;
  for (std::size_t leg = first; leg < last && mover.passable.has_weights(); ++leg)
    cost += mover.passable.cost_along(corners[leg].point, corners[leg + 1].point);
  return can_cut(mover, corners[first].point, corners[last].point, cost);
}

void drop_corners(const Mover& mover, std::vector<Corner>& corners) {
  std::size_t kept = 1;
  std::size_t walk_end = 0;
  for (std::size_t index = 0; index + 1 < corners.size();) {
    walk_end = std::max(walk_end, index);
    while (walk_end + 1 < corners.size() && !corners[walk_end].link) ++walk_end;
    index = farthest_cut(index, walk_end, [&](std::size_t to) { return can_cut_between(mover, corners, index, to); });
    corners[kept++] = corners[index];
  }
  corners.resize(kept);
}

// The least that a change must shorten the way by: some metres, and a part of the leg that has to be tested for it.
struct Gain {
  float metres = 0;
  float of_leg = 0;
};

// Slides a corner along its leg to `toward`, as far as `other` can still cut to it. Returns false if it is already
// as tight as is worth trying for.
bool slide(const Mover& mover, Spot& corner, Vec2 toward, Spot other, Gain gain) {
  float leg = length(corner - other);
  const float least_gain = gain.metres + gain.of_leg * leg;
  const auto is_worthwhile = [&](Vec2 stride) {
    return leg + length(stride) - length(corner + stride - other) >= least_gain;
  };
  const auto take = [&](Vec2 stride) {
    const Spot further = mover.passable.heights().walked(corner, corner + stride);
    if (!can_cut_corner(mover, other, corner, further)) return false;
    corner = further;
    leg = length(corner - other);
    return true;
  };
  // Most corners are tight, and the shortest stride shows it.
  Vec2 shortest = (toward - corner) * 0.5F;
  if (!is_worthwhile(shortest)) return true;
  while (is_worthwhile(shortest * 0.5F)) shortest = shortest * 0.5F;
  if (!take(shortest)) return false;
  for (Vec2 stride = (toward - corner) * 0.5F; is_worthwhile(stride); stride = stride * 0.5F) take(stride);
  return true;
}

void slide_corners(const Mover& mover, std::vector<Corner>& corners, Gain least_gain) {
  std::size_t kept = 1;
  for (std::size_t index = 1; index + 1 < corners.size(); ++index) {
    const Corner& before = corners[kept - 1];
    Corner corner = corners[index];
    if (!before.link && !corner.link) {
      const Spot after = corners[index + 1].point;
      const bool is_loose = slide(mover, corner.point, before.point, after, least_gain);
      if (is_loose && can_cut_corner(mover, before.point, corner.point, after)) continue;
      slide(mover, corner.point, after, before.point, least_gain);
    }
    corners[kept++] = corner;
  }
  corners[kept++] = corners.back();
  corners.resize(kept);
}

// Puts two corners in the place of one, wherever the line between them is clear.
void bevel_corners(const Mover& mover, std::vector<Corner>& corners, float least_gain) {
  for (std::size_t index = 1; index + 1 < corners.size(); ++index) {
    if (corners[index - 1].link || corners[index].link) continue;
    const Spot corner = corners[index].point;
    const Vec2 back = corners[index - 1].point - corner;
    const Vec2 on = corners[index + 1].point - corner;
    const float gain_per_metre = 2 - length(unit(on) - unit(back));
    for (float reach = std::min(length(back), length(on)) / 2; reach * gain_per_metre >= least_gain;) {
      const Spot from = mover.passable.heights().walked(corner, corner + unit(back) * reach);
      const Spot to = mover.passable.heights().walked(corner, corner + unit(on) * reach);
      reach /= 2;
      if (!can_cut_corner(mover, from, corner, to)) continue;
      corners[index].point = from;
      corners.insert(corners.begin() + static_cast<std::ptrdiff_t>(++index), {to});
      break;
    }
  }
}

// A point of the cubic from `a` to `b` that leaves along `leaving` and arrives along `arriving`.
Vec2 on_curve(Vec2 a, Vec2 leaving, Vec2 b, Vec2 arriving, float t) {
  const float s = 1 - t;
  return a + (b - a) * (t * t * (3 - 2 * t)) + leaving * (t * s * s) - arriving * (t * t * s);
}

bool add_curve(const Mover& mover, Spot corner, Vec2 in, Vec2 out, float reach, std::vector<Corner>& rounded) {
  constexpr int kPieces = 6;  // on each side
  const Vec2 through = unit(in + out) * reach;
  std::array<Vec2, 2 * kPieces + 1> points;
  for (int piece = 0; piece <= kPieces; ++piece) {
    const float t = static_cast<float>(piece) / kPieces;
    points[piece] = on_curve(corner - in * reach, in * reach, corner, through, t);
    points[kPieces + piece] = on_curve(corner, through, corner + out * reach, out * reach, t);
  }
  std::array<Corner, points.size()> curve{{{mover.passable.heights().walked(corner, points[0])}}};
  for (std::size_t index = 1; index < points.size(); ++index) {
    if (!mover.can_walk(curve[index - 1].point, points[index])) return false;
    curve[index].point = mover.passable.heights().walked(curve[index - 1].point, points[index]);
  }
  rounded.insert(rounded.end(), curve.begin(), curve.end());
  return true;
}

}  // namespace

bool can_cut(const Mover& mover, Spot from, Spot to, float cost) {
  constexpr float kSamplingSlack = 1.005F;
  return (!mover.passable.has_weights() || mover.passable.cost_along(from, to) <= cost * kSamplingSlack) &&
         mover.can_walk(from, to);
}

bool can_cut_corner(const Mover& mover, Spot from, Spot corner, Spot to) {
  const float cost = mover.passable.has_weights()
                         ? mover.passable.cost_along(from, corner) + mover.passable.cost_along(corner, to)
                         : 0;
  return can_cut(mover, from, to, cost);
}

void pull_taut(const Mover& mover, std::vector<Corner>& corners) {
  if (corners.size() < 3) return;
  drop_corners(mover, corners);
  // A corner may still stand in the open, where the way crossed a portal.
  slide_corners(mover, corners, {0.4F * mover.passable.grid().cell_size, 0.012F});
}

void hug_walls(const Mover& mover, std::vector<Corner>& corners) {
  if (corners.size() < 3 || mover.sweep_radius <= mover.passable.grid().cell_size) return;
  const float least_gain = 0.02F * mover.passable.grid().cell_size;
  slide_corners(mover, corners, {least_gain});
  for (int round = 0; round < 2; ++round) {
    bevel_corners(mover, corners, least_gain);
    slide_corners(mover, corners, {least_gain});
  }
}

bool goes_same_way(const Mover& mover, const Connection& connection, Spot from, Spot to) {
  const Spot start = mover.passable.heights().centre(connection.from);
  const Spot end = mover.passable.heights().centre(connection.to);
  return dot(end - start, to - from) + (end.z - start.z) * (to.z - from.z) > 0;
}

void choose_connections(const Mover& mover, const Goals& goals, Route& route) {
  const FloorHeights& heights = mover.passable.heights();
  std::vector<Corner>& corners = route.corners;
  for (std::size_t index = 1; index + 2 < corners.size(); ++index) {
    if (!corners[index].link || corners[index - 1].link || corners[index + 1].link) continue;
    const Spot before = corners[index - 1].point;
    Spot& entry = corners[index].point;
    Spot& exit = corners[index + 1].point;
    Spot& after = corners[index + 2].point;
    const bool is_last = route.is_whole && index + 3 == corners.size();
    const std::array across{entry, exit};
    float least = mover.passable.cost_along(before, entry) + mover.passable.cost_along(exit, after);
    for (const Connection& connection : mover.passable.connections_of(*corners[index].link)) {
      const Spot from = heights.centre(connection.from);
      const Spot to = heights.centre(connection.to);
      const Spot onward = is_last ? Spot(nearest_in(goals, to), after.z) : after;
      const float cost = mover.passable.cost_along(before, from) + mover.passable.cost_along(to, onward);
      if (!goes_same_way(mover, connection, across[0], across[1]) || cost >= least || !mover.can_walk(before, from) ||
          !mover.can_walk(to, onward))
        continue;
      least = cost;
      entry = from;
      exit = to;
      after = onward;
    }
  }
}

std::vector<Corner> with_rounded_corners(const Mover& mover, const std::vector<Corner>& corners, float reach) {
  constexpr int kTries = 4;
  std::vector<Corner> rounded;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    bool curved = false;
    if (index > 0 && index + 1 < corners.size() && !corners[index - 1].link && !corners[index].link) {
      const Vec2 in = corners[index].point - corners[index - 1].point;
      const Vec2 out = corners[index + 1].point - corners[index].point;
      float size = std::min({reach, 0.49F * length(in), 0.49F * length(out)});
      for (int attempt = 0; attempt < kTries && !curved; ++attempt, size /= 2)
        curved = add_curve(mover, corners[index].point, unit(in), unit(out), size, rounded);
    }
    if (!curved) rounded.push_back(corners[index]);
  }
  return rounded;
}

}  // namespace droveway
