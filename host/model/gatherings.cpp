#include "host/model/gatherings.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "host/limits.h"
#include "host/shape_math.h"
#include "kernels/core/hash.h"
#include "kernels/growth.h"

namespace droveway {
namespace {

constexpr float kBulkPerUnit = 1 << 16;
constexpr float kRestlessSeconds = 1.5F;
constexpr float kFillingSeconds = 1;
// The part of the ground, or of the air, that a settled crowd takes up.
constexpr float kPackedOnGround = 0.75F;
constexpr float kPackedInAir = 0.42F;

bool gathers(const Order& order) {
  return order.has_goal() && !order.remove_on_arrival && !order.is_to_waypoint() && order.offsets.empty();
}

// The count of goals is kept whole, since it says how many rows the crowd has.
std::uint64_t key_of(const Order& order) {
  const std::uint64_t place = order.target ? mix(*order.target, Vec2{order.range, 1}) : hash_of(order.goals);
  return mix(place, std::uint64_t{order.flies}) << 10U | order.goals.size() << 1U | (order.flies ? 1U : 0U);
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

float Gatherings::spread_of(const Tables& tables, std::span<const Handle> agents) {
  const Crowd crowd{.rows = {0, 1}, .flies = tables.traits[agents[0]].flies};
  std::int64_t bulk = 0;
  for (const Handle agent : agents) bulk += bulk_of(standing_radius(tables.traits[agent]), crowd.flies);
  return spread_of(crowd, bulk);
}

Spreads Gatherings::spreads_of(const Crowd& crowd) {
  if (crowd.members <= 1) return {};
  return {spread_of(crowd, crowd.bulk), spread_of(crowd, crowd.settled), spread_of(crowd, crowd.bulk - crowd.settled),
          spread_of(crowd, crowd.bulk / crowd.members * crowd.rows.count)};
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
      site.set_goal(order.goals[index], order.flies);
      if (earlier == nullptr) site.anchor = site.middle;
      note_move(crowd, site);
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
  outdate(*crowd);
  if (--crowd->orders > 0) return;
  rows_.give_back(crowd->rows);
  const std::uint64_t key = crowd->key;  // the crowd goes with it
  crowds_.erase(key);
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
  if (sign < 0 && is_settled && crowd.settled == 0 && crowd.members > 0) {
    for (Site& site : std::span(sites_).subspan(crowd.rows.first, crowd.rows.count))
      site.passed_ticks = ticks_in(kRestlessSeconds);
  }
  outdate(crowd);
}

// A goal that only trembles has not moved.
void Gatherings::note_move(Crowd& crowd, Site& site) {
  constexpr float kTremble = 0.4F;
  if (length(site.middle - site.anchor) <= kTremble) return;
  site = {site.middle, site.size, site.perimeter, site.middle, site.lean};
  site.restless_ticks = ticks_in(kRestlessSeconds);
  outdate(crowd);
}

void Gatherings::note_target(const Order& order, Vec3 middle) {
  const float radius = tables_.traits[*order.target].radius;
  const Status status = tables_.status_of(*order.target);
  Site& site = sites_[order.crowd->rows.first];
  site.middle = middle;
  // One at rest is only shoved about. If that kept its followers pressing, they would never stop shoving it.
  if (site.size == 0 || status == Status::kIdle || has_settled(status)) site.anchor = middle;
  if (std::exchange(site.size, radius) != radius) outdate(*order.crowd);
  note_move(*order.crowd, site);
}

bool Gatherings::note_entry(const Order& order, std::uint32_t goal, Vec3 inward) {
  Site& site = sites_[order.crowd->rows.first + goal];
  const bool is_counted = site.entries < order.crowd->members;
  site.entries = std::min(site.entries + 1, order.crowd->members);
  site.lean = site.lean + (unit(inward) - site.lean) * (1 / static_cast<float>(site.entries));
  site.filling_ticks = ticks_in(kFillingSeconds);
  outdate(*order.crowd);
  // Later ones have mostly come round the pile.
  return is_counted && std::has_single_bit(site.entries) && site.entries <= order.crowd->members / 4 + 1 &&
         !order.target;
}

void Gatherings::note_walls(const Order& order, std::uint32_t goal, float ahead, float behind) {
  Site& site = sites_[order.crowd->rows.first + goal];
  site.ahead = ahead;
  site.behind = behind;
}

void Gatherings::note_dead_end(const Order& order, std::uint32_t goal, Vec3 inward) {
  constexpr float kWeight = 0.1F;
  Site& site = sites_[order.crowd->rows.first + goal];
  site.lean = site.lean + (unit(inward) - site.lean) * kWeight;
  outdate(*order.crowd);
}

void Gatherings::note_rest(const Order& order, std::uint32_t goal, float radius, bool is_on_its_ground) {
  Crowd& crowd = *order.crowd;
  if (crowd.members > 1) {
    Site& site = sites_[crowd.rows.first + goal];
    if (!is_on_its_ground && site.filling_ticks == 0) {
      // A row, or what half of the rest would need in the open. Along a street it takes ever longer strides.
      const float for_half =
          spread_of(crowd, crowd.bulk + (crowd.bulk - crowd.settled) / 2) - spread_of(crowd, crowd.bulk);
      site.grown = std::min(site.grown + std::max({1.6F * radius, for_half, 0.25F * site.grown}), limits::kCoordinate);
    }
    if (is_on_its_ground || site.filling_ticks == 0) site.filling_ticks = ticks_in(kFillingSeconds);
  }
  crowd.settled = std::min(crowd.settled + bulk_of(radius, crowd.flies), crowd.bulk);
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

void Gatherings::update() {
  std::size_t kept = 0;
  // A crowd that has ended and begun again is listed twice.
  for (const std::uint64_t key : stale_) {
    const auto entry = crowds_.find(key);
    if (entry == crowds_.end() || !std::exchange(entry->second.is_stale, false)) continue;
    const Crowd& crowd = entry->second;
    const Spreads spreads = spreads_of(crowd);
    bool is_timed = false;
    for (std::uint32_t row = crowd.rows.first; row < crowd.rows.first + crowd.rows.count; ++row) {
      Site& site = sites_[row];
      tables_.gatherings.edit(row) = site.gathering(spreads, crowd.range, crowd.flies);
      for (std::uint16_t* ticks : {&site.restless_ticks, &site.filling_ticks, &site.passed_ticks}) {
        is_timed = is_timed || *ticks > 0;
        *ticks -= *ticks > 0 ? 1 : 0;
      }
    }
    if (is_timed) stale_[kept++] = key;
  }
  stale_.resize(kept);
  for (const std::uint64_t key : stale_) crowds_.at(key).is_stale = true;
}

}  // namespace droveway
