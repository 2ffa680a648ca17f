#include "host/routes/smoothing.h"

#include <algorithm>
#include <array>

#include "host/shape_math.h"

namespace droveway {
namespace {

// About the farthest corner, up to `last`, that corners[first] can cut to. It strides out, and then halves back.
std::size_t farthest_cut(const Passage& passage, const std::vector<Corner>& corners, std::size_t first,
                         std::size_t last) {
  const auto cuts_to = [&](std::size_t to) {
    float cost = 0;
    for (std::size_t leg = first; leg < to && passage.has_weights(); ++leg)
      cost += passage.cost_along(corners[leg].point, corners[leg + 1].point);
    return can_cut(passage, corners[first].point, corners[to].point, cost);
  };
  std::size_t reached = first + 1;
  std::size_t stride = 1;
  for (bool growing = true; stride > 0 && reached < last;) {
    const std::size_t next = std::min(reached + stride, last);
    if (cuts_to(next)) {
      reached = next;
    } else {
      growing = false;
      stride = next - reached;
    }
    stride = growing ? stride * 2 : stride / 2;
  }
  return reached;
}

void drop_corners(const Passage& passage, std::vector<Corner>& corners) {
  std::size_t kept = 1;
  std::size_t walk_end = 0;
  for (std::size_t index = 0; index + 1 < corners.size();) {
    walk_end = std::max(walk_end, index);
    while (walk_end + 1 < corners.size() && !corners[walk_end].link) ++walk_end;
    index = walk_end == index ? index + 1 : farthest_cut(passage, corners, index, walk_end);
    corners[kept++] = corners[index];
  }
  corners.resize(kept);
}

// Slides a corner along its leg to `toward`, as far as `other` can still cut to it. Returns false if it is already
// as tight as is worth trying for.
bool slide(const Passage& passage, Vec2& corner, Vec2 toward, Vec2 other) {
  const float least_gain = passage.grid().cell_size * 0.3F;
  const auto is_worthwhile = [&](Vec2 stride) {
    return length(corner - other) + length(stride) - length(corner + stride - other) >= least_gain;
  };
  const auto take = [&](Vec2 stride) {
    if (!can_cut_corner(passage, other, corner, corner + stride)) return false;
    corner = corner + stride;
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

// A point of the cubic from `a` to `b` that leaves along `leaving` and arrives along `arriving`.
Vec2 on_curve(Vec2 a, Vec2 leaving, Vec2 b, Vec2 arriving, float t) {
  const float s = 1 - t;
  return a + (b - a) * (t * t * (3 - 2 * t)) + leaving * (t * s * s) - arriving * (t * t * s);
}

bool add_curve(const Passage& passage, Vec2 corner, Vec2 in, Vec2 out, float reach, std::vector<Corner>& rounded) {
  constexpr int kPieces = 6;  // on each side
  const Vec2 through = unit(in + out) * reach;
  std::array<Vec2, 2 * kPieces + 1> points;
  for (int piece = 0; piece <= kPieces; ++piece) {
    const float t = static_cast<float>(piece) / kPieces;
    points[piece] = on_curve(corner - in * reach, in * reach, corner, through, t);
    points[kPieces + piece] = on_curve(corner, through, corner + out * reach, out * reach, t);
  }
  for (std::size_t index = 1; index < points.size(); ++index) {
    if (!passage.can_walk(points[index - 1], points[index])) return false;
  }
  for (const Vec2 point : points) rounded.push_back({point});
  return true;
}

}  // namespace

bool can_cut(const Passage& passage, Vec2 from, Vec2 to, float cost) {
  constexpr float kSamplingSlack = 1.005F;
  return (!passage.has_weights() || passage.cost_along(from, to) <= cost * kSamplingSlack) &&
         passage.can_walk(from, to);
}

bool can_cut_corner(const Passage& passage, Vec2 from, Vec2 corner, Vec2 to) {
  const float cost = passage.has_weights() ? passage.cost_along(from, corner) + passage.cost_along(corner, to) : 0;
  return can_cut(passage, from, to, cost);
}

void pull_taut(const Passage& passage, std::vector<Corner>& corners) {
  if (corners.size() < 3) return;
  drop_corners(passage, corners);
  // A corner may still stand in the open, where the way crossed a portal.
  std::size_t kept = 1;
  for (std::size_t index = 1; index + 1 < corners.size(); ++index) {
    const Corner& before = corners[kept - 1];
    Corner corner = corners[index];
    if (!before.link && !corner.link) {
      const Vec2 after = corners[index + 1].point;
      const bool is_loose = slide(passage, corner.point, before.point, after);
      if (is_loose && can_cut_corner(passage, before.point, corner.point, after)) continue;
      slide(passage, corner.point, after, before.point);
    }
    corners[kept++] = corner;
  }
  corners[kept++] = corners.back();
  corners.resize(kept);
}

void choose_lanes(const Passage& passage, const Goals& goals, Route& route) {
  const Grid& grid = passage.grid();
  std::vector<Corner>& corners = route.corners;
  for (std::size_t index = 1; index + 2 < corners.size(); ++index) {
    if (!corners[index].link || corners[index - 1].link || corners[index + 1].link) continue;
    const Vec2 before = corners[index - 1].point;
    Vec2& entry = corners[index].point;
    Vec2& exit = corners[index + 1].point;
    Vec2& after = corners[index + 2].point;
    const bool is_last = route.is_whole && index + 3 == corners.size();
    const Vec2 across = exit - entry;
    float least = passage.cost_along(before, entry) + passage.cost_along(exit, after);
    for (const Lane& lane : passage.lanes_of(*corners[index].link)) {
      const Vec2 from = grid.centre(lane.from);
      const Vec2 to = grid.centre(lane.to);
      const Vec2 onward = is_last ? nearest_in(goals, to) : after;
      const float cost = passage.cost_along(before, from) + passage.cost_along(to, onward);
      if (dot(to - from, across) <= 0 || cost >= least || !passage.can_walk(before, from) ||
          !passage.can_walk(to, onward))
        continue;
      least = cost;
      entry = from;
      exit = to;
      after = onward;
    }
  }
}

std::vector<Corner> with_rounded_corners(const Passage& passage, const std::vector<Corner>& corners, float reach) {
  constexpr int kTries = 4;
  std::vector<Corner> rounded;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    bool curved = false;
    if (index > 0 && index + 1 < corners.size() && !corners[index - 1].link && !corners[index].link) {
      const Vec2 in = corners[index].point - corners[index - 1].point;
      const Vec2 out = corners[index + 1].point - corners[index].point;
      float size = std::min({reach, 0.49F * length(in), 0.49F * length(out)});
      for (int attempt = 0; attempt < kTries && !curved; ++attempt, size /= 2)
        curved = add_curve(passage, corners[index].point, unit(in), unit(out), size, rounded);
    }
    if (!curved) rounded.push_back(corners[index]);
  }
  return rounded;
}

}  // namespace droveway
