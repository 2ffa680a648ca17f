#include "host/travel/placement.h"

#include <algorithm>
#include <map>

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

void Placement::check_all_covered() {
  const Grid& grid = routers_.grid();
  const float reach = radius_of(routers_.largest_size(), grid.cell_size);
  std::map<int, Box> by_tile;
  Box box = kHullOfNothing;
  for (const Box& covered : routers_.ground().covered()) {
    const Box around = widened(covered, reach);
    box = hull(box, around);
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
  if (!parts.empty()) backend_.find_bodies({box, grid, parts.data(), static_cast<int>(parts.size())}, bodies);
  std::ranges::copy_if(bodies, std::back_inserter(unplaced_), [&](Handle body) { return is_agent(tables_, body); });
}

void Placement::push_out_of_obstacles() {
  if (!routers_.rebuilt().empty()) {
    check_all_covered();
    unplaced_.insert(unplaced_.end(), buried_.begin(), buried_.end());
    buried_.clear();
  }
  sort_unique(unplaced_);
  tables_.mirror.need(unplaced_);
  for (const Handle agent : unplaced_) push_out(agent);
  clear_and_trim(unplaced_);
}

void Placement::push_out(Handle agent) {
  const FloorHeights& heights = routers_.heights();
  const Spot spot = heights.spot_of(tables_.states[agent]);
  const AgentTraits& traits = tables_.traits[agent];
  const float radius = traits.radius;
  if (traits.on_link || traits.flies ||
      routers_.ground().fits(spot, radius - 4 * kWallSlop, faction_bit(traits.faction)))
    return;
  const std::optional<Spot> place =
      nearest_fit(routers_.router(routers_.traveller_of(traits))->passable(), spot, radius);
  if (!place) {
    buried_.push_back(agent);
    return;
  }
  heights.put(tables_.states.edit(agent), *place);
  log_.report_push(agent);
  orders_.displaced(agent);
}

}  // namespace droveway
