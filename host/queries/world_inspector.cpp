#include "host/queries/world_inspector.h"

#include <algorithm>

#include "host/shape_math.h"
#include "kernels/stages/field_sample.h"

namespace droveway {

std::vector<AgentInfo> WorldInspector::agents() const {
  std::vector<AgentInfo> agents;
  agents.reserve(world_.roster.count());
  for (const Handle handle : world_.roster.handles()) {
    const AgentTraits& traits = tables_.traits[handle];
    agents.push_back({traits.id, std::string(world_.roster.group_of(handle)), traits.radius, traits.max_speed,
                      traits.layers, traits.avoids, traits.flies});
  }
  return agents;
}

std::vector<ObstacleInfo> WorldInspector::obstacles() const {
  const auto is_aloft = [&](const Shape& shape, const Elevation& z) {
    return z.is_free() && !world_.heights().ground_met(shape, z);
  };
  std::vector<ObstacleInfo> obstacles;
  for (const auto& [id, obstacle] : world_.ground.obstacles())
    obstacles.push_back({id, obstacle.zone.shape, false, floor_of(obstacle.zone.shape, obstacle.z.base),
                         is_aloft(obstacle.zone.shape, obstacle.z)});
  for (const auto& [id, obstacle] : world_.moving.all())
    obstacles.push_back(
        {id, obstacle.shape, true, floor_of(obstacle.shape, obstacle.ground_z), is_aloft(obstacle.shape, obstacle.z)});
  std::ranges::sort(obstacles, {}, &ObstacleInfo::id);
  return obstacles;
}

std::vector<SetArea> WorldInspector::areas() const {
  std::vector<SetArea> areas;
  for (const auto& [id, placed] : world_.ground.areas().all()) areas.push_back({id, placed.area});
  return areas;
}

std::vector<SetLink> WorldInspector::links() const {
  std::vector<SetLink> links;
  for (const auto& [id, link] : world_.ground.links()) links.push_back({id, link});
  return links;
}

std::optional<int> WorldInspector::floor_of(const Shape& shape, std::optional<float> z) const {
  const FloorHeights& heights = world_.heights();
  return z ? std::optional(heights.cell_at(heights.land(middle_of(shape), z)).floor) : std::nullopt;
}

float WorldInspector::wall_penetration(Spot position, float radius) const {
  const WallsView ground = world_.ground.walls().view();
  if (ground.buckets == nullptr) return 0;  // before the first step
  float nearest = radius;
  for (const WallRef& ref : walls_near(ground, position, radius)) {
    const Wall& wall = ground.walls[ref.wall];
    if (blocks(wall, {0, position.z})) nearest = std::min(nearest, magnitude(distance_to_wall(wall, position)));
  }
  return world_.ground.is_solid(position) ? radius + nearest : radius - nearest;
}

std::vector<RouteInfo> WorldInspector::routes() const {
  std::vector<RouteInfo> routes;
  world_.walkers.planning().routes().fetch_agents();
  for (const Journey& journey : world_.walkers.planning().routes().journeys()) {
    Route route = journey.route;
    catch_up(route, tables_.waypoints[journey.agent], world_.heights());
    RouteInfo& info =
        routes.emplace_back(RouteInfo{.agent = tables_.traits[journey.agent].id, .is_awaited = journey.must_change});
    for (const Corner& corner : route.corners) info.corners.push_back(corner.point);
    for (const Hop& hop : std::span(route.hops).subspan(route.next_hop)) {
      if (hop.link) info.corners.push_back(world_.heights().centre(hop.exit));
      info.corners.push_back(world_.heights().centre(hop.entry));
    }
    if (!route.is_whole && !route.hops.empty())
      info.corners.push_back(world_.heights().walked(
          info.corners.back(), nearest_in(journey.destination->cells.goals(), info.corners.back())));
  }
  for (const Flyer& flyer : world_.flights.all()) {
    if (flyer.route.empty()) continue;
    RouteInfo& info =
        routes.emplace_back(RouteInfo{.agent = tables_.traits[flyer.agent].id, .is_awaited = flyer.must_search});
    for (const Vec3 point : flyer.route) info.corners.emplace_back(point.ground(), point.z);
  }
  std::ranges::sort(routes, {}, &RouteInfo::agent);
  return routes;
}

std::vector<FieldInfo> WorldInspector::fields(int stride) const {
  if (stride > 0) world_.backend->fetch_fields();
  const Grid& grid = world_.ground.grid();
  std::vector<FieldInfo> fields;
  for (const Field& field : world_.walkers.planning().fields().all()) {
    if (field.users == 0) continue;
    FieldInfo& info =
        fields.emplace_back(FieldInfo{field.goals, radius_of(field.router->passable().size(), grid.cell_size)});
    if (stride <= 0) continue;
    const FieldView view{grid, tables_.field_directory.data() + field.directory.first, tables_.field_tiles.data()};
    for (const int tile : field.tiles) {
      for (int index = 0; index < kTileCells; ++index) {
        const Cell cell = grid.first_cell(tile) + local_cell(index);
        if (cell.x % stride != 0 || cell.y % stride != 0) continue;
        const FieldCell solved = view.at(cell);
        if (solved.heading_x == kByLink) continue;
        const Vec2 heading = unit(Vec2{static_cast<float>(solved.heading_x), static_cast<float>(solved.heading_y)});
        if (!(heading == Vec2{})) info.arrows.push_back({grid.centre(cell), heading, cell.floor});
      }
    }
  }
  return fields;
}

std::vector<PortalsInfo> WorldInspector::portals() const {
  const Grid& grid = world_.ground.grid();
  std::vector<PortalsInfo> all;
  for (const PassableCells* passable : world_.routers.all().cells) {
    if (!all.empty() && all.back().radius == radius_of(passable->size(), grid.cell_size))
      continue;  // another faction's
    PortalsInfo& info = all.emplace_back(PortalsInfo{radius_of(passable->size(), grid.cell_size)});
    for (int tile = 0; tile < grid.tile_count(); ++tile) {
      for (const Portal& portal : passable->portals(tile)) {
        const Cell cell = grid.first_cell(tile) + local_cell(portal.cell);
        const Vec2 middle = (grid.centre(cell) + grid.centre(cell + step_offset(portal.step))) * 0.5F;
        if (portal.step >= kSteps / 2) continue;  // one for each pair of twins
        info.positions.push_back(middle);
        info.floors.push_back(cell.floor);
      }
    }
  }
  return all;
}

CellValues WorldInspector::clearance() const {
  const Grid& grid = world_.ground.grid();
  CellValues result{grid.columns, grid.rows};
  result.values.reserve(grid.cell_count());
  for (int row = 0; row < grid.rows * grid.floors; ++row) {
    for (int x = 0; x < grid.columns; ++x) {
      result.values.push_back(
          radius_of(world_.ground.centre_clearance({x, row % grid.rows, row / grid.rows}), grid.cell_size));
    }
  }
  return result;
}

std::vector<CostlyCell> WorldInspector::congestion() const {
  const Grid& grid = world_.ground.grid();
  std::vector<CostlyCell> cells;
  for (int tile = 0; tile < grid.tile_count(); ++tile) {
    const std::uint8_t* weights = world_.ground.congestion().weights(tile);
    for (int index = 0; weights != nullptr && index < kTileCells; ++index) {
      if (weights[index] == kPlainWeight) continue;
      cells.push_back({grid.centre(grid.first_cell(tile) + local_cell(index)),
                       static_cast<float>(weights[index]) / kPlainWeight, grid.first_cell(tile).floor});
    }
  }
  return cells;
}

}  // namespace droveway
