#include "host/air/shared_routes.h"

#include <algorithm>
#include <optional>

namespace droveway {
namespace {

// A borrowed way may be this much longer than the best, before it is pulled taut.
constexpr float kMostDetour = 1.25F;
constexpr float kDetourRadii = 4;

float ground_span_of(const Goals& goals) {
  Box all = kHullOfNothing;
  for (const Zone& goal : goals) all = hull(all, bounds_of(goal.shape));
  return length(all.max - all.min);
}

// The last corner of `route` that can be seen from `from`, if going by it is no great detour. `end` is where the way
// ends, and any place within `leeway` of that would do as well.
std::optional<std::size_t> find_join(const Octree& tree, const std::vector<Vec3>& route, Vec3 from, Vec3 end,
                                     float leeway, float straight) {
  const float last_leg = length(end - route.back());
  const auto leg_after = [&](std::size_t corner) {
    return corner + 1 < route.size() ? length(route[corner + 1] - route[corner]) : 0;
  };
  // No way is much shorter than this, or the route's own search would have taken it from one of its corners.
  float least = straight;
  float left = 0;
  for (std::size_t corner = route.size(); corner-- > 0;) {
    left += leg_after(corner);
    least = std::max(least, left - length(route[corner] - from) - last_leg - leeway);
  }
  left = last_leg;
  for (std::size_t corner = route.size(); corner-- > 0;) {
    left += leg_after(corner);
    if (length(route[corner] - from) + left > kMostDetour * least + kDetourRadii * tree.radius()) break;
    if (tree.is_clear(from, route[corner])) return corner;
  }
  return std::nullopt;
}

}  // namespace

void SharedRoutes::add(Entry entry) {
  if (entries_.size() == kMost) entries_.pop_back();
  entries_.push_front(std::move(entry));
}

void SharedRoutes::doubt(std::uint64_t last_tick) {
  for (Entry& entry : entries_) {
    entry.last_tick = std::min(entry.last_tick, last_tick);
    entry.is_doubtful = entry.is_partial;
  }
}

void SharedRoutes::drop_ended(std::uint64_t tick) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.last_tick < tick; });
}

const SharedRoutes::Entry* SharedRoutes::borrow(const Octree& tree, Faction faction, Vec3 from, const Goals& goals,
                                                std::vector<Vec3>& corners) const {
  const float to_goal = length(nearest_in(goals, from) - from);
  const float span = ground_span_of(goals);
  for (const Entry& entry : entries_) {
    if (entry.radius != tree.radius() || entry.faction != faction) continue;
    const Vec3 last = entry.corners.back();
    const Vec3 goal = nearest_in(goals, last);
    const bool has_same_goals = entry.goals == goals;
    const Vec3 end = entry.is_partial ? last : goal;
    const std::optional<std::size_t> join = find_join(tree, entry.corners, from, end, has_same_goals ? 0 : span,
                                                      entry.is_partial ? length(end - from) : to_goal);
    if (!join) continue;
    if (entry.is_partial && !has_same_goals) {  // a point beside a goal that is shut in is shut in too
      const Vec3 theirs = nearest_in(entry.goals, last);
      if (goals != Goals{air_point(goal)} || length(goal - theirs) > kDetourRadii * tree.radius() ||
          !tree.is_clear(theirs, goal))
        continue;
    }
    corners.assign({from});
    corners.insert(corners.end(), entry.corners.begin() + static_cast<std::ptrdiff_t>(*join), entry.corners.end());
    if (!(end == last)) corners.push_back(end);
    // Something may have been built across it since.
    const auto is_cut = [&](Vec3 a, Vec3 b) { return !tree.is_clear(a, b); };
    if (std::adjacent_find(corners.begin() + 1, corners.end(), is_cut) == corners.end()) return &entry;
  }
  return nullptr;
}

}  // namespace droveway
