#include "host/travel/journey.h"

#include <algorithm>

#include "host/shape_math.h"

namespace droveway {

WayAhead way_of(const Journey& journey) {
  const std::vector<Corner>& corners = journey.route.corners;
  WayAhead way{.agent = journey.agent,
               .unrefined = journey.unrefined,
               .sweep_radius = journey.mover().sweep_radius,
               .searched_in = journey.searched_in,
               .is_whole = journey.route.is_whole,
               .must_change = journey.must_change};
  while (way.count < std::min<std::size_t>(corners.size(), kWayCorners)) {
    if (corners[way.count++].link) break;
  }
  way.has_more = way.count < corners.size();
  float left = way.unrefined;
  for (std::size_t index = corners.size(); index-- > 0;) {
    const Spot point = corners[index].point;
    if (index < way.count) {
      way.corners[index] = {point,
                            point.z,
                            left,
                            static_cast<std::uint8_t>(journey.passable().heights().cell_at(point).floor),
                            corners[index].link.has_value(),
                            (journey.costly >> index & 1U) != 0};
    }
    if (index > 0) left += length(point - corners[index - 1].point);
  }
  return way;
}

std::uint8_t costly_corners(const Journey& journey, Vec2 from) {
  const PassableCells& passable = journey.passable();
  const std::vector<Corner>& corners = journey.route.corners;
  std::uint8_t costly = 0;
  for (std::size_t index = 0; passable.has_weights() && index < kWayCorners && index + 1 < corners.size(); ++index) {
    const Vec2 corner = corners[index].point;
    const Vec2 next = corners[index + 1].point;
    for_tiles_in(passable.grid(), hull(hull({from, from}, {corner, corner}), {next, next}), [&](int tile) {
      if (!passable.tile(tile).weights.empty()) costly |= 1U << index;
    });
    from = corner;
  }
  return costly;
}

void catch_up(Route& route, const Waypoint& at, const FloorHeights& heights) {
  route.corners.erase(route.corners.begin(), route.corners.begin() + at.passed);
  Spot& next = route.corners[0].point;
  if (!(at.aim == next)) next = heights.walked(next, at.aim);
}

float cost_beyond_corners(const Route& route, const Destination& destination) {
  if (route.is_whole) return 0;
  if (route.next_hop == 0) {
    const Spot end = route.corners.back().point;
    return length(nearest_in(destination.cells.goals(), end) - end);
  }
  return static_cast<float>(route.hops[route.next_hop - 1].cost_beyond) *
         destination.router->passable().grid().cell_size / kCellCost;
}

float cost_of(const Route& route, const Destination& destination, Spot from) {
  const PassableCells& passable = destination.router->passable();
  const Ground& ground = passable.ground();
  float cost = cost_beyond_corners(route, destination);
  Corner before{from};
  for (const Corner& corner : route.corners) {
    if (!before.link) {
      cost +=
          passable.cost_along(before.point, corner.point) + ground.congestion().delay_along(before.point, corner.point);
    } else if (const auto connections = passable.connections_of(*before.link); !connections.empty()) {
      cost += static_cast<float>(connections[0].cost) * passable.grid().cell_size / kCellCost;
    }
    before = corner;
  }
  return cost;
}

bool may_cross(const Route& route, Vec2 from, const Grid& grid, const TileSet& tiles) {
  bool crosses = false;
  for (const Corner& corner : route.corners) {
    const Box leg = widened(hull({from, from}, {corner.point, corner.point}), grid.cell_size);
    for_tiles_in(grid, leg, [&](int tile) { crosses = crosses || tiles.contains(tile); });
    from = corner.point;
  }
  return crosses || std::ranges::any_of(std::span(route.hops).subspan(route.next_hop),
                                        [&](const Hop& hop) { return tiles.contains(grid.tile_of(hop.entry)); });
}

}  // namespace droveway
