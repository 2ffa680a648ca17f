// The lanes that join one floor to another.

#include <algorithm>

#include "host/ground/passage.h"
#include "kernels/stages/wavefront.h"

namespace droveway {
namespace {

// A portal stands for the lanes up to this many cells to each side.
constexpr int kPortalReach = 5;

bool is_open(const Passage& passage, const Seam& seam) {
  if (!passage.is_open(seam.from) || !passage.is_open(seam.to)) return false;
  // Both ways over it must come to the same verdict, to the last bit.
  const Spot from = passage.surface().centre(seam.from);
  const Spot to = passage.surface().centre(seam.to);
  return seam.step < kSteps / 2 ? passage.can_walk(from, to) : passage.can_walk(to, from);
}

bool are_joined(const Passage& passage, Cell a, Cell b) {
  const Cell offset{b.x - a.x, b.y - a.y};
  if (a.floor != b.floor || std::max(std::abs(offset.x), std::abs(offset.y)) > 1) return false;
  return a == b || has_step(passage.steps(a), step_along(offset));
}

// Marks the lanes that can be had by way of this one, with a few steps at each end.
void cover_from(const Passage& passage, std::span<const Lane> lanes, const Lane& portal,
                std::vector<bool>& is_covered) {
  const Grid& grid = passage.grid();
  std::vector<std::pair<const Lane*, int>> found{{&portal, 0}};
  is_covered[&portal - lanes.data()] = true;
  for (std::size_t index = 0; index < found.size() && found[index].second < kPortalReach; ++index) {
    const auto [lane, cells] = found[index];
    for (int step = 0; step <= kSteps; ++step) {
      const Cell from = step < kSteps ? lane->from + step_offset(step) : lane->from;
      if (!are_joined(passage, lane->from, from)) continue;
      for (const Lane& other : lanes_from(lanes, grid, from)) {
        if (is_covered[&other - lanes.data()] || !are_joined(passage, lane->to, other.to)) continue;
        is_covered[&other - lanes.data()] = true;
        found.emplace_back(&other, cells + 1);
      }
    }
  }
}

}  // namespace

std::vector<Lane> find_seam_lanes(const Passage& passage, int tile) {
  std::vector<Lane> lanes;
  for (const Seam& seam : passage.surface().seams_from(tile)) {
    if (!is_open(passage, seam)) continue;
    const std::uint32_t cost = crossing_cost(passage.weight(seam.from));
    lanes.push_back({seam.from, seam.to, seam.step % 2 == 0 ? cost : diagonal_cost(cost)});
  }
  std::vector<bool> is_covered(lanes.size());
  for (const bool straight_only : {true, false}) {
    for (Lane& lane : lanes) {
      const bool is_straight = lane.from.x == lane.to.x || lane.from.y == lane.to.y;
      if (is_covered[&lane - lanes.data()] || (straight_only && !is_straight)) continue;
      lane.is_portal = true;
      cover_from(passage, lanes, lane, is_covered);
    }
  }
  return lanes;
}

}  // namespace droveway
