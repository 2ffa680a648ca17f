#include "host/travel/journey.h"

#include <algorithm>

#include "host/shape_math.h"

namespace droveway {

float refined_length(const Route& route) {
  float sum = 0;
  for (std::size_t leg = 1; leg < route.corners.size(); ++leg)
    sum += length(route.corners[leg].point - route.corners[leg - 1].point);
  return sum;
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
