#include "host/air/octree.h"

#include <algorithm>
#include <bit>
#include <queue>
#include <tuple>

#include "host/limits.h"
#include "kernels/stages/walls.h"

namespace droveway {
namespace {

using Fill = Octant::Fill;

bool meet(const Box3& a, const Box3& b) { return !is_empty(intersection(a, b)); }

}  // namespace

Way Way::to(const Octant& octant) {
  static_assert(2 * limits::kCellsPerSide <= UINT16_MAX);
  const auto narrow = [&](int axis) { return static_cast<std::uint16_t>(octant.corner[axis]); };
  return {&octant,
          {narrow(0), narrow(1), narrow(2)},
          static_cast<std::uint8_t>(std::countr_zero(static_cast<unsigned>(octant.side))),
          octant.fill == Fill::kFree};
}

Ways::Ways(std::span<const Way> ways) : count_(ways.size()) {
  if (count_ > few_.size()) {
    many_.assign(ways.begin(), ways.end());
  } else {
    std::ranges::copy(ways, few_.begin());
  }
}

struct Octree::Sweep {
  Ray ray;
  Vec3 from;
  Vec3 to;
  float radius;
  float margin;  // how far outside an octant it may meet one of that octant's solids first
};

Octree::Octree(const std::vector<Solid>& solids, std::vector<SolidId> heeded, const Box3& bounds, float cell_size,
               float radius)
    : solids_(solids), radius_(radius), grain_(cell_size), origin_(bounds.min), allowed_(widened(bounds, -radius)) {
  while (4 * grain_ <= radius) grain_ *= 2;  // or a giant's tree would be all edges
  const Vec3 size = bounds.max - bounds.min;
  while (size.z > limits::kCellsPerSide * grain_) grain_ *= 2;
  root_.corner = {};
  while (static_cast<float>(root_.side) * grain_ < std::max({size.x, size.y, size.z})) root_.side *= 2;
  root_.box = box_at(root_.corner, root_.side);
  root_.solids = std::move(heeded);
  std::erase_if(root_.solids, [&](SolidId solid) { return !may_be_near(solids_[solid], root_.box, radius_); });
  root_.fill = fill_of(root_);
}

Fill Octree::fill_of(const Octant& octant) const {
  if (is_empty(octant.box)) return Fill::kClosed;
  if (octant.solids.empty()) return Fill::kFree;
  const Vec3 middle = middle_of(octant.box);
  if (octant.side == 1) return hits_any(octant, middle, middle, radius_ - kWallSlop) ? Fill::kClosed : Fill::kEdge;
  const auto closes = [&](SolidId solid) { return engulfs(solids_[solid], octant.box, radius_ - 4 * kWallSlop); };
  return std::ranges::any_of(octant.solids, closes) ? Fill::kClosed : Fill::kSplit;
}

const std::array<Octant, 8>& Octree::children_of(const Octant& octant) const {
  if (const auto* known = octant.children.peek()) return *known;
  auto children = std::make_unique<std::array<Octant, 8>>();
  const int half = octant.side / 2;
  for (int index = 0; index < 8; ++index) {
    Octant& child = (*children)[index];
    child.side = half;
    for (int axis = 0; axis < 3; ++axis) child.corner[axis] = octant.corner[axis] + (index >> axis & 1) * half;
    child.box = box_at(child.corner, half);
    if (is_empty(child.box)) continue;
    for (const SolidId solid : octant.solids) {
      if (may_be_near(solids_[solid], child.box, radius_)) child.solids.push_back(solid);
    }
    child.fill = fill_of(child);
  }
  splits_.fetch_add(1, std::memory_order_relaxed);
  return octant.children.publish(std::move(children));
}

template <class Meets, class Visit>
bool Octree::for_leaves(const Octant& octant, const Meets& meets, const Visit& visit) const {
  if (octant.fill != Fill::kSplit) return visit(octant);
  for (const Octant& child : children_of(octant)) {
    if (meets(child) && !for_leaves(child, meets, visit)) return false;
  }
  return true;
}

bool Octree::hits_any(const Octant& octant, Vec3 from, Vec3 to, float radius) const {
  return std::ranges::any_of(octant.solids,
                             [&](SolidId solid) { return sweep_hits(solids_[solid], from, to, radius); });
}

std::span<const Way> Octree::ways_from(const Octant& octant) const {
  if (const auto* known = octant.ways.peek()) return known->all();
  std::vector<Way> ways;
  // Overlapping it along two axes, and at least touching it along the third.
  const auto is_beside = [&](const Octant& other) {
    int touching = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int overlap = std::min(octant.corner[axis] + octant.side, other.corner[axis] + other.side) -
                          std::max(octant.corner[axis], other.corner[axis]);
      touching += overlap < 0 ? 2 : (overlap == 0 ? 1 : 0);
    }
    return touching <= 1 && other.fill != Fill::kClosed && &other != &octant;
  };
  for_leaves(root_, is_beside, [&](const Octant& other) {
    const Vec3 from = octant.place_toward(middle_of(other.box));
    const Vec3 to = other.place_toward(middle_of(octant.box));
    const float radius = radius_ - 2 * kWallSlop;
    if (&other != &octant && !hits_any(octant, from, to, radius) && !hits_any(other, from, to, radius))
      ways.push_back(Way::to(other));
    return true;
  });
  std::ranges::stable_sort(ways, std::greater(), &Way::level);
  return octant.ways.publish(std::make_unique<Ways>(ways)).all();
}

