#include "host/model/gatherings.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/growth.h"

namespace droveway {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kBulkPerUnit = 1 << 16;
constexpr float kRestlessSeconds = 1.5F;
constexpr float kFillingSeconds = 1.0F;
constexpr float kPackedOnGround = 0.8F;
constexpr float kPackedInAir = 0.45F;

// By Newton's method, since a library's may differ in the last bit between machines.
float cube_root(float value) {
  float guess = std::max(root(value), 1.0F);
  for (int step = 0; step < 64; ++step) guess = (2 * guess + value / (guess * guess)) / 3;
  return guess;
}

bool gathers(const Order& order) { return order.has_goal() && !order.remove_on_arrival && order.offsets.empty(); }

// The count of goals is kept whole, since it says how many rows the crowd has.
std::uint64_t key_of(const Order& order) {
  const std::uint64_t place = order.target ? mix(*order.target, Vec2{order.range, 1}) : hash_of(order.goals);
  return mix(place, std::uint64_t{order.flies}) << 10U | order.goals.size() << 1U | (order.flies ? 1U : 0U);
}

float size_of(const Zone& goal, bool flies) {
  constexpr float kTallest = 1e4F;
  if (!flies) return root(area_of(goal.shape) / kPi);
  if (goal.is_sphere) return std::get<Circle>(goal.shape).radius;
  const float volume = area_of(goal.shape) * std::min(goal.band.high - goal.band.low, kTallest);
  return volume > 0 ? cube_root(volume * 0.75F / kPi) : 0;
}

float perimeter_of(const Shape& shape) {
  if (const auto* circle = std::get_if<Circle>(&shape)) return 2 * kPi * circle->radius;
  const Box bounds = bounds_of(shape);
  return 2 * (bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y);
}

}  // namespace

std::int64_t Gatherings::bulk_of(float radius, bool flies) {
  constexpr float kLargest = 0x1p40F;  // of which a world's agents cannot overflow a sum
  return static_cast<std::int64_t>(std::min(radius * radius * (flies ? radius : 1) * kBulkPerUnit, kLargest)) + 1;
}

float Gatherings::spread_of(const Crowd& crowd, std::int64_t bulk) {
  const float each = static_cast<float>(bulk) / kBulkPerUnit / static_cast<float>(crowd.rows.count);
  return crowd.flies ? cube_root(each / kPackedInAir) : root(each / kPackedOnGround);
}

std::uint16_t Gatherings::ticks_in(float seconds) const { return static_cast<std::uint16_t>(seconds * tick_rate_ + 1); }

void Gatherings::join(Order& order, const Crowd* earlier) {
  if (!gathers(order)) return;
  const std::uint64_t key = key_of(order);
  const auto [entry, is_new] = crowds_.try_emplace(key);
  Crowd& crowd = entry->second;
  if (is_new) {
    crowd = {.key = key,
             .rows = rows_.take(order.target ? 1 : static_cast<std::uint32_t>(order.goals.size())),
             .seniority = order.seniority,
             .range = order.target ? std::max(order.range, kTiny) : 0,
             .flies = order.flies};
    grow_gently(sites_, crowd.rows.first + crowd.rows.count);
    tables_.gatherings.reserve_for_bursts(sites_.size());
    if (earlier != nullptr && earlier->rows.count != crowd.rows.count) earlier = nullptr;
    for (std::uint32_t index = 0; index < crowd.rows.count; ++index) {
      Site& site = sites_[crowd.rows.first + index] = earlier != nullptr ? sites_[earlier->rows.first + index] : Site{};
      if (order.target) continue;
      const Zone& goal = order.goals[index];
      site.size = size_of(goal, order.flies);
      site.perimeter = perimeter_of(goal.shape);
      const Vec3 middle = raised(middle_of(goal.shape), order.flies ? (goal.band.low + goal.band.high) / 2 : 0);
      if (earlier == nullptr) site.anchor = middle;
      move_site(crowd, site, middle);
    }
  }
  order.crowd = &crowd;
  order.seniority = crowd.seniority;
  ++crowd.orders;
  crowd.members += order.members;
  crowd.bulk += order.bulk;
  outdate(crowd);
}

