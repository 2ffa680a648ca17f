#pragma once

#include "kernels/stages/sweep.h"

// Moves each named agent's aim along the corners that it carries, once it has made its move. It looks every few ticks,
// and on every tick near a corner.

namespace droveway {

inline constexpr std::uint64_t kTicksBetweenLooks = 8;

// One named agent, where it stands.
struct Wayfarer {
  const TickView& view;
  const WayAhead& way;
  const AgentTraits& traits;
  Vec2 position;
  Footing footing;

  // Of a point near a corner.
  [[nodiscard]] DW_SHARED Footing footing_by(const WayCorner& corner, Vec2 point) const {
    const Footing own{corner.floor, corner.height};
    return view.settings.grid.is_stacked() ? floor_heights_of(view).walk(own, corner.point, point) : own;
  }

  // The walk has to end on the floor at `height`, unless that is kHuge.
  [[nodiscard]] DW_SHARED bool can_walk_to(Vec2 point, float height) const {
    const Grid& grid = view.settings.grid;
    Footing end = footing;
    return is_walk_clear(view, end, position, point, way.sweep_radius, kAllLayers | faction_bit(traits.faction)) &&
           (!grid.is_stacked() || height == kHuge || magnitude(end.height - height) <= grid.head_room / 2);
  }
};

DW_SHARED bool has_leg_after(const WayAhead& way, const Waypoint& at) { return at.passed + 1 < way.count; }

DW_SHARED void cut_corners(const Wayfarer& self, Waypoint& at) {
  constexpr float kOnTheSpot = 0.02F;
  while (has_leg_after(self.way, at)) {
    const WayCorner& next = self.way.corners[at.passed + 1];
    const float distance = length(at.aim - self.position);
    // Close to the corner, a cut over dearer ground is too short to matter.
    const bool may_cut = distance < self.traits.radius || !self.way.corners[at.passed].is_costly;
    if (distance >= kOnTheSpot && !(may_cut && self.can_walk_to(next.point, next.height))) return;
    at = {next.point, next.left, 0, static_cast<std::uint8_t>(at.passed + 1)};
  }
}

// Moves the corner along the next leg as far as the agent can see. It then rounds the wall itself, and does not
// struggle toward a cell's centre that others are standing on.
DW_SHARED void slide_corner(const Wayfarer& self, Waypoint& at) {
  constexpr int kHalvings = 4;
  const float near = 2 * (self.traits.radius + self.view.settings.grid.cell_size);
  if (!has_leg_after(self.way, at) || length(at.aim - self.position) >= near) return;
  const WayCorner& next = self.way.corners[at.passed + 1];
  const Vec2 leg = next.point - at.aim;
  float stride = lesser(length(leg), near);
  for (int halving = 0; halving < kHalvings; ++halving) {
    stride /= 2;
    const Vec2 further = at.aim + unit(leg) * stride;
    if (!self.can_walk_to(further, self.footing_by(self.way.corners[at.passed], further).height)) continue;
    at = {further, length(next.point - further) + next.left, 0, at.passed};
  }
}

// The crowd may have pushed it behind something, or something may have been built in its way.
DW_SHARED bool is_cut_off(const Wayfarer& self, Waypoint& at) {
  const TickSettings& settings = self.view.settings;
  const Vec2 offset = at.aim - self.position;
  const bool is_held_up = dot(self.view.states[self.way.agent].velocity, unit(offset)) < self.traits.max_speed / 2;
  if (!is_held_up && at.checked_in == settings.ways.ground_edition) return false;
  const float farthest = kRejoinCells * settings.grid.cell_size;
  const bool is_far = length(offset) > farthest;
  at.checked_in = is_far ? 0 : settings.ways.ground_edition;
  return !self.can_walk_to(is_far ? self.position + unit(offset) * farthest : at.aim,
                           is_far ? kHuge : self.footing_by(self.way.corners[at.passed], at.aim).height);
}

// Every 2 s if its way is congested, and every 16 s if the map has changed at all.
DW_SHARED bool wants_review(const Wayfarer& self, const Waypoint& at, std::uint64_t look) {
  const TickView& view = self.view;
  const auto period =
      static_cast<std::uint64_t>(greater(static_cast<int>(2 * view.settings.tick_rate / kTicksBetweenLooks), 1));
  if (look % period != 0) return false;
  if (look % (8 * period) == 0 && self.way.searched_in != view.settings.ways.ground_edition) return true;
  if (view.congestion.directory == nullptr) return false;
  float ahead = 0;
  float delay = 0;
  Vec2 from = self.position;
  Footing footing = self.footing;
  for (int index = at.passed; index < self.way.count; ++index) {
    const WayCorner& corner = self.way.corners[index];
    ahead += length(corner.point - from);
    delay += delay_along(floor_heights_of(view), view.congestion, footing, from, corner.point);
    from = corner.point;
    footing = {corner.floor, corner.height};
  }
  return delay > ahead / 4 + 8 * self.traits.radius;
}

DW_SHARED bool runs_low(const Wayfarer& self, const Waypoint& at) {
  const WayAhead& way = self.way;
  const float refined = length(at.aim - self.position) + at.left - way.unrefined;
  return (way.has_more && !has_leg_after(way, at) && !way.corners[at.passed].has_link) ||
         (way.must_change ? refined <= self.traits.max_speed
                          : !way.is_whole && refined < kRefinedCells * self.view.settings.grid.cell_size);
}

// Returns true if the host has to look at the agent.
DW_SHARED bool follow_way(const TickView& view, const WayAhead& way) {
  const TickSettings& settings = view.settings;
  const AgentState& state = view.states[way.agent];
  const AgentTraits& traits = view.traits[way.agent];
  Waypoint at = view.waypoints[way.agent];
  at.asks = 0;
  const std::uint64_t turn = settings.ways.tick + traits.id;
  const bool its_turn = turn % kTicksBetweenLooks == 0;
  const float close = traits.radius + 2 * traits.max_speed / settings.tick_rate;
  const bool fights = settings.has_conducts && view.reactions[way.agent].phase != Phase::kNone;
  if (!traits.on_link && !fights && traits.max_speed > 0 &&
      (its_turn || length_squared(at.aim - state.position) <= close * close)) {
    const Wayfarer self{
        view, way, traits, state.position,
        settings.grid.is_stacked() ? floor_heights_of(view).under(state.position, state.floor) : Footing{}};
    cut_corners(self, at);
    slide_corner(self, at);
    int asks = (runs_low(self, at) ? kRunsLow : 0) | (way.corners[at.passed].has_link ? kNearsLink : 0);
    if (its_turn && !way.must_change) {
      asks |= (is_cut_off(self, at) ? kIsCutOff : 0) |
              (wants_review(self, at, turn / kTicksBetweenLooks) ? kWantsReview : 0);
    }
    at.asks = static_cast<std::uint8_t>(asks);
  }
  view.waypoints[way.agent] = at;
  return at.asks != 0;
}

}  // namespace droveway