void Octree::find_leaves(const Box3& box, std::vector<const Octant*>& leaves) const {
  leaves.clear();
  for_leaves(
      root_, [&](const Octant& octant) { return meet(octant.box, box); },
      [&](const Octant& leaf) {
        leaves.push_back(&leaf);
        return true;
      });
}

bool Octree::is_clear(Vec3 from, Vec3 to, float margin) const {
  const Box3 within = widened(allowed_, 2 * kWallSlop - margin);
  if (!(nearest_in(within, from) == from && nearest_in(within, to) == to) || is_empty(within)) return false;
  return !sweep_hits_under(root_, {Ray(from, to), from, to, radius_ - 2 * kWallSlop + margin, margin + 4 * kWallSlop},
                           {});
}

// An octant with few solids is not worth going into. Whether it is depends only on the solids.
bool Octree::sweep_hits_under(const Octant& octant, const Sweep& sweep, Stretch stretch) const {
  constexpr std::size_t kFewSolids = 8;
  if (octant.fill != Fill::kSplit || octant.solids.size() <= kFewSolids) {
    return std::ranges::any_of(octant.solids, [&](SolidId id) {
      const Solid& solid = solids_[id];
      return sweep.ray.meets(widened(solid.bounds, sweep.radius + 4 * kWallSlop)) &&
             sweep_hits(solid, sweep.from, sweep.to, sweep.radius);
    });
  }
  const auto sides = sweep.ray.sides_of(point_at(octant.corner, octant.side / 2), sweep.margin);
  const auto within = [&](unsigned child) {
    return stretch & sides[0][child & 1U] & sides[1][child >> 1U & 1U] & sides[2][child >> 2U];
  };
  unsigned met = 0;
#pragma GCC unroll 8
  for (unsigned child = 0; child < 8; ++child) met |= (within(child).is_empty() ? 0U : 1U) << child;
  const std::array<Octant, 8>& children = children_of(octant);
  for (; met != 0; met &= met - 1) {
    const unsigned child = std::countr_zero(met);
    if (!children[child].solids.empty() && sweep_hits_under(children[child], sweep, within(child))) return true;
  }
  return false;
}

std::optional<Vec3> Octree::nearest_fit(Vec3 point, float most, Beyond beyond) const {
  constexpr float kGrainsToLookOn = 32;
  if (is_clear(point, point)) return point;
  // Each with how near it could be, and a count to break ties. An open one is listed again for its own place.
  using Entry = std::tuple<float, int, const Octant*, bool>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  int count = 0;
  std::optional<Vec3> nearest;
  const auto offer = [&](const Octant& octant, Vec3 place, bool is_final) {
    if (octant.fill != Fill::kClosed && length(place - point) <= most)
      open.emplace(length(place - point), count++, &octant, is_final);
  };
  for (offer(root_, nearest_in(root_.box, point), false); !open.empty() && count < limits::kFitOctants;) {
    const auto [distance, number, octant, is_final] = open.top();
    open.pop();
    if (distance > most) break;
    if (is_final) {
      const Vec3 place = octant->place_toward(point);
      if (beyond == Beyond::kAllowed || !meets_other_solid(point, place)) return place;
      if (!nearest) most = std::min(most, distance + kGrainsToLookOn * grain_);
      nearest = nearest.value_or(place);
      continue;
    }
    if (octant->is_open()) {
      offer(*octant, octant->place_toward(point), true);
      continue;
    }
    for (const Octant& child : children_of(*octant)) offer(child, nearest_in(child.box, point), false);
  }
  return nearest;
}

bool Octree::meets_other_solid(Vec3 from, Vec3 to) const {
  const Box3 around = box_round(from, to);
  bool meets = false;
  for_leaves(
      root_, [&](const Octant& octant) { return !octant.solids.empty() && meet(octant.box, around); },
      [&](const Octant& leaf) {
        meets = meets || std::ranges::any_of(leaf.solids, [&](SolidId id) {
                  return length(nearest_in(solids_[id], from) - from) >= radius_ - 4 * kWallSlop &&
                         sweep_hits(solids_[id], from, to, kWallSlop);
                });
        return !meets;
      });
  return meets;
}

