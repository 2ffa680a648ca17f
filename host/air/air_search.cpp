#include "host/air/air_search.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/air/curve.h"
#include "host/routes/length_along.h"

namespace droveway {
namespace {

// The estimate is too high: by the first factor on a short trip, and by the second on a long one. Ways through octants
// zigzag, and smoothing wins back most of what this loses.
constexpr float kLeastEagerness = 1.3F;
constexpr float kMostEagerness = 2.3F;
constexpr float kShortTripGrains = 25;
constexpr float kLongTripGrains = 60;
// A way this many times the straight distance gets a second pass, with the least eagerness and this many octants.
constexpr float kLongDetour = 1.3F;
constexpr std::size_t kSecondPassOctants = 4096;
// Smoothing a way takes about as long as this many nodes of search for each of its corners.
constexpr int kNodesPerCorner = 12;
// Far from the goal, a least octant waits its turn as if the way were this many grains longer, and others in inverse
// proportion to their side. So the search makes for open air, where few octants take it far.
constexpr float kGrainsOfDelay = 8;
// A large octant's small neighbours wait as if the way were longer by this many of its sides.
constexpr float kSidesOfDelay = 2;
// A place this many grains from an open octant is joined to it, if nothing is between.
constexpr float kJoinGrains = 1.8F;
constexpr std::size_t kLeastSlots = 1024;

std::uint32_t priority_of(float grains) { return static_cast<std::uint32_t>(std::min(grains * 256, 4e9F)); }

// They take more than one line of the cache.
void prefetch(const Ways* ways) {
  if (ways == nullptr) return;
  __builtin_prefetch(ways);
  __builtin_prefetch(reinterpret_cast<const char*>(ways) + 64);
}

// Where a way from a point of one free octant is best to enter the next: on the line to the goal, if that crosses over.
Vec3 crossing(const Box3& face, Vec3 from, Vec3 goal) {
  const Vec3 line = goal - from;
  const Vec3 size = face.max - face.min;
  const Vec3 axis = size.x <= 0 ? Vec3{1, 0, 0} : (size.y <= 0 ? Vec3{0, 1, 0} : Vec3{0, 0, 1});
  const float ahead = dot(face.min - from, axis);
  const float speed = dot(line, axis);
  return nearest_in(face, ahead * speed > 0 ? from + line * std::min(ahead / speed, 1.0F) : from);
}

}  // namespace

void AirSearch::begin(const Octree& tree, Vec3 from, const Goals& goals, std::size_t most) {
  most_ = most;
  tree_ = &tree;
  goals_ = &goals;
  const Vec3 nearest = nearest_in(goals, from);
  only_point_ = goals.size() == 1 && goals[0] == air_point(nearest) ? std::optional(nearest) : std::nullopt;
  from_ = from;
  work_ = 0;
  length_to_beat_ = kHuge;
  is_over_ = has_arrived_ = tree.is_clear(from, nearest);
  if (is_over_) {
    corners_.assign({from});
    if (!(nearest == from)) corners_.push_back(nearest);
    return;
  }
  const float grains = length(nearest - from) / tree.grain();
  const float longness = std::clamp((grains - kShortTripGrains) / (kLongTripGrains - kShortTripGrains), 0.0F, 1.0F);
  begin_pass(kLeastEagerness + (kMostEagerness - kLeastEagerness) * longness);
}

void AirSearch::begin_pass(float eagerness) {
  eagerness_ = eagerness;
  labels_.clear();
  slots_.assign(kLeastSlots, kNone);
  open_.clear();
  has_arrived_ = false;
  last_ = kNone;
  last_gap_ = kHuge;
  last_place_ = from_;
  // The octant that it is in nearly always leads on, and those round it cost a sweep each.
  join_start(0);
  const float grains = length(goal_from(from_) - from_) / tree_->grain();
  open_.push(priority_of(eagerness_ * grains + kGrainsOfDelay + kJoinGrains), kJoinAround);
}

void AirSearch::join_start(float reach) {
  tree_->find_leaves(widened(Box3{from_, from_}, reach), starts_);
  for (const Octant* octant : starts_) {
    const Vec3 place = octant->place_toward(from_);
    if (!octant->is_open() || !tree_->is_clear(from_, place)) continue;
    const std::uint32_t label = label_of(*octant);
    if (!labels_[label].is_settled) offer(label, octant->side, place, length(place - from_), goal_from(place), kNone);
  }
}

std::uint32_t& AirSearch::slot_of(const Octant& octant) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::bit_cast<std::uintptr_t>(&octant) * 0x9e3779b97f4a7c15ULL >> 36U & mask;
  while (slots_[slot] != kNone && labels_[slots_[slot]].octant != &octant) slot = (slot + 1) & mask;
  return slots_[slot];
}

std::uint32_t AirSearch::label_of(const Octant& octant) {
  if (2 * labels_.size() >= slots_.size()) {
    slots_.assign(4 * slots_.size(), kNone);
    for (std::uint32_t label = 0; label < labels_.size(); ++label) slot_of(*labels_[label].octant) = label;
  }
  std::uint32_t& slot = slot_of(octant);
  if (slot == kNone) {
    slot = static_cast<std::uint32_t>(labels_.size());
    labels_.push_back({&octant});
  }
  return slot;
}

