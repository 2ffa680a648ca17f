#include "host/travel/placement.h"

#include <algorithm>
#include <map>

#include "host/ground/free_places.h"
#include "host/ground/places.h"
#include "host/model/agent_rows.h"
#include "host/shape_math.h"
#include "host/sort_unique.h"
#include "kernels/growth.h"
#include "kernels/stages/walls.h"

namespace droveway {

void Placement::land(Crossings& crossings) {
  const std::size_t first = unplaced_.size();
  crossings.release(unplaced_);
  for (const Handle agent : std::span(unplaced_).subspan(first)) {
    if (stands_fast(tables_, agent)) orders_.displaced(agent);  // it is an obstacle from now on
  }
}

void Placement::forget_absent() {
  const auto has_left = [&](Handle agent) { return tables_.status_of(agent) == Status::kAbsent; };
  std::erase_if(unplaced_, has_left);
  std::erase_if(buried_, has_left);
}

std::vector<Handle> Placement::agents_in(std::span<const Box> boxes, float margin) const {
  const Grid& grid = routers_.grid();
  std::map<int, Box> by_tile;
  Box whole = kHullOfNothing;
  for (const Box& box : boxes) {
    const Box around = widened(box, margin);
    whole = hull(whole, around);
    for_tiles_in(grid, around, [&](int tile) {
      if (tile >= grid.tiles_per_floor()) return;
      Box& part = by_tile.try_emplace(tile, around).first->second;
      part = hull(part, around);
    });
  }
  std::vector<Patch::Part> parts;
  parts.reserve(by_tile.size());
  for (const auto& [tile, part] : by_tile) parts.push_back({tile, part});
  std::vector<Handle> bodies;
  if (!parts.empty()) backend_.find_bodies({whole, grid, parts.data(), static_cast<int>(parts.size())}, bodies);
  std::erase_if(bodies, [&](Handle body) { return !is_agent(tables_, body); });
  return bodies;
}

void Placement::push_out_of_obstacles() {
  if (!routers_.rebuilt().empty()) {
    const std::vector<Handle> covered =
        agents_in(routers_.ground().covered(), radius_of(routers_.largest_size(), routers_.grid().cell_size));
    unplaced_.insert(unplaced_.end(), covered.begin(), covered.end());
    unplaced_.insert(unplaced_.end(), buried_.begin(), buried_.end());
    buried_.clear();
  }
  sort_unique(unplaced_);
  tables_.mirror.need(unplaced_);
  std::vector<std::pair<Handle, Spot>> pushed;
  for (const Handle agent : unplaced_) {
    if (const std::optional<Spot> place = find_way_out(agent)) pushed.emplace_back(agent, *place);
  }
  clear_and_trim(unplaced_);
  if (!pushed.empty()) spread_out(pushed);
  for (const auto& [agent, place] : pushed) {
    routers_.heights().put(tables_.states.edit(agent), place);
    log_.report_push(agent);
    orders_.displaced(agent);
  }
}

void Placement::make_room_to_land(Crossings& crossings) {
  std::vector<std::pair<Handle, Spot>> landing;
  for (const auto& [agent, crossing] : crossings.all()) {
    if (crossing.ticks_left == 1) landing.emplace_back(agent, crossing.to);
  }
  if (!landing.empty()) spread_out(landing);
  for (const auto& [agent, place] : landing) crossings.redirect(agent, place);
}

std::optional<Spot> Placement::find_way_out(Handle agent) {
  const Spot spot = routers_.heights().spot_of(tables_.states[agent]);
  const AgentTraits& traits = tables_.traits[agent];
  if (traits.on_link || traits.flies ||
      routers_.ground().fits(spot, traits.radius - 4 * kWallSlop, faction_bit(traits.faction)))
    return std::nullopt;
  const std::optional<Spot> place =
      nearest_fit(routers_.router(routers_.traveller_of(traits))->passable(), spot, traits.radius);
  if (!place) buried_.push_back(agent);
  return place;
}

// Changes the places that others stand on, or have been given. `pushed` is in ascending order of handle.
void Placement::spread_out(std::vector<std::pair<Handle, Spot>>& pushed) {
  const FloorHeights& heights = routers_.heights();
  const Grid& grid = routers_.grid();
  const float largest = radius_of(routers_.largest_size(), grid.cell_size);
  unsigned avoided = 0;
  for (const auto& [agent, place] : pushed) avoided |= tables_.traits[agent].avoids;
  FreePlaces places(heights, largest, [&](std::span<const Box> boxes) {
    for (const Handle body : agents_in(boxes, 0)) {
      const AgentTraits& traits = tables_.traits[body];
      if (!traits.flies && !traits.on_link && (traits.layers & avoided) != 0 &&
          !std::ranges::binary_search(pushed, body, {}, &std::pair<Handle, Spot>::first))
        places.add(heights.spot_of(tables_.states[body]), traits.radius);
    }
  });
  std::vector<Vec2> points(pushed.size());
  std::ranges::transform(pushed, points.begin(), &std::pair<Handle, Spot>::second);
  places.expect(points);
  std::vector<std::pair<int, std::size_t>> crowded;  // the index of a cell, and a place in `pushed`
  for (std::size_t index = 0; index < pushed.size(); ++index) {
    const auto& [agent, place] = pushed[index];
    const AgentTraits& traits = tables_.traits[agent];
    if (traits.avoids != 0 && !places.is_free(place, traits.radius)) {
      crowded.emplace_back(grid.index_of(heights.cell_at(place)), index);
    } else if ((traits.layers & avoided) != 0) {
      places.add(place, traits.radius);
    }
  }
  std::ranges::sort(crowded);
  // It is better for a few to squeeze in than to be put far off.
  const float radii_off = 6 + 3 * root(static_cast<float>(pushed.size()));
  for (const auto& [cell, index] : crowded) {
    auto& [agent, place] = pushed[index];
    const float radius = tables_.traits[agent].radius;
    const PassableCells& passable = routers_.router(routers_.traveller_of(tables_.traits[agent]))->passable();
    if (const std::optional<Cell> anchor = anchor_of({passable, radius}, place))
      place = places.find(passable, *anchor, radius, radii_off * radius).value_or(place);
    places.add(place, radius);
  }
}

}  // namespace droveway