void Gatherings::leave(Order& order) {
  Crowd* crowd = std::exchange(order.crowd, nullptr);
  if (crowd == nullptr) return;
  crowd->members -= order.members;
  crowd->bulk -= order.bulk;
  crowd->settled = std::min(crowd->settled, crowd->bulk);
  if (--crowd->orders > 0) return outdate(*crowd);
  rows_.give_back(crowd->rows);
  crowds_.erase(std::uint64_t{crowd->key});
}

void Gatherings::rejoin(Order& order) {
  Order before{.members = order.members, .bulk = order.bulk, .crowd = order.crowd};
  if (before.crowd == nullptr) return;
  join(order, before.crowd);
  if (before.crowd->orders == 1) order.crowd->settled += before.crowd->settled;
  leave(before);
}

void Gatherings::count(Order& order, float radius, int sign, bool is_settled) {
  if (order.crowd == nullptr) return;
  Crowd& crowd = *order.crowd;
  const std::int64_t bulk = sign * bulk_of(radius, crowd.flies);
  order.bulk += bulk;
  crowd.bulk += bulk;
  crowd.members += sign;
  crowd.settled = std::clamp<std::int64_t>(crowd.settled + (is_settled ? bulk : 0), 0, crowd.bulk);
  outdate(crowd);
}

// A goal that only trembles has not moved.
void Gatherings::move_site(Crowd& crowd, Site& site, Vec3 middle) {
  constexpr float kTremble = 0.4F;
  site.middle = middle.ground();
  if (length(middle - site.anchor) <= kTremble) return;
  site.anchor = middle;
  site.grown = 0;
  site.entries = 0;
  site.restless_ticks = ticks_in(kRestlessSeconds);
  outdate(crowd);
}

void Gatherings::note_target(const Order& order, Vec3 middle, float radius) {
  Site& site = sites_[order.crowd->rows.first];
  if (site.size == 0) site.anchor = middle;
  if (std::exchange(site.size, radius) != radius) outdate(*order.crowd);
  move_site(*order.crowd, site, middle);
  site.middle = {};
}

void Gatherings::note_entry(const Order& order, std::uint32_t goal, Vec3 velocity) {
  Site& site = sites_[order.crowd->rows.first + goal];
  site.entries = std::min(site.entries + 1, order.crowd->members);
  site.lean = site.lean + (unit(velocity) - site.lean) * (1 / static_cast<float>(site.entries));
  site.filling_ticks = ticks_in(kFillingSeconds);
  outdate(*order.crowd);
}

void Gatherings::note_dead_end(const Order& order, std::uint32_t goal, Vec3 offset) {
  Site& site = sites_[order.crowd->rows.first + goal];
  site.lean = site.lean + (unit(offset) - site.lean) * 0.1F;
  outdate(*order.crowd);
}

void Gatherings::note_rest(const Order& order, std::uint32_t goal, Vec3 offset, float radius, bool is_on_its_ground) {
  Crowd& crowd = *order.crowd;
  Site& site = sites_[crowd.rows.first + goal];
  crowd.settled = std::min(crowd.settled + bulk_of(radius, crowd.flies), crowd.bulk);
  if (!is_on_its_ground && site.filling_ticks == 0 && crowd.members > 1) {
    const float spread = spread_of(crowd, crowd.bulk);
    site.grown += std::max(std::max(1.6F * radius, 0.25F * site.grown),
                           spread_of(crowd, crowd.bulk + (crowd.bulk - crowd.settled) / 2) - spread);
    site.lean = site.lean + (unit(offset) - site.lean) * 0.0F;
  }
  if (is_on_its_ground || site.filling_ticks == 0) site.filling_ticks = ticks_in(kFillingSeconds);
  outdate(crowd);
}