[[gnu::always_inline]] inline void AirSearch::offer(std::uint32_t label, int side, Vec3 place, float cost, Vec3 goal,
                                                    std::uint32_t parent) {
  Label& known = labels_[label];
  const float to_go = length(goal - place);
  if (cost + to_go >= std::min(known.cost + known.to_go, length_to_beat_)) return;
  known = {known.octant, place, cost, to_go, parent};
  push(label, std::min(to_go / 2, kGrainsOfDelay * tree_->grain()) / static_cast<float>(side));
}

[[gnu::always_inline]] inline void AirSearch::push(std::uint32_t entry, float delay) {
  const Label& known = labels_[entry & ~kAgain];
  const float promise = known.cost + eagerness_ * known.to_go + delay;
  open_.push(priority_of(promise / tree_->grain()), entry);
}

bool AirSearch::try_to_finish(std::uint32_t label) {
  const Label& here = labels_[label];
  const Vec3 place = here.octant->place_toward(goal_from(here.place));
  const Vec3 goal = goal_from(place);
  const float gap = length(goal - place);
  has_arrived_ = gap <= kJoinGrains * tree_->grain() && tree_->is_clear(place, goal);
  if (has_arrived_ || gap < last_gap_) {
    last_ = label;
    last_gap_ = gap;
    last_place_ = place;
  }
  return has_arrived_;
}

// Small neighbours are seldom of use except near the goal, so they are left for a second visit.
void AirSearch::expand(std::uint32_t label, bool is_again) {
  const Label here = labels_[label];
  const Octant& octant = *here.octant;
  const Vec3 goal = goal_from(here.place);
  const auto side = static_cast<float>(octant.side);
  const float least_side = std::min(side, length(nearest_in(octant.box, goal) - goal) / tree_->grain()) / 2;
  const std::span<const Way> all = tree_->ways_from(octant);
  const auto small =
      std::ranges::partition_point(all, [&](const Way& way) { return static_cast<float>(way.side()) >= least_side; });
  if (!is_again && small != all.end()) push(label | kAgain, kSidesOfDelay * side * tree_->grain());
  const std::span<const Way> ways = is_again ? std::span(small, all.end()) : std::span(all.begin(), small);
  work_ += 2 + static_cast<int>(ways.size()) / 3;
  // One of them is likely to be next, and a large tree is not in the cache.
  for (const Way& way : ways) __builtin_prefetch(&way.octant->ways);
  for (const Way& way : ways) {
    const std::uint32_t next = label_of(*way.octant);
    if (labels_[next].is_settled) continue;
    const Box3 box = tree_->box_of(way);
    Vec3 place = middle_of(box);
    if (way.is_free) {
      place = octant.fill == Octant::Fill::kFree ? crossing(intersection(octant.box, box), here.place, goal)
                                                 : nearest_in(box, here.place);
    }
    offer(next, way.side(), place, here.cost + length(place - here.place), goal_from(place), label);
  }
  for (const Way& way : ways) prefetch(way.octant->ways.peek());
}

bool AirSearch::run_pass(int& nodes) {
  while (!has_arrived_ && labels_.size() < most_ && open_.has_below(kNone)) {
    if (nodes <= 0) return false;
    const std::uint32_t entry = open_.pop();
    if (entry == kJoinAround) {
      join_start(kJoinGrains * tree_->grain());
      continue;
    }
    const std::uint32_t label = entry & ~kAgain;
    const bool is_again = entry != label;
    prefetch(labels_[label].octant->ways.peek());
    if (!is_again && (std::exchange(labels_[label].is_settled, true) || try_to_finish(label))) continue;
    const int before = work_;
    expand(label, is_again);
    nodes -= work_ - before;
  }
  return true;
}

std::vector<Vec3> AirSearch::trace_back() const {
  std::vector<Vec3> corners;
  if (has_arrived_) corners.push_back(goal_from(last_place_));
  if (last_ != kNone) corners.push_back(last_place_);
  for (std::uint32_t label = last_; label != kNone; label = labels_[label].parent) {
    const Label& here = labels_[label];
    corners.push_back(here.place);
    // Only the straight step from a free octant's face to an edge's middle is known to be clear.
    if (here.parent != kNone) corners.push_back(labels_[here.parent].octant->place_toward(here.place));
  }
  corners.push_back(from_);
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  std::ranges::reverse(corners);
  return corners;
}

void AirSearch::end_pass(int& nodes) {
  is_over_ = true;
  if (is_second_pass() && !has_arrived_) return;
  std::vector<Vec3> corners = trace_back();
  const int smoothing = kNodesPerCorner * static_cast<int>(corners.size());
  work_ += smoothing;
  nodes -= smoothing;
  pull_taut(*tree_, corners);
  const float way = length_along(corners);
  if (way < length_to_beat_) corners_ = std::move(corners);
  if (is_second_pass() || !has_arrived_ || way <= kLongDetour * length(goal_from(from_) - from_)) return;
  is_over_ = false;
  length_to_beat_ = way;
  most_ = std::min(most_, kSecondPassOctants);
  begin_pass(kLeastEagerness);
}

bool AirSearch::advance(int& nodes) {
  while (!is_over_ && run_pass(nodes)) end_pass(nodes);
  return is_over_;
}

}  // namespace droveway
