#include "host/travel/formation.h"

#include <algorithm>

#include "host/ground/free_places.h"
#include "host/ground/places.h"
#include "host/shape_math.h"
#include "kernels/stages/walls.h"

namespace droveway {

std::unordered_map<Handle, Vec3> deal_places(const Tables& tables, std::span<const Handle> agents, Formation ranks,
                                             Vec2 facing) {
  tables.mirror.need(agents);
  std::vector<std::pair<float, Handle>> line;
  line.reserve(agents.size());
  for (const Handle agent : agents) line.emplace_back(-dot(tables.states[agent].position, facing), agent);
  std::ranges::sort(line);
  const std::size_t depth = (line.size() + ranks.columns - 1) / ranks.columns;
  const auto from_middle = [&](std::size_t index, std::size_t count) {
    return (static_cast<float>(index) - static_cast<float>(count - 1) / 2) * ranks.spacing;
  };
  std::unordered_map<Handle, Vec3> offsets(agents.size());
  for (std::size_t rank = 0; rank < depth; ++rank) {
    const auto own = std::span(line).subspan(rank * ranks.columns,
                                             std::min<std::size_t>(ranks.columns, line.size() - rank * ranks.columns));
    for (auto& [key, agent] : own) key = dot(tables.states[agent].position, right_of(facing));
    std::ranges::sort(own);
    for (std::size_t file = 0; file < own.size(); ++file)
      offsets[own[file].second] =
          raised(right_of(facing) * from_middle(file, own.size()) - facing * from_middle(rank, depth), 0);
  }
  return offsets;
}

std::unordered_map<Handle, Spot> places_in_formation(const Order& order, std::span<const Handle> agents,
                                                     const Tables& tables, Routers& routers) {
  constexpr std::size_t kCellsPerAgent = 1024;  // a formation that is more spread out than this is taken as it is
  const FloorHeights& heights = routers.heights();
  const Spot middle = heights.land_in(middle_of(order.goals[0].shape), order.goals[0].band);
  std::unordered_map<Handle, Spot> places;
  places.reserve(agents.size());
  std::vector<Handle> doubtful;
  Box footprint{middle, middle};
  for (const Handle agent : agents) {
    const Spot place = places[agent] = heights.walked(middle, middle + order.offsets.at(agent).ground());
    footprint = hull(footprint, {place, place});
    const bool is_plain = contains(routers.ground().bounds(), place) &&
                          routers.ground().is_clear(middle, place, kWallSlop, 0) &&
                          routers.ground().fits(place, tables.traits[agent].radius - 4 * kWallSlop);
    if (!is_plain) doubtful.push_back(agent);
  }
  if (doubtful.empty()) return places;

  const auto radius_of = [&](Handle agent) { return tables.traits[agent].radius; };
  const auto passable_for = [&](Handle agent) -> const PassableCells& {
    return routers.router(routers.traveller_of(tables.traits[agent]))->passable();
  };
  const float largest = radius_of(std::ranges::max(agents, {}, radius_of));
  const Handle smallest = std::ranges::min(agents, {}, radius_of);
  const std::optional<Cell> first = anchor_of({passable_for(smallest), radius_of(smallest)}, middle);
  if (!first || routers.ground().is_solid(middle)) return places;
  // A pillar, or a wall with a way round it inside the formation, parts nobody.
  CellFlood joined(passable_for(smallest), *first, widened(footprint, 2 * largest + 2 * routers.grid().cell_size));
  for (std::size_t cells = 0; joined.next(); ++cells) {
    if (cells > kCellsPerAgent * agents.size()) return places;
  }
  std::erase_if(doubtful, [&](Handle agent) {
    if (!contains(routers.ground().bounds(), places[agent]) ||
        !routers.ground().fits(places[agent], radius_of(agent) - 4 * kWallSlop))
      return false;
    const std::optional<Cell> cell = anchor_of({passable_for(smallest), radius_of(smallest)}, places[agent]);
    return cell && joined.has_reached(*cell);
  });

  FreePlaces free(heights, largest);
  std::ranges::sort(doubtful);
  for (const Handle agent : agents) {
    if (!std::ranges::binary_search(doubtful, agent)) free.add(places[agent], radius_of(agent));
  }
  const float most = length(footprint.max - footprint.min) + 4 * largest;
  for (const Handle agent : doubtful) {
    Spot& place = places[agent];
    const Vec2 offset = place - middle;
    const float clear = routers.ground().clear_part(middle, place, kWallSlop, 0) * length(offset);
    place = heights.walked(middle, middle + unit(offset) * std::max(clear - radius_of(agent), 0.0F));
    if (const std::optional<Cell> cell = anchor_of({passable_for(agent), radius_of(agent)}, place))
      place = free.find(passable_for(agent), *cell, radius_of(agent), most).value_or(place);
    free.add(place, radius_of(agent));
  }
  return places;
}

}  // namespace droveway
