#include "host/model/site.h"

#include <algorithm>
#include <numbers>

#include "host/shape_math.h"

namespace droveway {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

// How far the whole pile is to stand beyond the goal, so as not to close the door that it comes in by.
float offset_of(const Site& site, const Spreads& spreads) {
  constexpr float kRadiiFromDoor = 8;
  if (spreads.all <= site.size) return 0;
  const float needed = std::min(spreads.all + kRadiiFromDoor * spreads.one - site.behind, site.ahead - spreads.all);
  return std::clamp(needed, 0.0F, (spreads.all - site.size) / 2);  // it still has to cover the goal
}

// A pile against a wall is half a disc.
float against_wall(const Site& site, float radius) {
  return site.ahead < radius ? radius * root(2 / (1 + site.ahead / radius)) : radius;
}

// The tighter this is, the rounder the pile, and the more have to walk round it.
float core_of(const Site& site, const Spreads& spreads) {
  return against_wall(site, spreads.settled) * 1.03F + 1.5F * spreads.one;
}

Vec3 heart_of(const Site& site, const Spreads& spreads) {
  constexpr float kAheadOfNeed = 1.25F;  // since a pile grows most toward those who come
  const float core = core_of(site, spreads);
  const float shift = offset_of(site, spreads) + kAheadOfNeed * std::max(spreads.all - core, 0.0F);
  return site.middle + site.lean * std::clamp(site.ahead - core, 0.0F, shift);
}

// From 0 for a goal that is long and thin, or roomy, and so is best entered straight, to 1 for one that a pile will
// fill.
float roundness(const Site& site, float spread) {
  const float part = site.size > 0 ? std::min(2 * kPi * std::min(site.size, spread) / site.perimeter, 1.0F) : 1;
  return part * part;
}

// Followers stand in a ring. It is a row too thin at first, so that it fills from the inside.
void size_ring(const Site& site, const Spreads& spreads, bool flies, Gathering& row) {
  constexpr float kCrowded = 0.45F;  // of the room in range, from which gaps would keep some out of a single row
  const float spread = spreads.all;
  const float hole = std::max(site.size, (1 - kMostInsideRange) * row.range - spreads.one);
  const float outer =
      flies ? cube_root(hole * hole * hole + spread * spread * spread) : root(hole * hole + spread * spread);
  row.reach = std::max(row.range, outer - 2 * spreads.one);
  const float rim = std::max(row.range, site.size + spreads.one) + spreads.one;
  const bool is_single_row = kMostInsideRange * row.range < spreads.one;
  row.pull = is_single_row && spread * spread > kCrowded * (rim * rim - hole * hole) ? 1 : 0;
}

void size_pile(const Site& site, const Spreads& spreads, bool flies, Gathering& row) {
  const float spread = against_wall(site, spreads.all);
  if (flies || site.size == 0) {
    row.reach = std::max(spread - site.size, 0.0F);
  } else if (spread > site.size) {  // a rim adds its width times the perimeter, and a disc of that radius
    const float half = site.perimeter / (2 * kPi);
    row.reach = std::max(root(half * half + spread * spread - site.size * site.size) - half - spreads.one, 0.0F);
  }
  row.reach += offset_of(site, spreads);
  // Unless they come from all sides.
  row.pull = std::clamp(1 - length(site.lean), roundness(site, spread), 1.0F);
  row.core = row.pull > 0.5F && !flies ? core_of(site, spreads) : kHuge;
}

}  // namespace

float cube_root(float value) {
  if (value <= 0) return 0;
  float guess = std::max(root(value), 1.0F);
  for (int step = 0; step < 64; ++step) guess = (2 * guess + value / (guess * guess)) / 3;
  return guess;
}

void Site::set_goal(const Zone& goal, bool flies) {
  constexpr float kTallest = 1e4F;
  const Box bounds = bounds_of(goal.shape);
  const auto* circle = std::get_if<Circle>(&goal.shape);
  middle = raised(middle_of(bounds), flies ? (goal.band.low + goal.band.high) / 2 : 0);
  if (flies) {
    const float volume = area_of(goal.shape) * std::min(goal.band.high - goal.band.low, kTallest);
    size = goal.is_sphere ? circle->radius : cube_root(volume * 0.75F / kPi);
  } else {
    size = root(area_of(goal.shape) / kPi);
  }
  const Vec2 sides = bounds.max - bounds.min;
  perimeter = circle != nullptr || flies ? 2 * kPi * size : 2 * (sides.x + sides.y);
}

Gathering Site::gathering(const Spreads& spreads, float range, bool flies) const {
  // Flyers do not go round a pile, so theirs grows only toward those who come.
  const Vec3 heart = flies ? middle + lean * spreads.all : heart_of(*this, spreads);
  Gathering row{.range = range,
                .is_restless = restless_ticks > 0,
                .is_filling = filling_ticks > 0,
                .is_passed = passed_ticks > 0,
                .lean = lean.ground(),
                .heart = heart.ground(),
                .heart_height = heart.z};
  if (spreads.all == 0) return row;
  (range > 0 ? size_ring : size_pile)(*this, spreads, flies, row);
  row.reach += grown;
  row.spread = spreads.all + grown;
  // Into a long or roomy goal the first walk straight, as they would anyway.
  const bool matters = !row.is_restless && (spreads.settled > 0 || range > 0 || roundness(*this, spreads.all) > 0.5F);
  row.near = matters ? row.reach + std::min(spreads.all, 3 * spreads.settled) + grown : 0;
  row.depth = 2 * std::max(spreads.unsettled - 1.01F * spreads.one, 0.0F);
  // Until the goal itself has proved to be full, it is worth walking half way round it.
  const float half_round = range > 0 ? kPi * std::max(range, size + spreads.one) : perimeter / 2;
  row.patience = kPi * spreads.unsettled + (grown == 0 ? half_round : 0);
  return row;
}

}  // namespace droveway
