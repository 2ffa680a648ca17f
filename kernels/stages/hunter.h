#pragma once

#include "kernels/stages/sweep.h"

// How an agent with an engage rule stands to one hostile.
namespace droveway {

// Bodies never quite touch, so no range is less than this.
template <class F>
DW_SHARED F effective_range(F range, F radius) {
  return greater(range, radius / 4);
}

// A chaser comes this far inside its range, so that a jostle does not take it out again.
template <class F>
DW_SHARED F inner_range(F range, F radius) {
  return range - lesser(range / 3, radius / 2);
}

struct Hunter {
  const TickView& view;
  Handle handle;
  Vec2 position;
  Footing footing;  // a flyer has the height of its middle
  float radius;
  float sight;
  float range;
  std::uint32_t enemies;
  Faction faction;
  bool flies;
  bool needs_line_of_sight;
};

// Of a walker's feet, or of a flyer's middle.
DW_SHARED float height_of(const TickView& view, Handle agent) {
  if (view.traits[agent].flies) return view.air.flights[view.air.rows[agent]].position.z;
  const AgentState& state = view.states[agent];
  return view.treads != nullptr ? floor_heights_of(view).under(state.position, state.floor).height : 0;
}

DW_SHARED Hunter hunter_of(const TickView& view, Handle agent) {
  const AgentTraits& traits = view.traits[agent];
  const Conduct& conduct = view.conducts[agent];
  const float range = effective_range(conduct.range, traits.radius);
  return {view,
          agent,
          view.states[agent].position,
          {view.states[agent].floor, height_of(view, agent)},
          traits.radius,
          greater(conduct.sight, range),
          range,
          view.settings.hostility.enemies[traits.faction],
          traits.faction,
          traits.flies,
          conduct.needs_line_of_sight};
}

// The handle may be kNobody, or have gone to another body since it was taken.
DW_SHARED bool is_hostile(const TickView& view, std::uint32_t enemies, Handle other) {
  if (other == kNobody || view.states[other].status == Status::kAbsent) return false;
  const AgentTraits& traits = view.traits[other];
  return (enemies >> traits.faction & 1U) != 0 && view.plans[traits.plan].mode != Mode::kObstacle;
}
DW_SHARED bool is_hostile(const Hunter& self, Handle other) { return is_hostile(self.view, self.enemies, other); }

// Between their edges. Two walkers are as tall as they are wide, so that a slope does not keep them out of range.
DW_SHARED float gap_to(const Hunter& self, Handle other) {
  const AgentTraits& traits = self.view.traits[other];
  const float level = length(self.view.states[other].position - self.position);
  const float radii = self.radius + traits.radius;
  float rise = height_of(self.view, other) - self.footing.height;
  if (self.flies || traits.flies) {
    rise += (traits.flies ? 0 : traits.radius) - (self.flies ? 0 : self.radius);
    return length(Vec2{level, rise}) - radii;
  }
  return magnitude(rise) <= radii ? level - radii : length(Vec2{greater(level - radii, 0.0F), magnitude(rise) - radii});
}

// True if a disc can go this far toward the other, and is then on its floor.
DW_SHARED bool is_way_clear(const Hunter& self, Handle other, float distance, float radius, std::uint32_t layers) {
  const Grid& grid = self.view.settings.grid;
  Footing footing = self.footing;
  const Vec2 end = self.position + capped(self.view.states[other].position - self.position, distance);
  return is_walk_clear(self.view, footing, self.position, end, radius, layers) &&
         (!grid.is_stacked() || self.view.traits[other].flies ||
          !are_floors_apart(grid, footing.height, height_of(self.view, other)));
}

// The host decides this for a flyer, since only it knows what is solid in the air.
DW_SHARED bool can_strike(const Hunter& self, Handle other) {
  return !self.needs_line_of_sight || self.flies || is_way_clear(self, other, kHuge, kWallSlop, 0);
}

DW_SHARED bool has_clear_run(const Hunter& self, Handle other, float gap) {
  return !self.flies && !self.view.traits[other].flies &&
         is_way_clear(self, other, greater(gap - inner_range(self.range, self.radius), 0.0F), kSlimmed * self.radius,
                      kAllLayers | faction_bit(self.faction));
}

struct Sighting {
  Handle agent = kNobody;
  float gap = kHuge;
};

}  // namespace droveway