void Gatherings::note_setting_off(const Order& order, float radius) {
  if (order.crowd == nullptr) return;
  order.crowd->settled = std::max<std::int64_t>(order.crowd->settled - bulk_of(radius, order.flies), 0);
  outdate(*order.crowd);
}

void Gatherings::outdate(Crowd& crowd) {
  if (!std::exchange(crowd.is_stale, true)) stale_.push_back(crowd.key);
}

Gathering Gatherings::row_for(const Crowd& crowd, const Site& site) {
  Gathering row{.range = crowd.range,
                .is_restless = site.restless_ticks > 0,
                .is_filling = site.filling_ticks > 0,
                .lean = site.lean.ground(),
                .middle = site.middle};
  if (crowd.members <= 1) return row;
  const float spread = spread_of(crowd, crowd.bulk);
  const float one = spread_of(crowd, crowd.bulk / crowd.members * crowd.rows.count);
  const float left = spread_of(crowd, crowd.bulk - crowd.settled);
  if (crowd.range > 0) {  // a ring that is a row too thin, so that it fills from the inside
    const float hole = std::max(site.size, (1 - kMostInsideRange) * crowd.range - one);
    row.reach = std::max(crowd.range, crowd.flies ? cube_root(hole * hole * hole + spread * spread * spread) - 2 * one
                                                  : root(hole * hole + spread * spread) - 2 * one);
  } else if (crowd.flies || site.size == 0) {
    row.reach = std::max(spread - site.size, 0.0F);
  } else if (spread > site.size) {  // a rim this wide adds the perimeter times it, and a disc of that radius
    const float half = site.perimeter / (2 * kPi);
    row.reach = std::max(root(half * half + spread * spread - site.size * site.size) - half - one, 0.0F);
  }
  row.reach += site.grown;
  row.spread = spread + site.grown;
  row.depth = 2 * std::max(left - 1.01F * one, 0.0F);
  // A goal that is long and thin, or roomy, is best entered straight. So is any, unless they come from all sides.
  const float round = site.size > 0 ? std::min(2 * kPi * std::min(site.size, spread) / site.perimeter, 1.0F) : 1;
  row.pull = std::clamp(1 - length(site.lean), round * round, 1.0F);
  row.core = row.pull > 0.5F
                 ? spread_of(crowd, crowd.settled) * 1.0F + 1.5F * one + site.grown
                 : kHuge;
  if (crowd.range > 0) {
    const float hole = std::max(site.size, (1 - kMostInsideRange) * crowd.range - one);
    const float rim = std::max(crowd.range, site.size + one) + one;
    row.pull = spread * spread > 0.8F * (rim * rim - hole * hole) ? 1 : 0;
  }
  row.patience = 3.0F * left;
  return row;
}

void Gatherings::update() {
  std::size_t kept = 0;
  // A crowd that has ended and begun again is listed twice.
  for (const std::uint64_t key : stale_) {
    const auto entry = crowds_.find(key);
    if (entry == crowds_.end() || !std::exchange(entry->second.is_stale, false)) continue;
    const Crowd& crowd = entry->second;
    bool is_timed = false;
    for (std::uint32_t row = crowd.rows.first; row < crowd.rows.first + crowd.rows.count; ++row) {
      Site& site = sites_[row];
      tables_.gatherings.edit(row) = row_for(crowd, site);
      is_timed = is_timed || site.restless_ticks > 0 || site.filling_ticks > 0;
      for (std::uint16_t* ticks : {&site.restless_ticks, &site.filling_ticks}) *ticks -= *ticks > 0 ? 1 : 0;
    }
    if (is_timed) stale_[kept++] = key;
  }
  stale_.resize(kept);
  for (const std::uint64_t key : stale_) crowds_.at(key).is_stale = true;
}

}  // namespace droveway