float Octree::fence(Vec3 position, float reach, Course& course) const {
  struct Near {
    Fence fence;
    const Solid* solid;  // null for the bounds
  };
  thread_local std::vector<Near> near;
  near.clear();
  float depth = 0;
  const auto offer = [&](Fence fence, const Solid* solid) {
    if (solid == nullptr || solid->kind != kHolderKind) depth = std::max(depth, -fence.gap);
    if (fence.gap < reach) near.push_back({fence, solid});
  };
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    offer({axis, dot(position - allowed_.min, axis)}, nullptr);
    offer({Vec3{} - axis, dot(allowed_.max - position, axis)}, nullptr);
  }
  const Box3 around = widened(Box3{position, position}, reach);
  for_leaves(
      root_, [&](const Octant& octant) { return !octant.solids.empty() && meet(octant.box, around); },
      [&](const Octant& leaf) {
        for (const SolidId id : leaf.solids) {
          const Vec3 away = position - nearest_in(solids_[id], position);
          offer({unit(away), length(away) - radius_}, &solids_[id]);
        }
        return true;
      });
  // Ties go by what a fence is, so that the order of past edits leaves no trace.
  std::ranges::sort(near, {}, [](const Near& one) {
    return std::tuple(one.fence.gap, one.fence.normal.x, one.fence.normal.y, one.fence.normal.z, one.solid != nullptr);
  });

  course.fence_count = 0;
  course.room = reach;
  for (const auto& [fence, solid] : near) {
    const auto shields = [&](const Fence& nearer) {
      return (nearer.normal == fence.normal && nearer.gap == fence.gap) ||
             extent_along(*solid, nearer.normal) <= dot(position, nearer.normal) - nearer.gap - radius_ + kWallSlop / 4;
    };
    if (fence.normal == Vec3{} ||
        (solid != nullptr && std::ranges::any_of(std::span(course.fences, course.fence_count), shields)))
      continue;
    if (course.fence_count == kMaxFences) {
      course.room = std::max(fence.gap + kWallSlop, 0.0F);
      break;
    }
    course.fences[course.fence_count++] = fence;
  }
  return depth;
}

void Octree::add(SolidId solid) { edit(solid, true); }

void Octree::remove(SolidId solid) { edit(solid, false); }

void Octree::edit(SolidId solid, bool adds) {
  std::vector<Box3> changed;
  edit(root_, solid, adds, changed);
  for (const Box3& box : changed) forget_ways(root_, box);
  unbuilt_ = {&root_};
  ++revision_;
}

// Leaves the octant as a fresh split of its parent would make it.
void Octree::edit(Octant& octant, SolidId solid, bool adds, std::vector<Box3>& changed) {
  if (is_empty(octant.box) || !may_be_near(solids_[solid], octant.box, radius_)) return;
  if (adds) {
    octant.solids.push_back(solid);
  } else {
    octant.solids.erase(std::ranges::find(octant.solids.rbegin(), octant.solids.rend(), solid).base() - 1);
  }
  // A large split octant has a long list, and only this solid could close it.
  const bool stays_split = octant.fill == Fill::kSplit && !octant.solids.empty() &&
                           !(adds && engulfs(solids_[solid], octant.box, radius_ - 4 * kWallSlop));
  if (!stays_split) {
    octant.fill = fill_of(octant);
    octant.children.reset();
    octant.ways.reset();
    changed.push_back(octant.box);
  } else if (auto* children = octant.children.peek()) {
    for (Octant& child : *children) edit(child, solid, adds, changed);
  }
}

void Octree::forget_ways(Octant& octant, const Box3& round) {
  if (!meet(octant.box, round)) return;
  octant.ways.reset();
  if (auto* children = octant.children.peek()) {
    for (Octant& child : *children) forget_ways(child, round);
  }
}

bool Octree::build_ahead(std::int64_t nodes) {
  constexpr std::int64_t kNodesPerBuild = 16;
  while (!unbuilt_.empty() && nodes > 0) {
    const Octant& octant = *unbuilt_.back();
    unbuilt_.pop_back();
    --nodes;
    if (octant.fill == Fill::kSplit) {
      if (octant.children.peek() == nullptr) nodes -= kNodesPerBuild + std::ssize(octant.solids);
      for (const Octant& child : children_of(octant)) unbuilt_.push_back(&child);
    } else if (octant.is_open() && octant.ways.peek() == nullptr) {
      nodes -= kNodesPerBuild + std::ssize(ways_from(octant));
    }
  }
  return unbuilt_.empty();
}

}  // namespace droveway
